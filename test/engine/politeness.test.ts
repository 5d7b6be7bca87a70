import { expect, test } from 'vitest';
import { crawlerOf } from '../support/crawler.js';
import { app, closedServer, graph, json, page, redirect, robots, serve } from '../support/serve.js';

/** By the clock of an engine that runs at some speed. */
const gaps = (requests, speed = 1) => requests.slice(1).map(({ at }, index) => speed * (at - requests[index].at));

test('a disallowed page is never requested, by link or by redirect, until robots.txt allows it', async () => {
  const site = await serve({
    ...graph({ '': ['private/a', 'hop'], 'private/a': [], 'private/b': [] }),
    '/hop': redirect('/private/b'),
    '/robots.txt': robots('User-agent: freshet\nDisallow: /private'),
  });
  const crawler = crawlerOf(site);
  await crawler.crawl();
  const disallowed = { state: 'skipped', reason: 'disallowed by robots.txt' };
  expect(crawler.pages()).toMatchObject({ '/private/a': disallowed, '/private/b': disallowed });
  expect(site.requests.map(({ url }) => url).sort()).toEqual(['/', '/hop', '/robots.txt', '/sitemap.xml']);
  site.routes['/robots.txt'] = robots('');
  await crawler.refresh();
  expect(crawler.stored()).toEqual(['/', '/private/a', '/private/b']);
});

test('noindex and nofollow are honoured, but a seed is stored', async () => {
  const site = await serve({
    '/': page('Home', undefined, { nav: ['/unlisted', '/closed'], head: '<meta name="robots" content="noindex">' }),
    '/unlisted': { headers: { 'x-robots-tag': 'noindex' }, body: page('Unlisted', undefined, { nav: ['/behind'] }) },
    '/closed': page('Closed', undefined, { nav: ['/secret'], head: '<meta name="ROBOTS" content="index, NoFollow">' }),
    '/behind': { headers: { 'x-robots-tag': 'otherbot: noindex' }, body: page('Behind') },
  });
  const crawler = crawlerOf(site);
  await crawler.crawl();
  expect(crawler.stored()).toEqual(['/', '/behind', '/closed']);
  expect(site.hits('/secret')).toBe(0);
});

test('a host with a Crawl-delay waits while another goes on', async () => {
  const slow = await serve({
    ...graph({ '': ['a', 'b'], a: [], b: [] }),
    '/robots.txt': robots('User-agent: *\nCrawl-delay: 3'),
  });
  const quick = await serve(graph({ '': ['a', 'b'], a: [], b: [] }));
  const { visits } = await crawlerOf(slow).crawl({ seeds: ['/', quick.url], delay: '400ms' });
  // The server stamps a request when its own event loop gets to it, which a busy machine delays.
  expect(Math.min(...gaps(slow.documents()))).toBeGreaterThan(2500);
  expect(Math.min(...gaps(quick.documents()))).toBeGreaterThan(200);
  expect(visits.map(({ path }) => path).at(-1)).toBe('/b');
});

test('faults that may pass are tried again, and each page is reported once', async () => {
  const site = await serve({
    '/': page('Home', undefined, { nav: ['/flaky', '/reset', '/busy', '/partial'] }),
    '/flaky': () => (site.hits('/flaky') === 1 ? { status: 500 } : page('Flaky')),
    '/reset': (request) => (site.hits('/robots.txt') === 1 ? void request.socket.destroy() : page('Reset')),
    '/busy': () => (site.hits('/busy') === 1 ? { status: 429, headers: { 'retry-after': '3' } } : page('Busy')),
    '/partial': app("fetch('/data').then((r) => r.json()).then((text) => main.append(text))", '<p>Price:</p>'),
    '/data': () => (site.hits('/data') === 1 ? { status: 502 } : json('$19')),
  });
  const other = await serve({ '/broken': { status: 500 }, '/forbidden': { status: 403 } });
  const [broken, forbidden] = [`${other.url}/broken`, `${other.url}/forbidden`];
  const crawler = crawlerOf(site, { speed: 3 });
  const { visits, outcomes } = await crawler.crawl({ seeds: ['/', broken, forbidden] });
  expect(outcomes).toEqual({
    '/': 'new',
    '/flaky': 'new',
    '/reset': 'new',
    '/busy': 'new',
    '/partial': 'new',
    [broken]: 'error',
    [forbidden]: 'error',
  });
  expect(visits).toHaveLength(7);
  expect(crawler.pages()).toMatchObject({
    [broken]: { state: 'failed', reason: 'HTTP 500', httpStatus: 500 },
    '/partial': { text: 'Price:\n$19' },
  });
  expect([other.hits('/broken'), other.hits('/forbidden')]).toEqual([3, 1]);
  expect(
    gaps(
      site.requests.filter(({ url }) => url === '/busy'),
      3,
    )[0],
  ).toBeGreaterThan(3000);
});

test('a host where trying again has helped earns more tries, in the next run too', async () => {
  const failing = (path, times) => ({ [path]: () => (site.hits(path) <= times ? { status: 500 } : page(path)) });
  const site = await serve({
    '/': page('Home', undefined, { nav: ['/a', '/b', '/c'] }),
    ...failing('/a', 1),
    ...failing('/b', 1),
    ...failing('/c', 1),
    ...failing('/stubborn', 3),
  });
  const crawler = crawlerOf(site, { speed: 10 });
  await crawler.crawl();
  expect((await crawler.crawl({ seeds: ['/stubborn'] })).outcomes).toEqual({ '/stubborn': 'new' });
});

test('nothing is requested while robots.txt answers 5xx', async () => {
  const site = await serve({
    '/': page('Home'),
    '/robots.txt': () => ({ status: site.hits('/robots.txt') < 3 ? 503 : 404 }),
  });
  await crawlerOf(site, { speed: 5 }).crawl();
  expect(site.requests.slice(0, 3).map(({ url }) => url)).toEqual(Array(3).fill('/robots.txt'));
  expect(site.hits('/')).toBe(1);
});

test('a long Retry-After gives the host up, and still holds in the next run', async () => {
  const site = await serve({ '/': { status: 503, headers: { 'retry-after': '3600' } } });
  const crawler = crawlerOf(site);
  await expect(crawler.crawl()).rejects.toThrow('HTTP 503, and a pause of 1h is asked for');
  const requests = site.requests.length;
  await expect(crawler.crawl()).rejects.toThrow('Retry-After');
  expect(site.requests).toHaveLength(requests);
});

test('a host that refuses connections keeps its pages queued, with the cause, for a later crawl', async () => {
  const down = await closedServer();
  const site = await serve({ '/': page('Home') });
  const crawler = crawlerOf(site, { speed: 5 });
  const { summary } = await crawler.crawl({ seeds: [down.url, '/'] });
  expect(summary.unreachable).toEqual([{ host: down.host, reason: 'connection refused (ECONNREFUSED)' }]);
  expect(crawler.pages()[`${down.url}/`]).toMatchObject({
    state: 'queued',
    reason: 'connection refused (ECONNREFUSED)',
  });
  await serve({ '/': page('Back') }, { port: down.port });
  expect((await crawler.crawl({ seeds: [] })).outcomes).toEqual({ [`${down.url}/`]: 'new' });
});

test('a host that goes down in mid-crawl is given up, and none of its pages is failed', async () => {
  const site = await serve({ ...graph({ '': ['a', 'b', 'c'] }), '/a': () => void site.close() });
  const { summary } = await crawlerOf(site, { speed: 10 }).crawl();
  expect(summary).toMatchObject({ pages: { ok: 1, queued: 3, failed: 0 }, unreachable: [{ host: site.host }] });
});

test('a host whose robots.txt fails at every other request is not waited for without end', async () => {
  const site = await serve({ '/robots.txt': () => ({ status: site.hits('/robots.txt') % 2 === 1 ? 503 : 404 }) });
  await expect(crawlerOf(site, { speed: 10 }).crawl()).rejects.toThrow('robots.txt answers HTTP 503');
});

test('a page that brings its server down fails, and the others are stored', async () => {
  let downUntil = 0;
  const pages = graph({ '': ['fatal', 'a'], a: [] });
  const site = await serve({
    '*': ({ url, socket }) => {
      if (url === '/fatal') downUntil = Date.now() + 400;
      return Date.now() < downUntil ? void socket.destroy() : (pages[url] ?? { status: 404 });
    },
  });
  const crawler = crawlerOf(site);
  await crawler.crawl({ concurrency: 1 });
  expect(crawler.pages()).toMatchObject({ '/fatal': { state: 'failed' }, '/a': { state: 'ok' } });
});
