import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inspect } from '../../src/engine/inspect.js';
import { addWatch, readChunks, readDiff, readPages } from '../../src/index.js';
import { exportPages } from '../../src/queries/export.js';
import { ask } from '../../src/queries/queries.js';
import { searchIn } from '../../src/queries/search.js';
import { storedTrace } from '../../src/simulate/stored-trace.js';
import { crawlerOf } from '../support/crawler.js';
import { at, pdf } from '../support/documents.js';
import { tempFolder } from '../support/folder.js';
import { freshetHere } from '../support/in-process.js';
import { json, page, serve } from '../support/serve.js';
import { redisServer, workerOn } from '../support/workers.js';

const terms = (days, made = 2025) => ({
  type: 'application/pdf',
  body: pdf([[at(60, 100, 'Terms', 18), at(60, 130, `Refunds take ${days} days.`)]], {
    info: `/CreationDate (D:${made})`,
  }),
});
const edited = ({ hunks }) =>
  hunks.flatMap(({ spans }) => spans.filter(({ kind }) => kind !== 'kept').map(({ text }) => text));
const found = (storage, query) => ask(storage, (store) => searchIn(store, query, 9).map(({ title }) => title));
async function all(items) {
  const list = [];
  for await (const item of items) list.push(item);
  return list;
}

test('documents get versions, diffs, search and chunks, and only an edit of their text is a change', async () => {
  let fee = 9;
  const site = await serve({
    '/': page('Home', undefined, { nav: ['/terms.pdf', '/fees'] }),
    '/terms.pdf': terms(14),
    '/fees': () => json({ request: randomUUID(), fee }),
  });
  const crawler = crawlerOf(site, { speed: 20 });
  const { storage } = crawler;
  await crawler.crawl({ maxPages: 3 });
  expect(crawler.pages()['/terms.pdf']).toMatchObject({
    state: 'file',
    contentType: 'application/pdf',
    title: 'Terms',
    markdown: '# Terms\n\nRefunds take 14 days.',
    version: 1,
  });
  expect(found(storage, 'refunds')).toEqual(['Terms']);
  expect((await all(readChunks({ storage }))).map(({ title }) => title)).toContain('Terms');

  const since = new Date(crawler.clock.now() + 1);
  site.routes['/terms.pdf'] = terms(14, 2026);
  await crawler.refresh();
  expect(crawler.changes()).toEqual([]);

  [site.routes['/terms.pdf'], fee] = [terms(30), 12];
  const { visits } = await crawler.refresh();
  expect(edited(visits.find(({ path }) => path === '/fees').diff)).toEqual(['9', '12']);
  expect(edited(await readDiff(`${site.url}/terms.pdf`, { storage }))).toEqual(['14', '30']);
  const counts = [{}, { files: true }, { since }, { since, files: true }].map((options) =>
    all(readPages({ storage, ...options })),
  );
  expect((await Promise.all(counts)).map(({ length }) => length)).toEqual([1, 3, 0, 2]);

  const simulated = ask(storage, storedTrace).trace.map(({ url, changes }) => [new URL(url).pathname, changes.length]);
  expect(Object.fromEntries(simulated)).toEqual({ '/': 0, '/terms.pdf': 1, '/fees': 1 });
});

test('a document may lose its text, go, come back and become a page', async () => {
  const site = await serve({ '/terms': terms(14) });
  const crawler = crawlerOf(site, { tabs: 1 });
  await crawler.crawl({ seeds: ['/terms'] });
  const after = async (route) => {
    site.routes['/terms'] = route;
    const [{ change, diff, state }] = (await crawler.refresh()).visits;
    return [state, change, diff && edited(diff), found(crawler.storage, 'refunds').length];
  };
  const cut = { ...terms(14), body: terms(14).body.subarray(0, 200) };
  const answers = [cut, cut];
  expect(await after(() => answers.pop() ?? terms(14))).toEqual(['file', undefined, undefined, 1]);
  expect(await after(cut)).toEqual(['file', 'changed', undefined, 0]);
  expect(crawler.pages()['/terms'].reason).toContain('damaged');
  expect(await after(terms(30))).toEqual(['file', 'changed', ['14', '30'], 1]);
  expect(await after({ status: 404 })).toEqual(['gone', 'removed', undefined, 0]);
  expect(await after(terms(30))).toEqual(['file', 'restored', undefined, 1]);
  expect(await after(page('Terms', '<p>Refunds take 60 days.</p>'))).toEqual(['ok', 'restored', ['30', '60'], 1]);
  expect(await after(terms(60))).toEqual(['file', 'removed', undefined, 1]);
});

test('a file that was known by its hash gains its text, and is reported only if its bytes differ', async () => {
  const asImage = (route) => ({ ...route, type: 'image/png' });
  const site = await serve({ '/same': asImage(terms(14)), '/other': asImage(terms(14)) });
  const crawler = crawlerOf(site);
  await crawler.crawl({ seeds: ['/same', '/other'], revalidate: false });
  expect(crawler.pages()['/same']).toMatchObject({ version: 0, text: null });
  const since = new Date();
  Object.assign(site.routes, { '/same': terms(14), '/other': terms(30) });
  await crawler.refresh();
  expect(crawler.changes()).toEqual(['changed /other']);
  expect(crawler.pages()['/same']).toMatchObject({ version: 1, title: 'Terms' });
  expect(await all(readChunks({ storage: crawler.storage, since }))).toHaveLength(2);
});

test('a worker reads a document, with the credentials of its watch', async () => {
  const site = await serve({
    '/terms.pdf': ({ headers }) => (headers['x-key'] === 'open' ? terms(14) : { status: 403 }),
  });
  const redis = await redisServer();
  await workerOn(redis.url, 1);
  const crawler = crawlerOf(site);
  await addWatch({
    storage: crawler.storage,
    name: 'legal',
    seeds: [`${site.url}/terms.pdf`],
    header: ['x-key: open'],
  });
  await crawler.crawl({ seeds: [], redis: redis.url });
  expect(crawler.pages()['/terms.pdf']).toMatchObject({ text: 'Terms\nRefunds take 14 days.', watches: ['legal'] });
});

test('exports suit their readers: llms.txt by importance, a sitemap for each host, and a WARC record for each route', async () => {
  const site = await serve({
    '/': page('Home', undefined, { nav: ['/leaf', '/hub', '/terms.pdf', '/app#/a'] }),
    '/leaf': page('Leaf [1]', undefined, { nav: ['/hub'] }),
    '/hub': page('Hub'),
    '/app': page('App', undefined, { nav: ['/hub'] }),
    '/terms.pdf': terms(14),
  });
  const other = await serve({ '/': page('Other') });
  const [{ storage, crawl }, folder] = [crawlerOf(site), tempFolder()];
  await crawl({ seeds: ['/', other.url], strategy: 'bfs' });
  const text = (name) => readFileSync(join(folder, name), 'utf8');

  await exportPages(storage, { format: 'llms', to: folder, files: true });
  const listed = text('llms.txt').match(/^- .*/gm);
  expect([listed[0], listed.at(-1)]).toEqual([
    `- [Hub](${site.url}/hub): All about Hub.`,
    `- [Terms](${site.url}/terms.pdf): Refunds take 14 days.`,
  ]);
  expect(text('llms.txt')).toContain('[Leaf \\[1\\]]');
  expect(text('llms-full.txt').split('\n\n', 3)).toEqual(['# Hub', `Source: ${site.url}/hub`, 'All about Hub.']);

  const { beside } = await exportPages(storage, { format: 'sitemap', to: join(folder, 'map.xml') });
  const hostsIn = (path) => [...new Set(readFileSync(path, 'utf8').match(/(?<=<loc>http:..)[^/]+/g))].join();
  expect([join(folder, 'map.xml'), ...beside].map(hostsIn).sort()).toEqual([site.host, other.host].sort());

  await exportPages(storage, { format: 'warc', to: join(folder, 'a.warc') });
  expect(text('a.warc')).toContain(`WARC-Target-URI: ${site.url}/app?_escaped_fragment_=/a\r\n`);
  expect(text('a.warc').match(/Content-Type: text\/html\r\n/g)).toHaveLength(5);
  await exportPages(storage, { format: 'csv', to: join(folder, 'a.csv') });
  expect(text('a.csv').slice(0, 4)).toBe('\ufeffurl');

  const said = async (...flags) =>
    (await freshetHere(['export', '--out', join(folder, 'a.jsonl'), '--storage', storage, ...flags])).stderr;
  expect(await said()).toContain('Left out 1 document, which --files would add.');
  for (const flag of ['--files', '--all', '--chunks']) expect(await said(flag)).toMatch(/^Wrote .*\n$/);
});

test('inspect shows the text of a document, and says why one has none', async () => {
  const site = await serve({
    '/terms.pdf': terms(14),
    '/cut.pdf': { type: 'application/pdf', body: '%PDF-1.4 and no more' },
  });
  const options = {
    storage: tempFolder(),
    settings: { delay: '0ms' },
    screenshot: 'png',
    signal: new AbortController().signal,
  };
  const [whole, cut] = await all(inspect([`${site.url}/terms.pdf`, `${site.url}/cut.pdf`], options));
  expect(whole).toMatchObject({ markdown: '# Terms\n\nRefunds take 14 days.', error: null });
  expect(cut.error).toContain('without its text');
});
