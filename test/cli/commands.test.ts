import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { freshet, lacks, MAIN } from '../support/cli.js';
import { tempFolder } from '../support/folder.js';
import { freshetHere } from '../support/in-process.js';
import { graph, page, serve } from '../support/serve.js';

test('crawl, refresh and the queries, as a user types them', async () => {
  const cwd = tempFolder();
  const run = (...words) => freshetHere(words, { cwd });
  const prices = (price) => page('Prices\x1b]0;title\x07\u009b', `<p>The plan costs ${price} a month.\x1b[2J</p>`);
  const site = await serve({
    '/': page('Home', undefined, { nav: ['/prices', '/missing', 'https://elsewhere.test/'] }),
    '/prices': prices('$19'),
  });
  const url = `${site.url}/prices`;

  const crawled = await freshet(['crawl', site.host, '--delay', '0ms'], { cwd });
  expect(crawled).toMatchObject({ status: 0, stderr: expect.stringContaining('/missing: HTTP 404') });
  expect(crawled.stdout).toMatch(
    /stored +2 pages.*\n +skipped +1 out of scope\n +failed +1 gone\n\nNext:\n +freshet export/,
  );
  expect(readdirSync(cwd)).toEqual(['storage']);
  expect(readdirSync(join(cwd, 'storage')).sort()).toEqual([
    'freshet.db',
    'settings.json',
    'settings.lock',
    'writer.lock',
  ]);
  expect(JSON.parse(readFileSync(join(cwd, 'storage/settings.json'), 'utf8'))).toEqual({ delay: '0ms' });

  site.routes['/prices'] = prices('$91');
  const refreshed = await run('refresh', '--all', '--json');
  expect(refreshed.lines().map(({ type }) => type)).toEqual(['visit', 'visit', 'visit', 'summary']);
  expect(refreshed.lines()).toContainEqual(expect.objectContaining({ url, outcome: 'changed', via: 'render' }));

  const texts = await Promise.all([
    run('changes', '--since', '1h'),
    run('diff', url),
    run('show', url, '--version', '1'),
    run('status'),
    run('export'),
    run('search', '-plan', 'costing'),
  ]);
  const [changes, diff, shown, status, exported, found] = texts;
  expect(found.stdout).toContain(`  ${url}\n  `);
  expect(changes.stdout).toContain('costs [-$19-]{+$91+} a month');
  expect(diff.stdout).toMatch(/version 1 .* → version 2 .*\[-\$19-\]\{\+\$91\+\}/s);
  expect(shown.stdout).toMatch(/^# Prices.*\n\nThe plan costs \$19/);
  expect(status.stdout).toMatch(
    /Pages +2 ok, 1 gone, 1 skipped.*Freshness +about 100%.*twice the budget +\d+\.\d% fresh +half of all edits found within \d.*Due next/s,
  );
  expect(exported.lines().map((record) => record.url)).toEqual([`${site.url}/`, url]);
  expect(texts.map(({ stdout }) => stdout).join('')).not.toMatch(/(?!\n)\p{Cc}/u);

  const asJson = await Promise.all(
    [['changes'], ['diff', url], ['show', url], ['status'], ['changes', '--since', '2999-01-01']].map((words) =>
      run(...words, '--json'),
    ),
  );
  expect(asJson.map((result) => result.lines())).toMatchObject([
    [{ url, kind: 'changed', version: 2 }],
    [{ from: { version: 1 }, to: { version: 2 }, wordsAdded: 1 }],
    [{ url, version: 2 }],
    [{ pages: { ok: 2 }, sites: [{ site: site.host }], due: 0 }],
    [],
  ]);

  await run('export', '--format', 'jsonl', '--all', '--out', 'all.jsonl');
  expect(readFileSync(join(cwd, 'all.jsonl'), 'utf8').trim().split('\n')).toHaveLength(4);
  expect(await run('show', url, '--version', '3')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('has no version 3'),
  });
  expect(await run('diff', `${site.url}/other`)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('is not in this storage'),
  });
  expect(await run('export', '--out', 'no/such/file')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Cannot write'),
  });
});

test('seeds and settings come from files as Windows saves them, and flags win', async () => {
  const cwd = tempFolder();
  const site = await serve(graph({ a: ['c'], b: [], c: [] }));
  writeFileSync(join(cwd, 'seeds.txt'), `\uFEFF# Pages\r\n${site.url}/a  # first\r\n\r\n${site.url}/b\r\n`, 'utf16le');
  writeFileSync(join(cwd, 'crawl.yaml'), '\uFEFFmax-depth: 0\r\ndelay: 1h\r\n');
  const { lines } = await freshetHere(
    ['crawl', '--seeds', 'seeds.txt', '--config', 'crawl.yaml', '--delay', '0ms', '--json'],
    { cwd },
  );
  expect(lines().at(-1)).toMatchObject({ new: 2, skipped: { 'too-deep': 1 } });
  expect((await freshetHere(['crawl', '--max-depth', 'none', '--json'], { cwd })).lines()[0].url).toBe(`${site.url}/c`);
});

test.skipIf(process.platform !== 'linux' || lacks('script'))(
  'a terminal gets a progress line, which is gone before the summary',
  async () => {
    const site = await serve(graph({ '': ['a', 'b'], a: [], b: [] }));
    const command = `"${process.execPath}" "${MAIN}" crawl ${site.url} --concurrency 1`;
    const { stdout } = await freshet([], {
      cwd: tempFolder(),
      under: ['sh', '-c', 'script -qec "$0" /dev/null', command],
    });
    expect(stdout).toMatch(/\d visited · \d waiting · [\d.]+ pages\/s/);
    expect(stdout.split('\x1b[K').at(-1)).toMatch(/^\S*3 pages visited/);
  },
);
