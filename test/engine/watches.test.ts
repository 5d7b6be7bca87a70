import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { pauseWatch, removeWatch, resumeWatch, setWatch } from '../../src/index.js';
import { readChanges, readSearch, readStatus } from '../../src/queries/queries.js';
import { lacks } from '../support/cli.js';
import { proxyFor } from '../support/proxy.js';
import { app, graph, page, redirect, serve, sitemap } from '../support/serve.js';
import { hooks, storageOfWatches } from '../support/watches.js';
import { redisServer, workerOn } from '../support/workers.js';

const HOUR = 3_600_000;
const priced = (price, nav = []) => page('Prices', `<p>The plan costs ${price} euros a month.</p>`, { nav });
const told = (messages) =>
  messages.map(({ kind, url, watches }) => `${kind} ${new URL(url).pathname} ${watches}`).sort();

test('each watch has its own pace and receivers, and a page that two hold is visited once and told to both', async () => {
  const [site, receivers] = await Promise.all([serve({ ...graph({ a: ['prices'] }), '/prices': priced(10) }), hooks()]);
  const freshet = storageOfWatches();
  await freshet.add('manual', `${site.url}/a`, {
    every: '1d',
    policy: 'uniform',
    webhook: [receivers.url('manual'), receivers.url('all')],
  });
  await freshet.add('prices', `${site.url}/prices`, {
    every: '1h',
    policy: 'uniform',
    scope: 'page',
    webhook: [receivers.url('prices'), receivers.url('all')],
  });
  expect(site.requests).toEqual([]);
  expect((await freshet.refresh()).urls()).toEqual([`${site.url}/a`, `${site.url}/prices`]);

  Object.assign(site.routes, graph({ a: ['prices'], b: [] }), { '/prices': priced(12, ['/b']) });
  freshet.clock.advance(HOUR);
  expect((await freshet.refresh()).urls()).toEqual([`${site.url}/b`, `${site.url}/prices`]);
  expect(told(receivers.got('prices'))).toEqual(['changed /prices manual,prices']);
  for (const name of ['manual', 'all'])
    expect(told(receivers.got(name))).toEqual(['added /b manual', 'changed /prices manual,prices']);
  const { storage } = freshet;
  expect(told([...readChanges(storage, 0, 'prices')])).toEqual(['changed /prices manual,prices']);
  expect(await readSearch(storage, 'about', 10, 'prices')).toEqual([]);
  expect(readStatus(storage, 'prices').pages.ok).toBe(1);

  // Without the keener watch, the page falls back to the other's pace.
  expect(await removeWatch('prices', { storage, delete: true })).toMatchObject({ pages: 0, versions: 0 });
  freshet.clock.advance(2 * HOUR);
  expect((await freshet.refresh()).urls()).toEqual([]);
  expect(freshet.records()[`${site.url}/prices`]).toMatchObject({ version: 2, watches: ['manual'] });
});

test('a removed watch keeps its history, and new seeds take the place of the old', async () => {
  const site = await serve({
    ...graph({ 'old/': ['old/1', 'new/1'], 'old/1': [], 'new/': ['new/1'], 'new/1': [] }),
    '/moved/': redirect('/new/'),
  });
  const freshet = storageOfWatches();
  const { storage } = freshet;
  await freshet.add('docs', `${site.url}/old/`, { scope: 'prefix' });
  await freshet.crawl();
  await setWatch('docs', { storage, seeds: [`${site.url}/moved/`] });
  const paths = ({ urls }) => urls().map((url) => url.replace(site.url, ''));
  expect(paths(await freshet.refresh({ all: true }))).toEqual(['/moved/', '/new/', '/new/1']);
  expect([...readChanges(storage, 0)]).toEqual([]);

  await removeWatch('docs', { storage });
  const asked = site.requests.length;
  expect((await freshet.refresh({ all: true })).summary.visited).toBe(0);
  expect(site.requests).toHaveLength(asked);
  expect(freshet.records()[`${site.url}/old/1`]).toMatchObject({
    state: 'ok',
    version: 1,
    watches: [],
    nextVisitAt: null,
  });
  await expect(freshet.refresh({ urls: [`${site.url}/old/1`] })).rejects.toThrow('No watch holds');

  // A watch on what is stored already needs no crawl, even through a redirect.
  await freshet.add('again', `${site.url}/moved/`, { scope: 'prefix' });
  expect((await freshet.crawl()).summary.visited).toBe(0);
  expect(paths(await freshet.refresh({ urls: [`${site.url}/new/1`] }))).toEqual(['/new/1']);
});

test('page limits, sitemaps and pauses hold for each watch alone, even on one host', async () => {
  const section = (name) =>
    graph({
      [`${name}/`]: [1, 2, 3].map((n) => `${name}/${n}`),
      ...Object.fromEntries([1, 2, 3].map((n) => [`${name}/${n}`, []])),
    });
  const site = await serve({
    ...section('a'),
    ...section('b'),
    ...graph({ 'c/': [], 'c/listed': [], 'a/listed': [] }),
  });
  site.routes['/sitemap.xml'] = sitemap(`${site.url}/c/listed`, `${site.url}/a/listed`);
  const freshet = storageOfWatches();
  const { storage } = freshet;
  await freshet.add('a', `${site.url}/a/`, { scope: 'prefix', maxPages: 2 });
  await freshet.add('b', `${site.url}/b/`, { scope: 'prefix', maxPages: 1 });
  await freshet.add('c', `${site.url}/c/`, { scope: 'prefix', sitemaps: 'on' });
  const stored = () => Promise.all(['a', 'b', 'c'].map(async (name) => (await freshet.listed(name)).pages.ok));
  expect((await freshet.crawl()).summary).toMatchObject({ visited: 5, error: 0 });
  expect(await stored()).toEqual([2, 1, 2]);

  await setWatch('a', { storage, maxPages: null });
  await setWatch('b', { storage, maxPages: null });
  await pauseWatch('b', { storage });
  await freshet.crawl();
  expect(await stored()).toEqual([4, 1, 2]);
  await expect(freshet.crawl({ watch: 'b' })).rejects.toThrow('is paused');
});

test('a running watch takes up watches that are added, paused, resumed and deleted', async () => {
  const [first, second] = await Promise.all([
    serve({ '/': priced(1) }),
    serve({ '/': priced(1, ['/hangs']), '/hangs': () => {} }),
  ]);
  const freshet = storageOfWatches();
  const { storage, clock } = freshet;
  await freshet.add('first', first.url, { every: '1h', policy: 'uniform' });
  const run = freshet.watch();
  const visitsTo = (site) => run.visits.filter(({ url }) => url === `${site.url}/`).length;
  await expect.poll(() => visitsTo(first)).toBe(1);
  await freshet.add('second', second.url, { every: '1h', policy: 'uniform', timeout: '1d' });
  await expect.poll(() => second.hits('/hangs')).toBe(1);

  // The other watch is revisited on time, although this one's first crawl is not over.
  clock.advance(HOUR);
  await expect.poll(() => [visitsTo(first), visitsTo(second)]).toEqual([2, 2]);

  await pauseWatch('second', { storage });
  await expect.poll(() => readStatus(storage).dueNext.map(({ url }) => url)).toEqual([`${first.url}/`]);
  await freshet.add('third', `${first.url}/third`, { scope: 'page' });
  await expect.poll(() => first.hits('/third')).toBeGreaterThan(0);
  const asked = second.requests.length;
  clock.advance(HOUR);
  await expect.poll(() => visitsTo(first)).toBe(3);
  expect(second.requests).toHaveLength(asked);

  await resumeWatch('second', { storage });
  await expect.poll(() => [visitsTo(second), second.hits('/hangs')]).toEqual([3, 2]);
  expect(await removeWatch('second', { storage, delete: true })).toMatchObject({ pages: 1, versions: 1 });
  expect(Object.keys(freshet.records()).filter((url) => url.startsWith(second.url))).toEqual([]);
  clock.advance(HOUR);
  await expect.poll(() => visitsTo(first)).toBe(4);
  expect(run.visits.filter(({ url, outcome }) => outcome === 'error' && !url.endsWith('/third'))).toEqual([]);
});

test('watches take turns at first visits, whatever the strategy would rather have', async () => {
  const names = Array.from({ length: 8 }, (_, number) => `p${number}`);
  const large = await serve(graph({ hub: names, ...Object.fromEntries(names.map((name) => [name, names])) }));
  const small = await serve(graph({ a: ['b'], b: ['c'], c: [] }));
  const freshet = storageOfWatches();
  await freshet.add('large', `${large.url}/hub`, { maxPages: 6 });
  await freshet.add('small', `${small.url}/a`);
  const { visits } = await freshet.crawl({ strategy: 'bfs', concurrency: 1 });
  expect(visits.map(({ url }) => (url.startsWith(small.url) ? 's' : 'L')).join('')).toBe('LsLsLsLLL');
});

describe.each([['here'], ['with workers']])("a watch's access is its own, %s", (where) => {
  test.skipIf(where !== 'here' && lacks('redis-server'))('on a shared site too', async () => {
    const shows = app(
      "main.append(location.pathname + ' is in the language ' + navigator.language); fetch('/data' + location.pathname)",
    );
    const [site, behind] = await Promise.all([
      serve({ '*': shows, '/robots.txt': { status: 404 } }),
      serve({ '/': priced(1) }),
    ]);
    const proxy = await proxyFor({ 'shop.test': behind });
    const redis = where === 'here' ? undefined : (await redisServer()).url;
    if (redis) await workerOn(redis);
    const freshet = storageOfWatches();
    await freshet.add('open', `${site.url}/open`, { scope: 'page' });
    await freshet.add('secret', `${site.url}/secret`, { scope: 'page', header: 'X-Key: sesame', locale: 'de-DE' });
    await freshet.add('shop', 'http://shop.test/', { proxy: proxy.url });
    await freshet.crawl({ redis });
    expect((await freshet.refresh({ all: true, redis })).summary).toMatchObject({ same: 3 });

    const pages = site.requests.filter(({ url }) => url !== '/robots.txt');
    expect(new Set(pages.map(({ url, headers }) => `${url} ${headers['x-key']}`))).toEqual(
      new Set(['/open undefined', '/data/open undefined', '/secret sesame', '/data/secret sesame']),
    );
    expect(behind.requests.filter(({ headers }) => headers['x-key'])).toEqual([]);
    expect(proxy.asked.filter((url) => !url.includes('shop.test'))).toEqual([]);
    expect(['open', 'secret'].map((name) => /\w+-\w+/.exec(freshet.records()[`${site.url}/${name}`].text)[0])).toEqual([
      'en-US',
      'de-DE',
    ]);

    await removeWatch('secret', { storage: freshet.storage });
    expect(readFileSync(join(freshet.storage, 'credentials.json'), 'utf8')).not.toContain('sesame');
  });
});
