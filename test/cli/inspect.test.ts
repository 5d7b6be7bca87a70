import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { readConfigFile } from '../../src/cli/config-file.js';
import { tempFolder } from '../support/folder.js';
import { freshetHere } from '../support/in-process.js';
import { LAYOUTS } from '../support/layouts.js';
import { page, robots, serve } from '../support/serve.js';

test('inspect tells what it keeps and drops of a page, draws it, obeys robots.txt and stores nothing', async () => {
  const cwd = tempFolder();
  const site = await serve({
    '/': LAYOUTS.divs({ body: '<div class="ad">Buy boats\x1b[2J</div>' }),
    '/robots.txt': robots('User-agent: *\nDisallow: /private'),
  });
  const { status, stdout, stderr } = await freshetHere(
    ['inspect', site.url, `${site.url}/private`, '--screenshot', 'a.png'],
    { cwd },
  );
  expect(status).toBe(0);
  expect(stdout).toMatch(/dropped navigation +links before the headline.*\n +"Home Boats Locks"/);
  expect(stdout).toMatch(/dropped advertising +named "ad" +div\.ad/);
  expect(stdout).toContain('Content\n\n# The river\n\nThe river rises');
  expect(stdout).not.toContain('\x1b');
  expect(stderr).toMatch(/Could not inspect .*\/private: .*robots\.txt/);
  expect(site.hits('/private')).toBe(0);
  expect(readdirSync(cwd)).toEqual(['a-1.png']);
  expect(readFileSync(join(cwd, 'a-1.png')).subarray(1, 4).toString()).toBe('PNG');
});

test('a saved page reads the same however it was saved, and runs and fetches nothing', async () => {
  const cwd = tempFolder();
  const site = await serve({});
  const html = page(
    'Café',
    `<p>Crème costs £4.</p><img src="${site.url}/pixel"><iframe src="${site.url}/frame"></iframe><script>document.write('Ran')</script>`,
    {
      head: `<meta charset="windows-1252"><meta http-equiv="refresh" content="0;url=${site.url}/away"><link rel="stylesheet" href="${site.url}/css">`,
    },
  );
  const files = {
    'plain.html': html,
    'packed.html.gz': gzipSync(html),
    'latin.htm': Buffer.from(html, 'latin1'),
    'wide #1.html': Buffer.from(`\ufeff${html}`, 'utf16le'),
    'tag-manager.html': html.replace('<nav>', '<body><noscript><iframe src="x" /></noscript><nav>'),
    'waiting.html': html.replace('<main>', '<main style="visibility:hidden">'),
  };
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(cwd, name), bytes);
  const { lines } = await freshetHere(['inspect', '--json', ...Object.keys(files)], { cwd });
  expect(lines()).toMatchObject(
    Object.keys(files).map((name) => ({
      url: pathToFileURL(join(cwd, name)).href,
      title: 'Café',
      text: 'Café\nCrème costs £4.',
    })),
  );
  expect(site.requests).toEqual([]);
});

test('inspect names a file that it cannot read', async () => {
  expect(await freshetHere(['inspect', 'absent.html'], { cwd: tempFolder() })).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^freshet: Could not inspect file:.*absent\.html: .*\.\n$/),
  });
});

test('rules are added, listed and removed, and a bad one is refused', async () => {
  const cwd = tempFolder();
  const run = (...words) => freshetHere(['rules', ...words], { cwd });
  await run('add', '/blog/*', '--ignore', '.poll', '--min-change', '3');
  await run('add', '/shop/*', '--ignore-text', 'Visitors: *');
  const refusals = [['--ignore', 'p['], ['--ignore-text', '/(/'], ['--min-change', 'lots'], []];
  for (const { status, stderr } of await Promise.all(refusals.map((flags) => run('add', '/*', ...flags))))
    expect([status, stderr]).toEqual([2, expect.stringMatching(/^freshet: .*\n$/)]);
  expect((await run('remove', '2')).stdout).toContain('Removed rule 2');
  expect((await run('--json')).lines()).toEqual([
    { type: 'rule', number: 1, match: '/blog/*', ignore: ['.poll'], minChange: 3 },
  ]);
});

test("a config file's rules may be spelt as the flags are", async () => {
  const path = join(tempFolder(), 'freshet.yaml');
  writeFileSync(path, 'rules:\n  - match: /blog/*\n    min-change: 5\n');
  expect(readConfigFile(path).settings).toEqual({ rules: [{ match: '/blog/*', minChange: 5 }] });
});
