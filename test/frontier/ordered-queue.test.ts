import { Configuration, LogLevel, log, PlaywrightCrawler, Request } from 'crawlee';
import { expect, test } from 'vitest';
import { findBrowser } from '../../src/browser/find-browser.js';
import { createRequestQueue } from '../../src/index.js';
import { graph, serve } from '../support/serve.js';

log.setLevel(LogLevel.OFF);

const EDGES = { p1: ['p2', 'p3'], p2: ['p4', 'p5'], p3: ['p5', 'p6', 'p1'], p4: [], p5: ['p8'], p6: [], p8: [] };

async function orderUnder(options, { failOnce, ...crawlerOptions } = {}) {
  const site = await serve(graph(EDGES));
  const requestQueue = await createRequestQueue(options);
  const order = [];
  const crawler = new PlaywrightCrawler(
    {
      requestQueue,
      maxConcurrency: 1,
      launchContext: {
        launchOptions: {
          executablePath: await findBrowser(),
          args: ['--disable-background-networking', '--disable-component-update', '--disable-sync'],
        },
      },
      async requestHandler({ request, page, enqueueLinks }) {
        order.push(await page.title());
        if (order.at(-1) === failOnce && request.retryCount === 0) throw new Error('once');
        await enqueueLinks(requestQueue.linksFrom(request));
      },
      ...crawlerOptions,
    },
    new Configuration({ persistStorage: false, purgeOnStart: false }),
  );
  await crawler.run(['p1', 'p2', 'p3'].map((name) => `${site.url}/${name}`));
  return order.join(' ');
}

test('the queue reorders a stock PlaywrightCrawler as scores move', async () => {
  expect(await orderUnder({ strategy: 'bfs' })).toBe('p1 p2 p3 p4 p5 p6 p8');
  expect(await orderUnder({ strategy: 'pagerank', recomputeEvery: 3 })).toBe('p1 p2 p3 p5 p8 p4 p6');
});

test("Crawlee's retries and request limit work through the queue", async () => {
  expect(await orderUnder({ strategy: 'bfs' }, { failOnce: 'p2', maxRequestsPerCrawl: 4 })).toBe('p1 p2 p3 p2 p5');
});

test('a request is queued once, and keeps its label', async () => {
  const queue = await createRequestQueue();
  await queue.addRequest({ url: 'https://a.test/', label: 'home' });
  expect(await queue.addRequest({ url: 'https://a.test/' })).toMatchObject({
    wasAlreadyPresent: true,
    wasAlreadyHandled: false,
  });
  const request = await queue.fetchNextRequest();
  expect([request.label, await queue.isEmpty(), await queue.isFinished()]).toEqual(['home', true, false]);
  await queue.markRequestHandled(request);
  expect([await queue.isFinished(), await queue.handledCount()]).toEqual([true, 1]);
});

test('a link may go to the front, or be added once its page is handled', async () => {
  const queue = await createRequestQueue({ strategy: 'bfs' });
  await queue.addRequest({ url: 'https://a.test/' });
  const home = await queue.fetchNextRequest();
  const { requestQueue: links } = queue.linksFrom(home);
  await links.addRequest({ url: 'https://a.test/plain' });
  await links.addRequest({ url: 'https://a.test/urgent' }, { forefront: true });
  await queue.markRequestHandled(home);
  await links.addRequest({ url: 'https://a.test/late' });
  const order = [];
  for await (const { url } of queue) order.push(new URL(url).pathname);
  expect(order).toEqual(['/urgent', '/plain', '/late']);
});

test('under topic, the text of a page raises its links', async () => {
  const queue = await createRequestQueue({ topic: 'tea' });
  await queue.addRequestsBatched(['https://a.test/1', 'https://a.test/2']);
  for (const text of ['Fast cars', 'Green tea']) {
    const request = await queue.fetchNextRequest();
    await queue.linksFrom(request, text).requestQueue.addRequest({ url: `${request.url}/more` });
    await queue.markRequestHandled(request);
  }
  expect((await queue.fetchNextRequest()).url).toBe('https://a.test/2/more');
});

test('a setting that the queue would ignore is refused', async () => {
  await expect(createRequestQueue({ maxPages: 5 })).rejects.toThrow('"maxPages" is the crawler\'s business');
});

async function drain(queue) {
  const hosts = [];
  for await (const request of queue) {
    hosts.push(new URL(request.url).hostname);
    await queue.markRequestHandled(request);
  }
  expect([await queue.isFinished(), queue.getPendingCount()]).toEqual([true, 0]);
  return hosts.join(' ');
}

test.each(['bfs', 'pagerank'])(
  'under %s, forefront goes before seeds, but moves no known request',
  async (strategy) => {
    const queue = await createRequestQueue({ strategy });
    await queue.addRequestsBatched(['https://a/', 'https://b/']);
    for (const host of ['c', 'd', 'b'])
      expect(await queue.addRequest({ url: `https://${host}/` }, { forefront: true })).toMatchObject({
        forefront: true,
      });
    expect(queue.getPendingCount()).toBe(4);
    expect(await drain(queue)).toBe('d c a b');
  },
);

test.each([
  [false, 'b c a d'],
  [true, 'a b c d'],
])('a request reclaimed with forefront %s gives the order %s', async (forefront, order) => {
  const queue = await createRequestQueue({ strategy: 'bfs' });
  await queue.addRequestsBatched(['https://a/', 'https://b/', 'https://c/']);
  await queue.reclaimRequest(await queue.fetchNextRequest(), { forefront });
  await queue.addRequest({ url: 'https://d/' });
  expect(await drain(queue)).toBe(order);
});

test('reclaiming keeps the given record, and handling counts once', async () => {
  const queue = await createRequestQueue();
  await queue.addRequest({ url: 'https://a/' });
  const { id, url } = await queue.fetchNextRequest();
  await queue.reclaimRequest(new Request({ id, url, label: 'again' }));
  expect([await queue.isEmpty(), await queue.isFinished()]).toEqual([false, false]);
  const again = await queue.fetchNextRequest();
  expect(again.label).toBe('again');
  expect(await queue.markRequestHandled(again)).toMatchObject({ wasAlreadyHandled: false });
  expect(await queue.markRequestHandled(again)).toMatchObject({ wasAlreadyHandled: true });
  expect(await queue.handledCount()).toBe(1);
});
