import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:https';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { Throttle } from '../../src/frontier/throttle.js';
import { RobotsCache } from '../../src/hosts/robots-cache.js';
import { LIMITS } from '../../src/model/limits.js';
import { lacks } from '../support/cli.js';
import { TestClock } from '../support/clock.js';
import { crawlerOf } from '../support/crawler.js';
import { app, page, redirect, serve } from '../support/serve.js';

test('a block is reported and not tried again, until the failures are asked for', async () => {
  const site = await serve({
    '/': page('Home', undefined, { nav: ['/captcha', '/challenge', '/loop'] }),
    '/captcha': page('Are you a robot?', '<p>Please complete the CAPTCHA to continue.</p>'),
    '/challenge': { status: 403, headers: { 'cf-mitigated': 'challenge' }, body: 'Just a moment...' },
    '/loop': redirect('/loop?again'),
  });
  const crawler = crawlerOf(site);
  await crawler.crawl();
  const blocked = { state: 'failed', reason: expect.stringMatching(/block|CAPTCHA/) };
  expect(crawler.pages()).toMatchObject({
    '/captcha': blocked,
    '/challenge': blocked,
    '/loop': { state: 'failed', reason: expect.stringContaining('redirect loop') },
  });
  expect([site.hits('/captcha'), site.hits('/challenge')]).toEqual([1, 1]);
  site.routes['/captcha'] = page('Open');
  expect((await crawler.refresh({ all: false, failed: true })).outcomes).toEqual({
    '/captcha': 'new',
    '/challenge': 'error',
    '/loop': 'error',
  });
});

test('endless alerts, a crashed tab and a page past the size limit cost only themselves', async () => {
  const site = await serve({
    '/': page('Home', undefined, { nav: ['/alerts', '/crash', '/bomb', '/fine'] }),
    '/alerts': app("for (;;) alert('again')"),
    '/crash': page('Crash'),
    '/bomb': {
      headers: { 'content-encoding': 'gzip' },
      body: gzipSync(`<!--${' '.repeat(LIMITS.documentBytes + 2 ** 20)}`, { level: 1 }),
    },
    '/fine': page('Fine'),
  });
  const onPage = async (tab) => {
    if (tab.url().endsWith('/crash')) await (await tab.context().newCDPSession(tab)).send('Page.crash');
  };
  const crawler = crawlerOf(site);
  await crawler.crawl({ seeds: ['/bomb'], maxDepth: 0 }).catch(() => {});
  await crawler.crawl({ maxDepth: null, timeout: '3s', onPage });
  expect(crawler.pages()).toMatchObject({
    '/alerts': { state: 'failed', reason: 'timed out after 3s' },
    '/crash': { state: 'failed', reason: 'the browser failed: the tab crashed' },
    '/bomb': { state: 'failed', reason: 'the page is past the limit of 64 MiB' },
    '/fine': { state: 'ok' },
  });
});

test("a crashed tab uses up none of a page's three tries", async () => {
  let [crashes, errors] = [0, 0];
  const site = await serve({ '/': () => (crashes === 2 && ++errors <= 2 ? { status: 500 } : page('Home')) });
  const onPage = async (tab) => {
    if (crashes === 2) return;
    crashes++;
    await (await tab.context().newCDPSession(tab)).send('Page.crash');
  };
  expect((await crawlerOf(site, { speed: 5 }).crawl({ onPage })).outcomes).toEqual({ '/': 'new' });
  expect([crashes, errors]).toEqual([2, 3]);
});

test.skipIf(lacks('openssl'))('a bad certificate fails its page by that name', async () => {
  const words = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout - -out -'.split(' ');
  const pem = execFileSync('openssl', words, { stdio: 'pipe' });
  const server = createServer({ key: pem, cert: pem }, (_, response) => response.end(page('Unsafe')));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const crawler = crawlerOf({ url: `https://127.0.0.1:${server.address().port}` });
  await expect(crawler.crawl()).rejects.toThrow('bad TLS certificate');
  expect(crawler.pages()['/'].state).toBe('failed');
});

test('robots.txt is read again after a day', async () => {
  const clock = new TestClock();
  let rules = '';
  const fetch = async () => ({ kind: 'reply', status: 200, headers: {}, body: Buffer.from(rules) });
  const cache = new RobotsCache(fetch, new Throttle(0), clock);
  const allowsAfter = async (hours) => {
    clock.advance(hours * 3_600_000);
    return (await cache.rulesFor('http://site.test/a', 1)).allows('http://site.test/a');
  };
  expect(await allowsAfter(0)).toBe(true);
  rules = 'User-agent: *\nDisallow: /';
  expect([await allowsAfter(23), await allowsAfter(2)]).toEqual([true, false]);
});
