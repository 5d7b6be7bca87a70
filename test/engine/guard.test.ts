import { once } from 'node:events';
import { request } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { Gateway } from '../../src/network/gateway.js';
import { lookupPublic } from '../../src/network/lookup.js';
import { Proxies } from '../../src/network/proxies.js';
import { crawlerOf } from '../support/crawler.js';
import { proxyFor } from '../support/proxy.js';
import { page, redirect, robots, serve, sitemap } from '../support/serve.js';

/** A public site that leads to a private one in every way. The proxy would pass those requests on. */
async function luringSite() {
  const inner = await serve({ '*': ({ url }) => (url.includes('.') ? { status: 404 } : page(`Inner ${url}`)) });
  const outer = await serve({
    '/': page(
      'Outer',
      `<p>Public words.</p><iframe src="${inner.url}/frame"></iframe><script src="${inner.url}/script"></script>
       <link rel="stylesheet" href="${inner.url}/style"><link rel="preconnect" href="${inner.url}">
       <script>
         fetch('${inner.url}/fetch'); fetch('/hop?data'); new WebSocket('ws://${inner.host}/socket'); new Worker('/worker.js');
       </script>`,
      { nav: [`${inner.url}/link`, `http://localhost:${inner.port}/by-name`, '/hop', '/refresh'] },
    ),
    '/worker.js': { type: 'text/javascript', body: `fetch('${inner.url}/worker')` },
    '/hop': redirect(`${inner.url}/redirect`),
    '/refresh': `<meta http-equiv="refresh" content="0;url=${inner.url}/meta">`,
    '/robots.txt': robots(`Sitemap: ${inner.url}/map.xml\nSitemap: /own.xml\nSitemap: /hop?map`),
    '/own.xml': sitemap(`${inner.url}/listed`),
  });
  const proxy = await proxyFor({ 'public.test': outer, [inner.host]: inner, [`localhost:${inner.port}`]: inner });
  const crawler = crawlerOf({ url: 'http://public.test' });
  return { inner, crawler, crawl: (options) => crawler.crawl({ scope: 'any', proxy: proxy.url, ...options }) };
}

test('a public seed leads to no private address, until that is allowed', async () => {
  const { inner, crawler, crawl } = await luringSite();
  await crawl();
  expect(inner.connections()).toBe(0);
  expect(crawler.stored()).toEqual(['/']);
  for (const path of ['/link', '/redirect', '/meta', '/listed'])
    expect(crawler.pages()[inner.url + path]).toMatchObject({
      state: 'skipped',
      reason: expect.stringContaining('--allow-private'),
    });

  await crawl({ allowPrivate: true });
  expect(crawler.stored()).toEqual(expect.arrayContaining(['/link', '/redirect'].map((path) => inner.url + path)));
});

test('a private seed opens private addresses to its own pages only', async () => {
  const { inner, crawler, crawl } = await luringSite();
  inner.routes['/'] = page('Intranet', '<p>Ours.</p><script src="/own-script"></script>', { nav: ['/own'] });
  await crawl({ seeds: ['/', inner.url] });
  expect(crawler.stored()).toEqual(['/', `${inner.url}/`, `${inner.url}/own`]);
  expect(new Set(inner.requests.map(({ url }) => url))).toEqual(
    new Set(['/', '/own', '/own-script', '/robots.txt', '/sitemap.xml']),
  );
});

test.each([true, false])('a gateway with no proxy behind it, guarded: %s', async (isGuarded) => {
  const site = await serve({ '/': 'Hello' });
  const gateway = await Gateway.open({ isGuarded, proxies: new Proxies(undefined) });
  onTestFinished(() => gateway.close());
  const statusOf = (options, event) =>
    once(request(gateway.url, options).end(), event).then(
      ([reply, socket]) => (socket ?? reply).destroy() && reply.statusCode,
      () => gateway.faultOf(site.url),
    );
  const expected = isGuarded ? 'PRIVATE_ADDRESS' : 200;
  expect(await statusOf({ path: `${site.url}/` }, 'response')).toBe(expected);
  expect(await statusOf({ method: 'CONNECT', path: site.host }, 'connect')).toBe(expected);
});

test('a name that resolves to private addresses alone is refused', async () => {
  expect(await new Promise((done) => lookupPublic('localhost', {}, done))).toMatchObject({ code: 'PRIVATE_ADDRESS' });
});

test('a revisit without a render follows no input to a private address', async () => {
  const inner = await serve({ '*': page('Inner') });
  const outer = await serve({
    '/': page('Outer', '<p>Public words.</p><script src="/app.js"></script>'),
    '/app.js': { type: 'text/javascript', body: '' },
  });
  const proxy = await proxyFor({ 'public.test': outer, [inner.host]: inner });
  const crawler = crawlerOf({ url: 'http://public.test' });
  await crawler.crawl({ proxy: proxy.url });
  expect((await crawler.refresh()).summary.via.revalidate).toBe(1);
  outer.routes['/app.js'] = redirect(`${inner.url}/app.js`);
  await crawler.refresh();
  expect(outer.hits('/app.js')).toBeGreaterThan(2);
  expect(inner.connections()).toBe(0);
});
