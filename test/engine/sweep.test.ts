import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { watch } from '../../src/index.js';
import { readWhy } from '../../src/queries/queries.js';
import { crawlerOf } from '../support/crawler.js';
import { graph, page, redirect, robots, serve, sitemap, sitemapIndex } from '../support/serve.js';

const leaves = (...names) => graph(Object.fromEntries(names.map((name) => [name, []])));
const feed = (...urls) => ({
  type: 'application/rss+xml',
  body: `<rss><channel>${urls.map((url) => `<item><link>${url}</link></item>`).join('')}</channel></rss>`,
});

test('pages are found through robots.txt, the usual place and feeds, and a bad file costs only itself', async () => {
  const outside = await serve(leaves('out'));
  const site = await serve(leaves('one', 'two', 'three', 'four', 'five', 'six'));
  const at = (path) => site.url + path;
  const tooMany = Array.from({ length: 50_001 }, (_, index) => at(`/never/${index}`));
  Object.assign(site.routes, {
    '/': page('Home', undefined, { head: '<link rel="alternate" type="application/rss+xml" href="/news">' }),
    '/robots.txt': robots(`User-agent: *\nDisallow: /private\nSitemap: ${at('/index.xml')}`),
    '/index.xml': sitemapIndex(...['/cut', '/missing', '/huge', '/inner', '/moved', '/private.xml'].map(at)),
    '/cut': { body: sitemap(at('/one'), at('/never')).body.slice(0, -24) },
    '/huge': robots(tooMany.join('\n')),
    '/inner': sitemapIndex(at('/twice.gz'), at('/index.xml'), at('/list.txt'), at('/sneaky')),
    '/twice.gz': { headers: { 'content-encoding': 'gzip' }, body: gzipSync(gzipSync(sitemap(at('/two')).body)) },
    '/list.txt': robots(`${at('/three')}\n${outside.url}/out\n${at('/private/page')}`),
    '/moved': redirect('/new-place'),
    '/new-place': sitemap(at('/six')),
    '/sneaky': redirect('/private/map'),
    '/sitemap.xml': sitemap(at('/four')),
    '/news': feed('/five'),
  });
  const crawler = crawlerOf(site);
  const { notices } = await crawler.crawl();
  expect(crawler.stored()).toEqual(['/', '/five', '/four', '/one', '/six', '/three', '/two']);
  expect(site.requests.filter(({ url }) => /private|never/.test(url))).toEqual([]);
  expect([outside.requests, site.hits('/index.xml')]).toEqual([[], 1]);
  expect(notices.map((notice) => notice.replace(site.url, '')).sort()).toEqual([
    'The sitemap /cut is cut off; its whole entries were taken.',
    'The sitemap /huge was refused: it is past the limit of 50,000 URLs.',
    'The sitemap /missing was not read: HTTP 404.',
    'The sitemap /private.xml was not read: disallowed by robots.txt.',
    'The sitemap /private/map was not read: disallowed by robots.txt.',
  ]);
  expect((await readWhy(crawler.storage, at('/five'))).found).toEqual([
    { url: at('/five'), how: 'feed', from: at('/news') },
  ]);
});

test('an app that answers every path with its page, or with a redirect, causes no notice and no second request', async () => {
  for (const fallback of [page('App'), redirect('/')]) {
    const site = await serve({ '/': page('Home'), '/robots.txt': { status: 404 }, '*': fallback });
    expect((await crawlerOf(site).crawl()).notices).toEqual([]);
    expect(site.requests.map(({ url }) => url)).toEqual(['/robots.txt', '/', '/sitemap.xml']);
  }
});

test('depth counts links wherever there are any, and a depth limit leaves sitemaps unread unless they are asked for', async () => {
  const site = await serve(graph({ a: ['b'], b: ['c'], c: [], lost: ['behind'], behind: [] }));
  site.routes['/sitemap.xml'] = sitemap('/lost', '/c', '/b');
  const whole = crawlerOf(site);
  await whole.crawl({ seeds: ['/a'] });
  expect(['/b', '/c', '/lost', '/behind'].map((path) => whole.pages()[path].depth)).toEqual([1, 2, 1, 2]);

  const shallow = crawlerOf(site);
  await shallow.crawl({ seeds: ['/a'], maxDepth: 1 });
  expect(shallow.stored()).toEqual(['/a', '/b']);
  await shallow.crawl({ seeds: [], sitemaps: 'on' });
  expect(shallow.stored()).toEqual(['/a', '/b', '/c', '/lost']);
});

test('a seed may be a sitemap, whatever --sitemaps says', async () => {
  const site = await serve({ ...leaves('one'), '/map.xml': sitemapIndex('/inner.xml'), '/inner.xml': sitemap('/one') });
  const crawler = crawlerOf(site);
  await crawler.crawl({ seeds: ['/map.xml'], sitemaps: 'off' });
  expect([crawler.stored(), site.hits('/sitemap.xml')]).toEqual([['/one'], 0]);
});

test('a resumed crawl reads only the sitemaps that failed, and a refresh reads all again', async () => {
  const site = await serve({
    ...leaves('a', 'one', 'two'),
    '/sitemap.xml': sitemapIndex('/inner'),
    '/inner': { status: 500 },
  });
  const crawler = crawlerOf(site);
  await crawler.crawl({ seeds: ['/a'] });
  site.routes['/inner'] = sitemap('/one');
  await crawler.crawl({ seeds: ['/a'] });
  site.routes['/inner'] = sitemap('/one', '/two');
  await crawler.refresh({ all: false });
  expect([crawler.stored(), site.hits('/sitemap.xml')]).toEqual([['/a', '/one'], 1]);
  await crawler.refresh();
  expect(crawler.changes()).toEqual(['added /two']);
});

test('a watch finds a page that a sitemap gains', async () => {
  const site = await serve({
    ...leaves('a', 'late'),
    '/sitemap.xml': () => (site.hits('/sitemap.xml') > 1 ? sitemap('/late') : sitemap()),
  });
  const crawler = crawlerOf(site);
  const stop = new AbortController();
  const onEvent = (event) => event.url?.endsWith('/late') && stop.abort();
  await watch({ seeds: [`${site.url}/a`], storage: crawler.storage, every: '1s', signal: stop.signal, onEvent });
  expect(crawler.changes()).toEqual(['added /late']);
});

test('sitemaps keep to Crawl-delay', async () => {
  const site = await serve({ ...leaves('a', 'one'), '/robots.txt': robots('User-agent: *\nCrawl-delay: 0.5') });
  Object.assign(site.routes, { '/sitemap.xml': sitemapIndex('/inner'), '/inner': sitemap('/one') });
  await crawlerOf(site).crawl({ seeds: ['/a'] });
  const times = site.requests.slice(1).map(({ at }) => at);
  expect(times).toHaveLength(4);
  for (const [index, time] of times.slice(1).entries()) expect(time - times[index]).toBeGreaterThan(400);
});

test('indexes that never end are stopped at the limit', async () => {
  const site = await serve({ ...leaves('a'), '/robots.txt': robots(''), '*': ({ url }) => sitemapIndex(`${url}x`) });
  const { notices } = await crawlerOf(site).crawl({ seeds: ['/a'] });
  expect(notices).toEqual([expect.stringContaining('past the limit of 8 indexes')]);
});

test('a range is swept in any scope, with gaps, and a resumed crawl finishes it', async () => {
  const site = await serve(graph({ 'item/2': ['other'], 'item/3': [], 'item/5': [], other: [] }));
  const crawler = crawlerOf(site);
  await crawler.crawl({ seeds: [`${site.host}/item/[1-5]`], scope: 'page', maxPages: 1 });
  await crawler.crawl({ seeds: [], maxPages: null });
  expect(crawler.stored()).toEqual(['/item/2', '/item/3', '/item/5']);
  expect(crawler.pages()['/item/4']).toMatchObject({ state: 'gone', depth: 0 });
  expect((await crawler.crawl({ seeds: ['/item/[1-5]'] })).visits).toEqual([]);
  expect((await readWhy(crawler.storage, `${site.url}/item/3`)).listedIn).toBe(`${site.url}/item/[1-5]`);
});

test('several failing sitemaps hide no later one, nor does a move from robots.txt into an index', async () => {
  const site = await serve({ ...leaves('a', 'one', 'two'), '/posts': sitemap('/one'), '*': { status: 500 } });
  site.routes['/robots.txt'] = robots(['/b1', '/b2', '/b3', '/posts'].map((path) => `Sitemap: ${path}`).join('\n'));
  const crawler = crawlerOf(site);
  await crawler.crawl({ seeds: ['/a'] });
  expect(crawler.stored()).toEqual(['/a', '/one']);
  Object.assign(site.routes, {
    '/robots.txt': robots(''),
    '/sitemap.xml': sitemapIndex('/posts'),
    '/posts': sitemap('/two'),
  });
  await crawler.refresh();
  expect(crawler.changes()).toEqual(['added /two']);
});

test('a watch gets to the end of an index that takes longer than its period to read', async () => {
  const site = await serve({
    ...leaves('a', 'late'),
    '/s6': sitemap('/late'),
    '/robots.txt': robots(''),
    '*': sitemap(),
  });
  site.routes['/sitemap.xml'] = () =>
    sitemapIndex(...(site.hits('/a') > 1 ? [1, 2, 3, 4, 5, 6] : []).map((n) => `/s${n}`));
  const crawler = crawlerOf(site);
  const stop = new AbortController();
  const onEvent = (event) => event.url?.endsWith('/late') && stop.abort();
  await watch({ seeds: [`${site.url}/a`], storage: crawler.storage, every: '500ms', signal: stop.signal, onEvent });
  expect(crawler.stored()).toEqual(['/a', '/late']);
});

test("a sitemap's host that asks for a pause gets it", async () => {
  const other = await serve({ '*': { status: 503, headers: { 'retry-after': '600' } } });
  const site = await serve({ ...leaves('a'), '/sitemap.xml': sitemapIndex(`${other.url}/1`, `${other.url}/2`) });
  const { notices } = await crawlerOf(site).crawl({ seeds: ['/a'] });
  expect([other.requests.length, notices]).toEqual([1, [expect.stringContaining('HTTP 503')]]);
});

test('a sitemap seed that gives no page says why, even if it is sent as HTML', async () => {
  const site = await serve({
    '/map.xml': sitemap('http://www.site.test/one'),
    '/html.xml': sitemap('/one').body,
    ...leaves('one'),
  });
  await expect(crawlerOf(site).crawl({ seeds: ['/map.xml'] })).rejects.toThrow(
    'lists no page within the scope; its first is http://www.site.test/one',
  );
  const crawler = crawlerOf(site);
  await crawler.crawl({ seeds: ['/html.xml'] });
  expect(crawler.stored()).toContain('/one');
});
