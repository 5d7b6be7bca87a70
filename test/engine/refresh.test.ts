import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { watch } from '../../src/index.js';
import { readDiff, readRecords, readVersion } from '../../src/queries/queries.js';
import { crawlerOf } from '../support/crawler.js';
import { app, graph, json, page, redirect, serve } from '../support/serve.js';

const intervalOf = ({ nextVisitAt, visitedAt }) => Date.parse(nextVisitAt) - Date.parse(visitedAt);

test('a refresh tells same, changed and removed apart, and takes in new pages', async () => {
  let loads = 0;
  const noisy =
    (title, body, nav = []) =>
    () =>
      page(title, `${body}<div class="ad">Offer ${++loads}</div>`, { nav: [...nav, `/#menu${loads}`] });
  const site = await serve({
    '/': noisy('Home', '<p>Hello</p>', ['/price', '/calm', '/old', '/moved']),
    '/calm': page('Calm'),
    '/price': noisy('Price', '<p>Now $19</p>'),
    '/old': page('Old'),
    '/moved': page('Moved'),
  });
  const crawler = crawlerOf(site);
  await crawler.crawl({ every: '1h' });
  expect((await crawler.refresh({ all: false })).visits).toEqual([]);

  const since = Date.now();
  Object.assign(site.routes, {
    '/price': noisy('Price', '<p>Now $91</p>', ['/fresh']),
    '/fresh': page('Fresh'),
    '/old': { status: 410 },
    '/moved': redirect('/'),
  });
  expect((await crawler.refresh()).outcomes).toEqual({
    '/': 'same',
    '/price': 'changed',
    '/calm': 'same',
    '/old': 'removed',
    '/moved': 'removed',
    '/fresh': 'new',
  });
  const pages = crawler.pages();
  expect(pages).toMatchObject({
    '/': { version: 1 },
    '/price': { version: 2, text: 'Price\nNow $91' },
    '/old': { state: 'gone', text: 'Old\nAll about Old.' },
  });
  expect(intervalOf(pages['/price'])).toBeLessThan(intervalOf(pages['/calm']));
  expect(readVersion(crawler.storage, `${site.url}/price`, 1).text).toBe('Price\nNow $19');
  expect([...readRecords(crawler.storage, { since })].map(({ title }) => title).sort()).toEqual([
    'Fresh',
    'Moved',
    'Old',
    'Price',
  ]);

  expect((await crawler.refresh()).summary).toMatchObject({ same: 6, visited: 6 });
  site.routes['/old'] = page('Old');
  expect((await crawler.refresh()).outcomes['/old']).toBe('new');
  expect(crawler.changes().sort()).toEqual([
    'added /fresh',
    'changed /price',
    'removed /moved',
    'removed /old',
    'restored /old',
  ]);
});

test('what differs at every load is no change, and hides no edit', async () => {
  let price = '$19';
  const site = await serve({
    '/': () => page('Home', `<p>Costs ${price} today, request ${randomUUID()}</p><div>${randomUUID()}</div>`),
  });
  const crawler = crawlerOf(site);
  await crawler.crawl();
  expect((await crawler.refresh()).outcomes).toEqual({ '/': 'same' });
  price = '$91';
  expect((await crawler.refresh()).outcomes).toEqual({ '/': 'changed' });
});

test('a failed revisit leaves the page as it was, and a single 404 removes nothing', async () => {
  const site = await serve(
    graph({ '': ['down', 'notice', 'blank', 'blip'], down: [], notice: [], blank: [], blip: [] }),
  );
  const crawler = crawlerOf(site);
  await crawler.crawl();
  Object.assign(site.routes, {
    '/down': { status: 503 },
    '/notice': page('Sorry', '<p>Please try again later.</p>'),
    '/blank': '<!doctype html>',
    '/blip': () => (site.hits('/blip') === 2 ? { status: 404 } : page('blip')),
  });
  expect((await crawler.refresh()).outcomes).toEqual({
    '/': 'same',
    '/down': 'error',
    '/notice': 'error',
    '/blank': 'error',
    '/blip': 'same',
  });
  expect(crawler.pages()['/down']).toMatchObject({
    state: 'ok',
    version: 1,
    text: 'down\nAll about down.',
    lastError: 'HTTP 503',
  });
  expect(crawler.changes()).toEqual([]);
});

test('a new rule raises no change by itself, and hides no edit', async () => {
  const body = (price) => `<p>Costs ${price}</p><p class="note">A note</p>`;
  const site = await serve({ '/': page('Home', body('$1'), { nav: ['/b'] }), '/b': page('B', body('$1')) });
  const crawler = crawlerOf(site);
  await crawler.crawl();
  site.routes['/b'] = page('B', body('$2'));
  expect((await crawler.refresh({ ignore: '.note' })).outcomes).toEqual({ '/': 'same', '/b': 'changed' });
  expect(crawler.pages()['/']).toMatchObject({ version: 1, text: 'Home\nCosts $1' });
  expect(readDiff(crawler.storage, `${site.url}/b`, {})).toMatchObject({ wordsAdded: 1, wordsRemoved: 1 });
});

test('a file is one record, watched by its bytes', async () => {
  const site = await serve({
    '/': page('Home', undefined, { nav: ['/terms.pdf'] }),
    '/terms.pdf': { type: 'application/pdf', body: 'one' },
  });
  const crawler = crawlerOf(site);
  await crawler.crawl();
  expect(crawler.pages()['/terms.pdf']).toMatchObject({ state: 'file', reason: 'not a web page (application/pdf)' });
  expect(site.hits('/terms.pdf')).toBe(1);
  expect((await crawler.refresh()).outcomes['/terms.pdf']).toBe('same');
  site.routes['/terms.pdf'].body = 'two';
  expect((await crawler.refresh()).outcomes['/terms.pdf']).toBe('changed');
});

test('a new budget or pattern reschedules every page at once', async () => {
  const site = await serve(graph({ '': ['a', 'b'], a: [], b: [] }));
  const crawler = crawlerOf(site);
  await crawler.crawl({ policy: 'uniform' });
  const hours = () => Object.values(crawler.pages()).map((record) => Math.round(intervalOf(record) / 3_600_000));
  expect(hours()).toEqual([24, 24, 24]);
  await crawler.refresh({ all: false, budget: '12/day' });
  expect(hours()).toEqual([6, 6, 6]);
  expect((await crawler.refresh({ all: false, every: '1ms', include: ['/a', '/c'] })).outcomes).toEqual({
    '/': 'same',
    '/a': 'same',
  });
});

test('a watch sees edits behind max-age, and takes in new pages, until it is stopped', async () => {
  const cached = { 'cache-control': 'max-age=3600' };
  const site = await serve({
    '/': {
      headers: cached,
      body: app("fetch('/data').then((r) => r.json()).then((html) => { main.innerHTML = html })"),
    },
    '/data': json('<p>First</p>', cached),
    '/added': page('Added'),
  });
  const crawler = crawlerOf(site);
  const controller = new AbortController();
  const seen = [];
  const onEvent = ({ type, outcome }) => {
    if (type !== 'visit') return;
    seen.push(outcome);
    if (seen.length === 2) site.routes['/data'] = json('<p>Second <a href="/added">more</a></p>', cached);
    if (seen.length === 4) controller.abort();
  };
  const summary = await watch({
    storage: crawler.storage,
    seeds: [site.url],
    every: '1s',
    delay: '0ms',
    concurrency: 1,
    signal: controller.signal,
    onEvent,
  });
  expect(seen).toEqual(['new', 'same', 'changed', 'new']);
  expect(summary).toMatchObject({ command: 'watch', interrupted: true });
  expect(crawler.changes()).toEqual(['changed /', 'added /added']);
});
