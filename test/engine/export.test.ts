import { createReadStream, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { WARCParser } from 'warcio';
import YAML from 'yaml';
import { readChunks } from '../../src/index.js';
import { exportPages } from '../../src/queries/export.js';
import { crawlerOf } from '../support/crawler.js';
import { tempFolder } from '../support/folder.js';
import { largeStorage } from '../support/large-storage.js';
import { app, page, serve } from '../support/serve.js';

const TITLE = '=HYPERLINK("x"): a & <b>';
const guide = (price, more = '') =>
  page('Guide', `<p>Intro</p>${more}<h2>Price</h2><p>Costs ${price}</p><h2>Terms</h2><p>No refunds</p>`);

test('every format holds the pages, and a later export follows their changes', async () => {
  const site = await serve({
    '/': app(
      `document.title = ${JSON.stringify(TITLE)}; main.innerHTML = '<p>-2+3, "drawn" &lt;script&gt; 中文</p><a href="/docs/guide">Guide</a> <a href="/old/page?a=1&b=2" onclick="x()">Old</a>'`,
    ),
    '/docs/guide': guide('$19', '<h2>Trial</h2><p>Free for a week</p>'),
    '/old/page': page('Old'),
  });
  const crawler = crawlerOf(site);
  await crawler.crawl();
  const folder = tempFolder();
  const exported = async (name, options) => {
    await exportPages(crawler.storage, { to: join(folder, name), ...options });
    return join(folder, name);
  };
  const chunks = async (since) => {
    const all = [];
    for await (const chunk of readChunks({ storage: crawler.storage, since })) all.push(chunk);
    return all;
  };

  const [row] = parse(readFileSync(await exported('pages.csv', { format: 'csv' })), { columns: true, bom: true });
  expect(row).toMatchObject({
    url: `${site.url}/`,
    title: `'${TITLE}`,
    text: expect.stringMatching(/^'-2\+3, "drawn"/),
    version: '1',
  });

  const sitemap = readFileSync(await exported('sitemap.xml', { format: 'sitemap' }), 'utf8');
  expect(sitemap.match(/(?<=<loc>).*?(?=<)/g).sort()).toEqual(
    ['/', '/docs/guide', '/old/page?a=1&#38;b=2'].map((path) => site.url + path),
  );

  for (const name of ['pages.warc', 'pages.warc.gz']) {
    const records = [];
    for await (const record of new WARCParser(createReadStream(await exported(name, { format: 'warc' }))))
      records.push([record.warcType, record.warcTargetURI, await record.contentText()]);
    expect(records.map(([type]) => type)).toEqual(['warcinfo', 'resource', 'resource', 'resource']);
    expect(records[1].slice(1)).toEqual([`${site.url}/`, expect.stringContaining('&#60;script&#62; 中文')]);
    expect(records[1][2]).not.toMatch(/<script|onclick/);
  }

  const pages = join(await exported('pages', { format: 'markdown' }), `127.0.0.1+http${site.port}`);
  const [, front, body] = readFileSync(join(pages, 'index.md'), 'utf8').split('---\n');
  expect([YAML.parse(front), body.trim()]).toMatchObject([
    { url: `${site.url}/`, title: TITLE },
    crawler.pages()['/'].markdown,
  ]);
  const untouched = statSync(join(pages, 'index.md')).ino;
  writeFileSync(join(pages, 'notes.md'), 'Mine');

  const index = new Map((await chunks()).map(({ id, text }) => [id, text]));
  const since = new Date();
  Object.assign(site.routes, {
    '/docs/guide': guide('$91', '<h2>Gifts</h2><p>Wrapped</p>'),
    '/old/page': { status: 404 },
  });
  await crawler.refresh();

  const counts = await exportPages(crawler.storage, { format: 'markdown', to: join(folder, 'pages') });
  expect(counts).toEqual({ written: 1, unchanged: 1, removed: 1 });
  expect([readdirSync(pages).sort(), statSync(join(pages, 'index.md')).ino]).toEqual([
    ['docs', 'index.md', 'notes.md'],
    untouched,
  ]);
  expect(readFileSync(join(pages, 'docs/guide.md'), 'utf8')).toContain('$91');

  const moved = await chunks(since);
  expect(moved.map(({ change, headings }) => `${change} ${headings.at(-1)}`).sort()).toEqual([
    'added Gifts',
    'changed Price',
    'removed Old',
    'removed Trial',
  ]);
  for (const { id, change, text } of moved) change === 'removed' ? index.delete(id) : index.set(id, text);
  expect(index).toEqual(new Map((await chunks()).map(({ id, text }) => [id, text])));

  await crawler.refresh({ keepVersions: 1 });
  const ofGuide = (await chunks(since)).filter(({ url }) => url.endsWith('guide'));
  expect(ofGuide.map(({ change }) => change)).toEqual(['reset', 'added', 'added', 'added', 'added']);

  writeFileSync(join(pages, 'index.md'), 'Mine too');
  await expect(exported('pages', { format: 'markdown' })).rejects.toThrow('is in the way');
  await expect(exported('x', { format: 'warc', chunks: true })).rejects.toThrow('--chunks goes with');
  await expect(exported('no/such/folder.csv', { format: 'csv' })).rejects.toThrow('no such file or folder');
  expect(existsSync(join(folder, 'x'))).toBe(false);
});

test('pages past the limit of one sitemap go into several, behind an index', async () => {
  const [storage, folder] = [largeStorage(tempFolder(), 50_600, { hosts: 1 }), tempFolder()];
  await exportPages(storage, { format: 'sitemap', to: join(folder, 'map.xml') });
  const locs = (name) => readFileSync(join(folder, name), 'utf8').match(/(?<=<loc>).*?(?=<)/g);
  expect([
    locs('map.xml').map((url) => new URL(url).pathname),
    locs('map-1.xml').length,
    locs('map-2.xml').length,
  ]).toEqual([['/map-1.xml', '/map-2.xml'], 50_000, 94]);
  await expect(exportPages(storage, { format: 'sitemap', to: new PassThrough() })).rejects.toThrow('with --out');
});
