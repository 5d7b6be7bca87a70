import { expect, test } from 'vitest';
import { readChanges, readDiff, readPage, readPrices } from '../../src/index.js';
import { crawlerOf } from '../support/crawler.js';
import { freshetHere } from '../support/in-process.js';
import { jsonLd } from '../support/markup.js';
import { page, serve } from '../support/serve.js';

const STALE = jsonLd({ '@type': 'Product', name: 'Copper kettle', offers: { price: 40, priceCurrency: 'USD' } });
const kettle = (price, description = 'A kettle') =>
  page('Copper kettle', `<p>${price}</p><p>Delivery $5</p>`, {
    head: `<style>.old { text-decoration: line-through }</style><meta name="description" content="${description}">${STALE}`,
  });
const board = (names, token = '') =>
  page(
    'Jobs',
    names
      .map((name) => `<div class="job"><h2>${name}</h2><p>Berlin</p><p>Ref ${name === 'Cook' ? token : 1}</p></div>`)
      .join(''),
    {
      nav: names.length > 3 ? ['/news'] : [],
    },
  );

test('a crawl says which prices and items changed, and leaves noise out of it', async () => {
  const site = await serve({ '/': board(['Cook', 'Nurse', 'Pilot']), '/kettle': kettle('$40'), '/news': page('News') });
  const crawler = crawlerOf(site);
  const options = { storage: crawler.storage };
  await crawler.crawl({ seeds: ['/', '/kettle'] });
  let loads = 0;
  site.routes['/'] = () => board(['Cook', 'Nurse', 'Pilot', 'Designer'], 7000 + loads++);
  site.routes['/kettle'] = kettle('<span class="old">$40</span> $32');
  const { visits } = await crawler.refresh();

  const headlines = ['1 new: Designer', 'Copper kettle: $40 → $32 (−20%)', 'New page: News'];
  expect(visits.map(({ headline }) => headline).sort()).toEqual(headlines);
  const stored = [];
  for await (const change of readChanges(options)) stored.push(change.headline);
  expect(stored.sort()).toEqual(headlines);
  const url = `${site.url}/kettle`;
  expect((await readDiff(url, options)).facts).toEqual([
    { kind: 'price', item: null, before: 40, after: 32, currency: 'USD' },
  ]);
  expect((await readPrices(url, options)).prices).toMatchObject([
    { item: null, points: [{ value: 40 }, { value: 32 }] },
  ]);
  const { stdout } = await freshetHere(['diff', site.url, '--storage', crawler.storage]);
  expect(stdout).toContain('New\n+ Designer\n  Berlin · Ref 1\n');
});

test('new metadata is no change, but the record has it', async () => {
  const site = await serve({ '/': kettle('$40') });
  const crawler = crawlerOf(site);
  await crawler.crawl();
  site.routes['/'] = kettle('$40', 'A fine kettle');
  expect((await crawler.refresh()).outcomes).toEqual({ '/': 'same' });
  expect(await readPage(site.url, { storage: crawler.storage })).toMatchObject({
    version: 1,
    metadata: { description: 'A fine kettle' },
    facts: [{ kind: 'price', item: null, value: 40, currency: 'USD' }],
  });
});

test('a page that is parsed has the facts and metadata of one that is rendered', async () => {
  const seeds = Array.from({ length: 10 }, (_, index) => `/${index}`);
  const head = `<meta property="og:image" content="/k.png">${STALE}`;
  const site = await serve({
    '/robots.txt': { status: 404 },
    '/sitemap.xml': { status: 404 },
    '*': ({ url }) => page('Copper kettle', `<p>All there is to say about ${url}.</p>`, { head }),
  });
  const crawler = crawlerOf(site, { tabs: 1 });
  const { visits } = await crawler.crawl({ seeds });
  expect(new Set(visits.map(({ via }) => via))).toEqual(new Set(['render', 'parse']));
  for (const path of seeds)
    expect(crawler.pages()[path]).toMatchObject({ facts: [{ value: 40 }], metadata: { image: `${site.url}/k.png` } });
});
