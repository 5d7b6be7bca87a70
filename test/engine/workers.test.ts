import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { watch } from '../../src/index.js';
import { LIMITS } from '../../src/model/limits.js';
import { readStatus } from '../../src/queries/queries.js';
import { lastLineOf, serveManual } from '../support/apps/manual.js';
import { lacks } from '../support/cli.js';
import { crawlerOf } from '../support/crawler.js';
import { tempFolder } from '../support/folder.js';
import { proxyFor } from '../support/proxy.js';
import { app, graph, page, redirect, robots, serve } from '../support/serve.js';
import { redisServer, workerOn } from '../support/workers.js';

const names = (count) => Array.from({ length: count }, (_, number) => `p${number}`);
const star = (count) => graph({ hub: names(count), ...Object.fromEntries(names(count).map((name) => [name, []])) });
const gapsIn = (requests) => requests.slice(1).map(({ at }, index) => at - requests[index].at);

function withLimits(limits) {
  const usual = { ...LIMITS };
  Object.assign(LIMITS, limits);
  onTestFinished(() => void Object.assign(LIMITS, usual));
}

describe.skipIf(lacks('redis-server'))('with workers', () => {
  test('an app is crawled by its router, an edit is found, and Redis keeps nothing of either', async () => {
    const [redis, site] = await Promise.all([redisServer(), serveManual('react', { pages: 24 })]);
    onTestFinished(site.close);
    const worker = await workerOn(redis.url);
    const crawler = crawlerOf(site);
    const { summary } = await crawler.crawl({ seeds: ['/page/0'], redis: redis.url, concurrency: 2 });
    expect(summary).toMatchObject({ new: 24, error: 0 });
    expect(summary.via.route).toBeGreaterThan(10);
    for (let number = 0; number < 24; number++)
      expect(crawler.pages()[`/page/${number}`].text).toContain(lastLineOf(number, 1));
    expect(readFileSync(join(crawler.storage, 'settings.json'), 'utf8')).not.toContain('redis');

    site.editions[7]++;
    await crawler.refresh({ redis: redis.url });
    expect(crawler.changes()).toEqual(['changed /page/7']);
    await expect.poll(worker.visits).toBeGreaterThan(24);
    const keys = await redis.command('KEYS', '*');
    expect(keys.filter((key) => !/:(workers|id|meta|events|marker)$/.test(key))).toEqual([]);
    await worker.stop();
    expect(await redis.command('KEYS', '*')).toEqual([]);
  });

  test("workers give what a local crawl gives, under each page's own rules and behind a redirect", async () => {
    const tea = (name) => page(name, `<p>${name} is steamed and rolled.</p><p class="note">Served hot.</p>`);
    const site = await serve({
      '/': page('Teas', '<a href="/sencha">One</a> <a href="/plain/bancha">Two</a> <a href="/moved">Three</a>'),
      '/sencha': tea('Sencha'),
      '/plain/bancha': tea('Bancha'),
      '/plain/kukicha': tea('Kukicha'),
      '/moved': redirect('/plain/kukicha'),
    });
    const redis = await redisServer();
    await workerOn(redis.url);
    const rules = [{ match: '**/plain/**', ignore: '.note' }];
    const [local, remote] = [crawlerOf(site), crawlerOf(site)];
    await local.crawl({ rules });
    await remote.crawl({ rules, redis: redis.url });
    const textsOf = (crawler) => Object.fromEntries(crawler.stored().map((path) => [path, crawler.pages()[path].text]));
    expect(textsOf(remote)).toEqual(textsOf(local));
    const notes = ['/sencha', '/plain/bancha', '/plain/kukicha'].map((path) => textsOf(remote)[path].includes('hot'));
    expect(notes).toEqual([true, false, false]);

    await local.refresh({ redis: redis.url });
    await remote.refresh();
    expect([...local.changes(), ...remote.changes()]).toEqual([]);
  });

  test("a host's delay and robots.txt hold across workers", async () => {
    const redis = await redisServer();
    const slowly = Object.entries(star(6)).map(([path, html]) => [path, () => sleep(400).then(() => html)]);
    const site = await serve({
      ...Object.fromEntries(slowly),
      '/robots.txt': robots('User-agent: *\nDisallow: /private'),
      '/p0': redirect('/private'),
    });
    const workers = [await workerOn(redis.url, 1), await workerOn(redis.url, 1)];
    const crawler = crawlerOf(site);
    await crawler.crawl({ seeds: ['/hub'], redis: redis.url, delay: '200ms' });
    expect(crawler.stored()).toHaveLength(6);
    expect(site.hits('/private')).toBe(0);
    // The server's own clock, in a busy process, may note one request late.
    const times = site.documents().map(({ at }) => at);
    expect(times.at(-1) - times[0]).toBeGreaterThan(200 * (times.length - 1));
    expect(Math.min(...gapsIn(site.documents()))).toBeGreaterThan(100);
    await expect.poll(() => workers.map((worker) => worker.visits() > 0)).toEqual([true, true]);
  });

  test('--concurrency bounds the visits of all workers together, which are otherwise all used', async () => {
    const redis = await redisServer();
    let [open, most, wanted] = [0, 0, 2];
    const site = await serve({
      '/hub': star(6)['/hub'],
      '*': async ({ url }) => {
        if (!url.startsWith('/p')) return { status: 404 };
        most = Math.max(most, ++open);
        await vi.waitUntil(() => most >= wanted, { timeout: 20_000 });
        await sleep(150);
        open--;
        return page(url);
      },
    });
    await Promise.all([workerOn(redis.url, 3), workerOn(redis.url, 3)]);
    await crawlerOf(site).crawl({ seeds: ['/hub'], redis: redis.url, concurrency: 2 });
    expect(most).toBe(2);
    wanted = 6;
    await crawlerOf(site).crawl({ seeds: ['/hub'], redis: redis.url });
    expect(most).toBe(6);
  });

  test("a hanging host leaves a worker's only tab to a healthy one", async () => {
    const redis = await redisServer();
    const [hanging, healthy] = await Promise.all([serve({ '/': () => {} }), serve(star(2))]);
    await workerOn(redis.url, 1);
    const stop = new AbortController();
    const crawler = crawlerOf(healthy);
    healthy.routes['/robots.txt'] = () => vi.waitUntil(() => hanging.hits('/'), 60_000).then(() => robots(''));
    const crawling = crawler.crawl({
      seeds: [hanging.url, '/hub'],
      redis: redis.url,
      timeout: '1h',
      signal: stop.signal,
    });
    await vi.waitUntil(() => healthy.documents().length >= 3, 60_000).finally(() => stop.abort());
    await crawling;
    expect(hanging.hits('/')).toBe(1);
  });

  test('a worker signs in, hands back a renewed cookie, and keeps a public page from private addresses', async () => {
    const redis = await redisServer();
    const inner = await serve({ '*': page('Inner') });
    const isAnn = ({ authorization, cookie, 'x-key': key }) =>
      authorization === `Basic ${btoa('ann:pw')}` && key === 'k' && /^session=(first|second)$/.test(cookie);
    const home = {
      headers: { 'set-cookie': 'session=second' },
      body: app(
        `fetch('${inner.url}/fetch').catch(() => main.append('Refused.'))`,
        '<h1>Ann</h1><a href="/hop">On</a>',
      ),
    };
    const routes = { '/': home, '/hop': redirect(`${inner.url}/landing`) };
    const shop = await serve({
      '*': ({ url, headers }) => (isAnn(headers) ? (routes[url] ?? { status: 404 }) : { status: 401 }),
    });
    const proxy = await proxyFor({ 'shop.test': shop, [inner.host]: inner });
    const storageState = join(tempFolder(), 'state.json');
    writeFileSync(
      storageState,
      JSON.stringify({ cookies: [{ name: 'session', value: 'first', domain: 'shop.test' }] }),
    );
    await workerOn(redis.url);

    const crawler = crawlerOf({ url: 'http://shop.test' });
    await crawler.crawl({
      redis: redis.url,
      scope: 'any',
      proxy: proxy.url,
      auth: 'ann:pw',
      header: 'X-Key: k',
      storageState,
    });
    expect(crawler.pages()['/'].text).toContain('Refused.');
    expect(inner.connections()).toBe(0);
    const { session } = JSON.parse(readFileSync(join(crawler.storage, 'credentials.json'), 'utf8'));
    expect(session.cookies).toMatchObject([{ value: 'second' }]);
  });

  test('two crawls share a worker but no cookie', async () => {
    const redis = await redisServer();
    const site = await serve({
      '/set': { headers: { 'set-cookie': 'who=one' }, body: page('Set') },
      '/who': ({ headers }) => page('Who', `<p>It is ${headers.cookie ?? 'nobody'}.</p>`),
    });
    await workerOn(redis.url, 1);
    const [one, other] = [crawlerOf(site), crawlerOf(site)];
    const stop = new AbortController();
    const watching = watch({ storage: one.storage, seeds: [`${site.url}/set`], redis: redis.url, signal: stop.signal });
    await expect.poll(() => site.hits('/set')).toBe(1);
    await other.crawl({ seeds: ['/who'], redis: redis.url });
    expect(other.pages()['/who'].text).toContain('nobody');
    expect(readStatus(one.storage).workers).toMatchObject([{ tabs: 1 }]);
    stop.abort();
    await watching;
    expect(readStatus(one.storage).workers).toBeNull();
  });

  test('a visit that needs another turn gets it, though the next visit waits for its tab', async () => {
    const redis = await redisServer();
    const card = (name) => `<div onclick="main.innerHTML = 'Gone'; location.href = '/${name}'">Card ${name}</div>`;
    const site = await serve({
      '/a': app('', `<h1>A</h1>${card('c')}${card('d')}`),
      ...graph({ b: [], c: [], d: [] }),
    });
    await workerOn(redis.url, 1);
    const crawler = crawlerOf(site);
    await crawler.crawl({ seeds: ['/a', '/b'], redis: redis.url, click: true, delay: '20ms' });
    expect(site.hits('/a')).toBeGreaterThan(1);
    expect(crawler.stored()).toEqual(['/a', '/b', '/c', '/d']);
  });

  test('a visit that is under way when its worker leaves, or Redis is emptied, is made again', async () => {
    const redis = await redisServer();
    const mishaps = [() => first.stop().then(() => workerOn(redis.url)), () => redis.command('FLUSHALL')];
    const site = await serve({ '/': async () => (mishaps.length > 0 ? void (await mishaps.shift()()) : page('Home')) });
    const first = await workerOn(redis.url);
    const { visits } = await crawlerOf(site).crawl({ redis: redis.url });
    expect(visits).toMatchObject([{ outcome: 'new', version: 1 }]);
    expect(site.hits('/')).toBe(3);
  });

  test('a page that Redis has no room for fails by that name, and costs no other', async () => {
    const redis = await redisServer({
      settings: (port) => ({ port, maxmemory: '4mb', 'maxmemory-policy': 'allkeys-lru' }),
    });
    const filler = () => `<i title="${randomBytes(360).toString('base64')}">A</i> `;
    const huge = page('Huge', `<p>${Array.from({ length: 5000 }, filler).join('')}</p>`);
    const site = await serve({ ...graph({ '': ['huge', 'small'], small: [] }), '/huge': huge });
    await workerOn(redis.url);
    const crawler = crawlerOf(site);
    const { notices } = await crawler.crawl({ redis: redis.url });
    expect(crawler.stored()).toEqual(['/', '/small']);
    expect(crawler.pages()['/huge'].reason).toContain('maxmemory');
    expect(notices).toEqual(['Using 1 worker, with 2 tabs.']);
  });

  test("a killed worker's queue is cleared away by whoever comes next", async () => {
    const redis = await redisServer();
    await redis.command('ZADD', 'freshet:workers', 1, JSON.stringify({ id: 'killed', role: 'worker' }));
    await redis.command('SET', 'freshet:killed:id', 7);
    await (await workerOn(redis.url)).stop();
    expect(await redis.command('KEYS', '*')).toEqual([]);
  });

  test('a crawl does not wait for ever for a worker, or for Redis, and its pages stay queued', async () => {
    withLimits({ workerWaitMilliseconds: 1000, redisOutageMilliseconds: 1000 });
    const [redis, site] = [await redisServer(), await serve({ '/': page('Home') })];
    const crawler = crawlerOf(site);
    await expect(crawler.crawl({ redis: redis.url })).rejects.toThrow(/^No worker came/);
    withLimits({ workerWaitMilliseconds: 60_000 });
    const onEvent = ({ message }) => message?.startsWith('Waiting for a worker') && redis.kill();
    await expect(crawler.crawl({ redis: redis.url, onEvent })).rejects.toThrow(/is not back \(/);
    expect(crawler.pages()['/'].state).toBe('queued');
  });
});

test.each([{ headed: true }, { trace: true }, { onPage() {} }])('%o does not go with redis', async (option) => {
  const site = await serve({});
  await expect(crawlerOf(site).crawl({ redis: `redis://${site.host}`, ...option })).rejects.toMatchObject({
    kind: 'usage',
    message: expect.stringContaining('does not go with --redis'),
  });
});

test('a run can be stopped while Redis does not answer', async () => {
  const stop = new AbortController();
  const silent = createServer(() => stop.abort());
  await once(silent.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void silent.close());
  const redis = `redis://127.0.0.1:${silent.address().port}`;
  const { summary } = await crawlerOf(await serve({})).crawl({ redis, signal: stop.signal });
  expect(summary.interrupted).toBe(true);
});
