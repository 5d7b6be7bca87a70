import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { tempFolder } from '../support/folder.js';
import { freshetHere } from '../support/in-process.js';
import { graph, page, serve } from '../support/serve.js';

const TREE = { A: ['F', 'E', 'B', 'C', 'D'], F: ['G'], E: ['H'], H: ['I'], B: [], C: [], D: [], G: [], I: [] };
const LINES = Object.entries(TREE).map(([url, links]) =>
  JSON.stringify({ url, links, title: url === 'D' ? '绿茶' : url }),
);
const GRAPH = `${LINES.join('\n')}\n`;
const urls = (result) =>
  result
    .lines()
    .map(({ url }) => url.split('/').at(-1))
    .join(' ');

function file(content, name = 'graph.jsonl') {
  const path = join(tempFolder(), name);
  writeFileSync(path, content);
  return path;
}

test('simulate order prints the visits of one strategy', async () => {
  const simulate = (...flags) => freshetHere(['simulate', 'order', file(GRAPH), '--json', ...flags]);
  const dfs = await simulate('--strategy', 'dfs');
  expect([urls(dfs), dfs.lines()[0], dfs.stderr]).toEqual(['A F G E H I B C D', { type: 'visit', url: 'A' }, '']);
  expect(urls(await simulate('--strategy', 'bfs', '--seeds', file('H\r\nE\r\nH\r\n')))).toBe('H E I');
  expect(urls(await simulate('--topic', '茶'))).toMatch(/^A D /);
});

test.each([
  ['gzipped', gzipSync(GRAPH)],
  ['with a byte order mark, CRLF and blank lines', `\uFEFF${LINES.join('\r\n\r\n')}`],
  ['in UTF-16', Buffer.from(`\uFEFF${GRAPH}`, 'utf16le')],
  [
    'with repeats, self-links and no line for a leaf',
    GRAPH.replace('"F","E"', '"F","A","F","E"').replace(LINES[8], ''),
  ],
])('a graph %s gives the same order', async (_, content) => {
  expect(urls(await freshetHere(['simulate', 'order', file(content), '--strategy', 'bfs', '--json']))).toBe(
    'A F E B C D G H I',
  );
});

test.each([
  ['line 2: it is not valid JSON', `${LINES[0]}\n{"url":`],
  ['line 3: it needs "links"', `${LINES[0]}\n\n{"url":"B","links":[1]}`],
  ['line 1: it needs a "url"', '{"links":[]}'],
  ['line 1: it is no JSON object', '[]'],
  ['line 10: A has an earlier line', GRAPH + LINES[0]],
  ['line 1: the file is past the limit of 16,000,000 characters in one line', gzipSync(Buffer.alloc(2 ** 26, 'x'))],
  ['gzip data is damaged or cut off', gzipSync(GRAPH).subarray(0, 60)],
  ['holds no pages', ''],
])('a bad graph is refused: %s', async (message, content) => {
  const { status, stdout, stderr } = await freshetHere(['simulate', 'order', file(content)]);
  expect([status, stdout, stderr.split('\n').length]).toEqual([2, '', 2]);
  expect(stderr).toContain(message);
});

test('a seed that is not in the graph is named with its line', async () => {
  const { status, stderr } = await freshetHere(['simulate', 'order', file(GRAPH), '--seeds', file('A\nZ\n')]);
  expect([status, stderr]).toEqual([2, expect.stringContaining('line 2: Z is not in the graph')]);
});

test('the table and the plot compare every strategy by true PageRank', async () => {
  // Ten pages: a seed links to eight leaves, and all nine link to a hub, which the seed names last.
  const leaves = [...'12345678'];
  const star = [{ url: 's', links: [...leaves, 'hub'] }, ...leaves.map((url) => ({ url, links: ['hub'] }))];
  const plot = join(tempFolder(), 'plot.svg');
  const { stdout } = await freshetHere([
    'simulate',
    'order',
    file(star.map((line) => JSON.stringify(line)).join('\n')),
    '--plot',
    plot,
  ]);
  const [seed, leaf] = [1, 1 + 0.85 / 9];
  const hub = leaf + 0.85 * 8 * leaf;
  const row = (...ranks) => ranks.map((rank) => (rank / (seed + 8 * leaf + hub)).toFixed(3)).join(' +');
  expect(stdout).toMatch(new RegExp(`^bfs +${row(seed, seed + 2 * leaf, seed + 4 * leaf)}$`, 'm'));
  expect(stdout).toMatch(new RegExp(`^opic +${row(seed, seed + leaf + hub, seed + 3 * leaf + hub)}$`, 'm'));
  expect(readFileSync(plot, 'utf8').match(/<polyline/g)).toHaveLength(7);
});

test("a crawl's own graph can be simulated, and why explains its pages", async () => {
  const site = await serve({ ...graph(TREE), '/I': page('I', '<a href="/secret">Top\u009b secret</a>') });
  const storage = tempFolder();
  const run = (...words) => freshetHere([...words, '--storage', storage]);
  const flags = ['--strategy', 'opic', '--delay', '0ms', '--concurrency', '1', '--exclude', '/secret'];
  await run('crawl', `${site.url}/A`, ...flags, '--max-pages', '3');
  expect((await run('why', `${site.url}/H`, '--json')).lines()).toMatchObject([
    {
      state: 'queued',
      found: [{ how: 'seed' }, { how: 'link', text: '/E' }, { how: 'link', from: `${site.url}/E` }],
      strategy: 'opic',
      score: 0.2,
      scoreParts: [{ value: 0.2, reason: `the link from ${site.url}/E` }],
      placeInQueue: 5,
    },
  ]);

  await run('crawl', '--max-pages', 'none', '--topic', 'C');
  expect(urls(await run('simulate', 'order', '--json'))).toMatch(/^A C /);
  expect(urls(await run('simulate', 'order', '--strategy', 'dfs', '--json'))).toBe('A F G E H I B C D');
  expect((await freshetHere(['simulate', 'order', storage])).stdout).toContain('9 pages and 8 links');
  const { stdout } = await run('why', `${site.url}/secret`);
  expect(stdout).toContain('skipped: excluded by a pattern');
  expect(stdout).toMatch(/by the link "Top\W+secret" on http/);
  expect(stdout).not.toContain('\u009b');
  expect(await run('why', `${site.url}/unheard`)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('not been found'),
  });
});
