import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { Database } from '../../src/store/database.js';
import { freshet } from '../support/cli.js';
import { tempFolder } from '../support/folder.js';
import { freshetHere } from '../support/in-process.js';
import { closedServer, robots, serve } from '../support/serve.js';

async function expectOneLine(words, status, message, { run = freshetHere, ...options } = {}) {
  const result = await run(words, { cwd: tempFolder(), ...options });
  expect(result).toMatchObject({ status, stdout: '', stderr: expect.stringMatching(/^freshet: [^\n]+\n$/) });
  expect(result.stderr).toContain(message);
}

test.each([
  ['crawl URL --max-page 3', "unknown option '--max-page' (Did you mean --max-pages?)"],
  ['search tea --storag x', "Unknown option '--storag'"],
  ['refresh --all --failed', 'give one of the two'],
  ['crawl URL --delay 5', '--delay must be a duration with a unit'],
  ['crawl URL --max-pages many', '--max-pages must be a whole number'],
  ['crawl URL --strategy best', '--strategy must be one of bfs, dfs, pagerank, opic, large-sites, topic'],
  ['crawl URL --strategy topic', 'needs --topic "words" or --topic-example URL'],
  ['crawl URL --topic ?!', '--topic must be one or more words'],
  ['crawl URL --min-relevance 0.3', '--min-relevance needs the topic strategy'],
  ['crawl URL --topic tea --min-relevance 30', '--min-relevance must be a number from 0 to 1'],
  ['crawl URL/[1-1000000000]', 'past the limit of 1,000,000'],
  ['simulate order web.jsonl --plot ./web.jsonl', 'would overwrite'],
  ['simulate order absent.jsonl', 'Cannot read absent.jsonl: no such file'],
  ['crawl URL --slow-mo 5', '--slow-mo must be a duration'],
  ['crawl URL --ignore div[', 'is not a CSS selector'],
  ['crawl ftp://site.test', 'is not an http or https URL'],
  ['crawl http://', 'is not a valid URL'],
  ['crawl --seeds absent.txt', 'Cannot read absent.txt'],
  ['crawl', 'give a URL'],
  ['changes --since 2', 'Give a duration with a unit'],
  ['changes --since 2026-02-31', 'or a date'],
  ['export --format pdf', 'Allowed choices are jsonl'],
  ['fetch', "unknown command 'fetch'"],
])('"%s" is wrong usage, and writes nothing', async (line, message) => {
  const cwd = tempFolder();
  await expectOneLine(line.replace('URL', (await serve({})).url).split(' '), 2, message, { cwd });
  expect(readdirSync(cwd)).toEqual([]);
});

test('the process itself exits with the status of wrong usage', () =>
  expectOneLine(['crawl', '--delay', '5'], 2, '--delay must be a duration', { run: freshet }));

test('a bad line in a list of seeds is named', async () => {
  const cwd = tempFolder();
  writeFileSync(join(cwd, 'seeds.txt'), '\nnot a url\n');
  await expectOneLine(['crawl', '--seeds', 'seeds.txt'], 2, 'seeds.txt, line 2: "not a url" is not a valid URL', {
    cwd,
  });
});

test.each(['status', 'refresh', 'export'])('%s without a crawl says so', (command) =>
  expectOneLine([command], 1, 'There is no crawl in ./storage'),
);

test('a browser that is missing, or is none', async () => {
  const { url } = await serve({});
  await expectOneLine(
    ['crawl', url, '--browser', '/no/chromium'],
    1,
    'There is no browser at /no/chromium (from --browser)',
  );
  await expectOneLine(['crawl', url], 1, '(from FRESHET_BROWSER)', { env: { FRESHET_BROWSER: '/no/chromium' } });
  await expectOneLine(['crawl', url, '--browser', 'false'], 1, 'did not start');
});

test.runIf(process.platform === 'linux')('no browser anywhere, and no display', async () => {
  const { url } = await serve({});
  await expectOneLine(['crawl', url], 1, `npx playwright@${manifest.dependencies.playwright} install chromium`, {
    // Playwright reads its folder from the environment when it loads.
    run: freshet,
    env: { PATH: '', FRESHET_BROWSER: '', PLAYWRIGHT_BROWSERS_PATH: tempFolder() },
  });
  await expectOneLine(['crawl', url, '--headed'], 1, 'There is no display', {
    env: { DISPLAY: '', WAYLAND_DISPLAY: '' },
  });
});

test('a folder that cannot be written', async () => {
  const file = join(tempFolder(), 'file');
  writeFileSync(file, '');
  await expectOneLine(
    ['crawl', (await serve({})).url, '--storage', join(file, 'storage')],
    1,
    'is a file, not a folder',
  );
});

test('a storage from a newer version', async () => {
  const storage = tempFolder();
  const db = new Database(join(storage, 'freshet.db'), { readOnly: false });
  db.run('PRAGMA user_version = 999');
  db.close();
  await expectOneLine(['status', '--storage', storage], 1, 'newer version of freshet');
  await expectOneLine(['refresh', '--storage', storage], 1, 'newer version of freshet');
});

test('a seed that is unreachable or disallowed', async () => {
  await expectOneLine(['crawl', (await closedServer()).url], 1, 'connection refused');
  const site = await serve({ '/robots.txt': robots('User-agent: *\nDisallow: /') });
  await expectOneLine(['watch', site.url], 1, 'disallowed by robots.txt');
});
