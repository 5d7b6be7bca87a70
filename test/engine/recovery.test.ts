import { expect, test } from 'vitest';
import { crawlerOf } from '../support/crawler.js';
import { app, closedServer, graph, json, page, redirect, serve } from '../support/serve.js';

test('a page that failed at first, a redirect and a duplicate become pages when the site makes them so', async () => {
  const site = await serve({
    ...graph({ '': ['later', 'soon', 'list', 'list?page=2'], list: [] }),
    '/later': { status: 403 },
    '/soon': redirect('/'),
  });
  const crawler = crawlerOf(site);
  await crawler.crawl({ concurrency: 1 });
  Object.assign(site.routes, { '/later': page('Later'), '/soon': page('Soon'), '/list?page=2': page('Second') });
  expect((await crawler.refresh()).outcomes).toEqual({ '/': 'same', '/list': 'same', '/later': 'new', '/soon': 'new' });
  expect((await crawler.refresh({ all: false, every: '1ms' })).outcomes).toMatchObject({
    '/list?page=2': 'new',
  });
});

test('a new anchor on an edited page is no second page', async () => {
  const site = await serve(graph({ '': ['a', 'b', 'guide'], a: [], b: [], guide: [] }));
  const crawler = crawlerOf(site);
  await crawler.crawl({ concurrency: 1 });
  Object.assign(site.routes, graph({ '': ['a', 'b', 'guide', 'guide?id=new'] }), {
    '/guide': page('guide', '<h2>New</h2>'),
  });
  await crawler.refresh();
  expect(crawler.changes()).toEqual(['changed /guide']);
  expect(crawler.pages()['/guide?id=new'].state).toBe('skipped');
});

test('a duplicate takes the place of an original that is removed', async () => {
  const site = await serve({ ...graph({ '': ['a', 'a.html'], a: [] }), '/a.html': page('a') });
  const crawler = crawlerOf(site);
  await crawler.crawl({ concurrency: 1 });
  site.routes['/a'] = { status: 404 };
  expect((await crawler.refresh()).outcomes).toEqual({ '/': 'same', '/a': 'removed', '/a.html': 'new' });
});

test('data that newly fails is no change, and a beacon that always fails hides none', async () => {
  const script = "fetch('/beacon'); fetch('/price').then((r) => r.json()).then((text) => main.append(text))";
  const site = await serve({
    '/': app(script, '<p>A paddle of carbon, in two pieces.</p>'),
    '/price': json('Costs $190'),
    '/beacon': { status: 403 },
  });
  const crawler = crawlerOf(site);
  await crawler.crawl();
  site.routes['/price'] = { status: 503 };
  expect((await crawler.refresh()).visits).toMatchObject([
    { outcome: 'error', reason: `the page could not load ${site.url}/price` },
  ]);
  site.routes['/price'] = json('Free');
  expect((await crawler.refresh()).outcomes).toEqual({ '/': 'changed' });
});

test("a page that shows only its data's error is not stored, and one with content of its own is", async () => {
  const draw = "fetch('/data').then((r) => r.text()).then((text) => main.append(text))";
  const site = await serve({
    '/': page('Home', undefined, { nav: ['/bare', '/titled'] }),
    '/bare': app(draw),
    '/titled': app(draw, '<h1>Opening hours</h1><p>Nine to five.</p>'),
    '/data': { status: 500, body: 'upstream kaputt' },
  });
  const crawler = crawlerOf(site, { speed: 10 });
  await crawler.crawl();
  expect(crawler.pages()).toMatchObject({
    '/bare': { state: 'failed', reason: `the page could not load ${site.url}/data` },
    '/titled': { state: 'ok' },
  });
  site.routes['/data'] = 'Closed on Sundays.';
  expect((await crawler.refresh({ all: false, failed: true })).outcomes).toEqual({ '/bare': 'new' });
});

test('a stored seed that is away for a while does not widen the scope', async () => {
  const elsewhere = await serve({ '/': page('Status') });
  const site = await serve({ '/': page('Home') });
  const crawler = crawlerOf(site);
  await crawler.crawl();
  site.routes['/'] = redirect(elsewhere.url);
  expect((await crawler.refresh()).outcomes).toEqual({ '/': 'removed' });
  expect(elsewhere.requests).toEqual([]);
});

test('a page that makes its host ask for a long pause goes to the back of the line', async () => {
  const site = await serve(graph({ '': ['a'], a: [] }));
  const crawler = crawlerOf(site);
  await crawler.crawl({ concurrency: 1 });
  site.routes['/'] = { status: 503, headers: { 'retry-after': '3600' } };
  await expect(crawler.refresh()).rejects.toThrow('Could not reach');
  expect(crawler.pages()['/'].visitedAt > crawler.pages()['/a'].visitedAt).toBe(true);
});

test('an event tells a page of the first crawl from one that was added later', async () => {
  const site = await serve(graph({ '': [], a: [] }));
  const crawler = crawlerOf(site);
  const changes = ({ visits }) => visits.map(({ change }) => change);
  expect(changes(await crawler.crawl())).toEqual([undefined]);
  Object.assign(site.routes, graph({ '': ['a'] }));
  expect(changes(await crawler.refresh())).toEqual([undefined, 'added']);
});

test('a mistyped seed does not fail later refreshes', async () => {
  const crawler = crawlerOf(await serve({ '/': page('Home') }));
  await crawler.crawl({ seeds: [(await closedServer()).url, '/'] });
  expect((await crawler.refresh({ all: false })).summary.unreachable).toHaveLength(1);
});
