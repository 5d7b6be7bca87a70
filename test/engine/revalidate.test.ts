import { createHash, randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, test } from 'vitest';
import { readWhy } from '../../src/queries/queries.js';
import { pack, unpack } from '../../src/store/packing.js';
import { crawlerOf } from '../support/crawler.js';
import { app, closedServer, json, page, redirect, robots, serve } from '../support/serve.js';

const ways = ({ visits }) => Object.fromEntries(visits.map(({ path, outcome, via }) => [path, `${outcome} by ${via}`]));
const show = (url, more = '') =>
  app(`${more}; fetch('${url}').then((r) => r.json()).then((data) => main.append(data.text))`, '<h1>Shop</h1>');
const script = (body) => ({ type: 'text/javascript', body });

test('an unchanged site is revisited without a browser, whatever its pages are', async () => {
  const closed = await closedServer();
  const body = page('Tagged');
  const etag = `"${createHash('md5').update(body).digest('hex')}"`;
  const site = await serve({
    '/': redirect('/home'),
    '/home': () =>
      page(
        'Home',
        `<p>Hello</p><!-- ${randomUUID()} --><input type="hidden" name="csrf_token" value="${randomUUID()}">`,
        {
          nav: ['/app', '/tagged', '/gbk', '/latin', '/file.pdf', '/missing'],
        },
      ),
    '/app': show(
      '/data',
      `fetch('/ads/slot?r=' + Math.random()).then((r) => r.text()); fetch('/track', { method: 'POST' }); fetch('/data', { method: 'HEAD' }); fetch('${closed.url}').catch(() => {})`,
    ),
    '/data': () => json({ text: 'Costs $19 — café', meta: { requestId: randomUUID() } }),
    '/ads/slot': () => `<b>Offer ${randomUUID().replace(/\d/g, '')}</b>`,
    '/track': { status: 204 },
    '/tagged': ({ headers }) => (headers['if-none-match'] === etag ? { status: 304 } : { headers: { etag }, body }),
    '/gbk': { type: 'text/html', body: Buffer.from('<meta charset="gbk"><p>\xd6\xd0\xce\xc4', 'latin1') },
    '/latin': { type: 'text/html; charset=iso-8859-1', body: Buffer.from('<p>caf\xe9', 'latin1') },
    '/file.pdf': { type: 'application/pdf', body: '%PDF' },
  });
  const crawler = crawlerOf(site);
  await crawler.crawl();
  // Node would not start as a browser.
  const run = await crawler.refresh({ browser: process.execPath });
  expect(new Set(Object.values(ways(run)))).toEqual(new Set(['same by revalidate']));
  expect(run.summary.via).toEqual({ render: 0, route: 0, parse: 0, revalidate: 8 });
  expect(site.requests.findLast(({ url }) => url === '/tagged').headers['if-none-match']).toBe(etag);

  site.routes['/data'] = () => json({ text: 'Costs $91 — café', meta: { requestId: randomUUID() } });
  site.routes['/missing'] = page('Found');
  site.routes['/file.pdf'] = { type: 'application/pdf', body: '%PDF-2' };
  await crawler.refresh({ browser: null });
  expect(crawler.changes().sort()).toEqual(['added /missing', 'changed /app', 'changed /file.pdf']);
  expect((await crawler.refresh({ revalidate: false })).summary.via.revalidate).toBe(0);
});

test('what plain requests cannot show is rendered, and why says so', async () => {
  let price = '$19';
  const site = await serve({
    '/post': app("fetch('/query', { method: 'PUT' }).then((r) => r.json()).then((text) => main.append(text))"),
    '/query': () => json(price),
    '/stream': app("new EventSource('/events').onmessage = ({ data }) => main.replaceChildren(data)"),
    '/events': (_, response) =>
      void response.writeHead(200, { 'content-type': 'text/event-stream' }).write(`data: ${price}\n\n`),
    '/socket': app("new WebSocket('/').onmessage = ({ data }) => main.append(data)"),
    '/worker': app("new Worker('/worker.js').onmessage = ({ data }) => main.append(data)"),
    '/worker.js': script("fetch('/query').then((r) => r.json()).then(postMessage)"),
    '/closed': show('/private/data'),
    '/private/data': () => json({ text: price }),
    '/robots.txt': robots('User-agent: *\nDisallow: /private'),
    '/stuck': ({ headers }) =>
      headers['if-none-match']
        ? { status: 304 }
        : { headers: { etag: '"v1"' }, body: page('Stuck', `<p>${price}</p>`) },
    '/bundled': '<main></main><script src="/app.js"></script>',
    '/app.js': () => ({
      ...script(`document.querySelector('main').append('${price}')`),
      headers: { 'cache-control': 'max-age=600' },
    }),
  });
  site.server.on('upgrade', ({ headers }, socket) => {
    const accept = createHash('sha1')
      .update(`${headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`)
      .digest('base64');
    socket
      .on('error', () => {})
      .write(`HTTP/1.1 101 OK\r\nupgrade: websocket\r\nconnection: upgrade\r\nsec-websocket-accept: ${accept}\r\n\r\n`);
    socket.end(Buffer.from([0x81, price.length, ...Buffer.from(price)]));
  });
  const crawler = crawlerOf(site);
  const seeds = ['/post', '/stream', '/socket', '/worker', '/closed', '/stuck', '/bundled'];
  await crawler.crawl({ seeds, concurrency: 1 });
  price = '$91';
  await crawler.refresh();
  expect(seeds.filter((path) => !crawler.pages()[path].text.includes('$91'))).toEqual([]);
  const whyNot = async (path) => (await readWhy(crawler.storage, site.url + path)).noRevalidate;
  expect(await Promise.all(['/post', '/stream', '/socket', '/worker', '/closed', '/stuck'].map(whyNot))).toEqual([
    `it sends a PUT to ${site.url}/query that only a browser may send`,
    'it listens to an event stream',
    'it listens to a socket',
    'it runs a worker',
    `it needs ${site.url}/private/data, which robots.txt disallows`,
    null,
  ]);
});

test('a page that reads the clock is revalidated only if a later time draws the same', async () => {
  const site = await serve({
    '/sale': app(`main.append(Date.now() > ${Date.now() + 3_600_000} ? 'The sale is over' : 'The sale is on')`),
    '/timed': app("const started = new Date(); main.append('Nothing here depends on the time')"),
  });
  const crawler = crawlerOf(site);
  await crawler.crawl({ seeds: ['/sale', '/timed'] });
  expect(ways(await crawler.refresh())).toEqual({ '/sale': 'same by render', '/timed': 'same by render' });
  expect(ways(await crawler.refresh())).toEqual({ '/sale': 'same by render', '/timed': 'same by revalidate' });
  expect((await readWhy(crawler.storage, `${site.url}/sale`)).noRevalidate).toContain('clock');
});

test('only what differs between back-to-back requests is masked', async () => {
  let [stock, note] = [5, 'Ships on Monday morning'];
  const site = await serve({
    '/stock': app(
      "fetch('/count').then((r) => r.json()).then(({ left }) => main.append(left > 0 ? 'In stock' : 'Sold out'))",
    ),
    '/count': () => json({ left: stock, shard: randomUUID() }),
    '/mixed': app("fetch('/fragment').then((r) => r.text()).then((html) => { main.innerHTML = html })"),
    '/fragment': () => `<p data-made="${randomUUID()}">${note}</p>`,
  });
  const crawler = crawlerOf(site);
  await crawler.crawl({ seeds: ['/stock', '/mixed'] });
  await crawler.refresh();
  expect(ways(await crawler.refresh())).toEqual({ '/stock': 'same by revalidate', '/mixed': 'same by revalidate' });
  stock = 4;
  expect(ways(await crawler.refresh())['/stock']).toBe('same by render');
  [stock, note] = [0, 'Ships on Friday morning'];
  expect((await crawler.refresh()).outcomes).toEqual({ '/stock': 'changed', '/mixed': 'changed' });
});

test('a page that has long gone unrendered is rendered, and one miss ends the shortcut for its kind', async () => {
  let edition = 'first';
  // Only a browser is shown the edit.
  const shifty = ({ url, headers }) =>
    page(url, `<p>The ${headers['sec-fetch-dest'] === 'document' ? edition : 'first'} edition.</p>`);
  const site = await serve({ '/docs/a': shifty, '/docs/b': shifty, '/other': page('Other') });
  const crawler = crawlerOf(site);
  await crawler.crawl({ seeds: ['/docs/a', '/docs/b', '/other'] });
  edition = 'second';
  const db = new DatabaseSync(join(crawler.storage, 'freshet.db'));
  db.exec('UPDATE inputs SET drawn_at = drawn_at - 31 * 86400000 WHERE page_id = 1');
  db.close();
  await crawler.refresh();
  expect(ways(await crawler.refresh())['/other']).toBe('same by revalidate');
  expect(crawler.changes().sort()).toEqual(['changed /docs/a', 'changed /docs/b']);
  expect((await readWhy(crawler.storage, `${site.url}/docs/b`)).noRevalidate).toContain('/docs/a changed while');
});

test('revalidating keeps to the delay and to Retry-After, and asks once for what pages share', async () => {
  const sharing = (title) => page(title, undefined, { head: '<script src="/shared.js"></script>' });
  const site = await serve({ '/a': sharing('A'), '/b': sharing('B'), '/c': sharing('C'), '/shared.js': script('') });
  const crawler = crawlerOf(site);
  await crawler.crawl({ seeds: ['/a', '/b', '/c'] });
  const gaps = () => {
    const times = site.requests
      .splice(0)
      .filter(({ url }) => /^\/\w$/.test(url))
      .map(({ at }) => at);
    return times.slice(1).map((at, index) => at - times[index]);
  };
  gaps();
  await crawler.refresh({ delay: '600ms' });
  expect(site.hits('/shared.js')).toBe(1);
  expect(Math.min(...gaps())).toBeGreaterThan(400);

  for (const path of ['/a', '/b', '/c']) site.routes[path] = { status: 429, headers: { 'retry-after': '3600' } };
  await expect(crawler.refresh({ delay: '600ms' })).rejects.toThrow('a pause of 1h');
  expect(gaps()).toEqual([]);
});

test("a count in a header or a POST's reply, an error's words and a passing deadline are all seen", async () => {
  let [count, opensAt] = [12, 0];
  const site = await serve({
    '/header': app(
      "fetch('/list').then((r) => r.json().then(() => main.append(r.headers.get('x-total-count') + ' comments')))",
    ),
    '/list': () => json([], { 'x-total-count': count }),
    '/posted': app(
      "fetch('/stats', { method: 'POST' }).then((r) => r.json()).then(({ n }) => main.append(n + ' names'))",
    ),
    '/stats': () => json({ n: count }),
    '/refused': show('/stock'),
    '/stock': () => ({ ...json({ text: `Back in ${count} days` }), status: 404 }),
    '/timed': app(
      "fetch('/times').then((r) => r.json()).then((d) => main.append(d.serverTime > d.opensAt ? 'Open' : 'Closed'))",
    ),
    '/times': () => {
      opensAt ||= Date.now() + 4000;
      return json({ opensAt, serverTime: Date.now() });
    },
  });
  const crawler = crawlerOf(site);
  const seeds = ['/header', '/posted', '/refused', '/timed'];
  await crawler.crawl({ seeds });
  count = 58;
  await sleep(opensAt + 10 - Date.now());
  await crawler.refresh();
  expect(crawler.changes().sort()).toEqual(seeds.map((path) => `changed ${path}`));
});

test('inputs that an earlier release recorded vouch for nothing, and the page is rendered once more', async () => {
  const site = await serve({ '/': page('Home') });
  const crawler = crawlerOf(site);
  await crawler.crawl();
  const db = new DatabaseSync(join(crawler.storage, 'freshet.db'));
  const { recording: _, ...released } = unpack(db.prepare('SELECT inputs FROM inputs').get().inputs);
  db.prepare('UPDATE inputs SET inputs = ?').run(pack(released));
  db.close();
  expect((await readWhy(crawler.storage, site.url)).noRevalidate).toContain('an earlier release');
  expect(ways(await crawler.refresh())).toEqual({ '/': 'same by render' });
  expect(ways(await crawler.refresh())).toEqual({ '/': 'same by revalidate' });
});

test('a rotating ad is masked only for as long as it rotates', async () => {
  const ADS = ['Buy our woollen hats', 'Try striped socks today', 'Boots for every season'];
  let [turn, notice] = [0, undefined];
  const site = await serve({
    '/': app(
      `fetch('/slot').then((r) => r.json()).then(({ text }) => text.startsWith('Recall') && main.append(text))`,
      '<h1>Kettle</h1><p>It boils a litre in three minutes.</p>',
    ),
    '/slot': () => json({ text: notice ?? ADS[turn++ % ADS.length] }),
  });
  const crawler = crawlerOf(site);
  await crawler.crawl();
  expect(ways(await crawler.refresh())).toEqual({ '/': 'same by revalidate' });
  notice = 'Recall: the handle may come off.';
  expect(ways(await crawler.refresh())).toEqual({ '/': 'changed by render' });
});

test('a request that has the date in it is not asked for again as it was', async () => {
  const site = await serve({
    '/': app(
      "fetch('/menu?day=' + new Date().toISOString().slice(0, 10)).then((r) => r.text()).then((text) => main.append(text))",
    ),
    '/menu': 'Soup of the day',
  });
  const crawler = crawlerOf(site);
  await crawler.crawl();
  await crawler.refresh();
  expect((await readWhy(crawler.storage, site.url)).noRevalidate).toBe(
    'it asks for other data when the clock is set ahead',
  );
});

test("what the browser's cache has checked with its server is an input like any other, and a prefetch is none", async () => {
  const head =
    '<link rel="stylesheet" href="/site.css"><link rel="prefetch" href="/next.js"><script src="/app.js"></script>';
  const tagged =
    (type, body) =>
    ({ headers }) =>
      headers['if-none-match']
        ? { status: 304 }
        : { type, body, headers: { etag: 'W/"1"', 'cache-control': 'no-cache' } };
  const site = await serve({
    '/site.css': tagged('text/css', 'p { color: navy }'),
    '/app.js': tagged('text/javascript', 'window.ready = true'),
    '/next.js': () => script(`// ${randomUUID()}`),
    '*': ({ url }) => page(url, undefined, { head }),
  });
  const crawler = crawlerOf(site, { tabs: 1 });
  await crawler.crawl({ seeds: ['/a', '/b', '/c'], parse: false });
  expect(site.requests.some(({ headers }) => headers['if-none-match'])).toBe(true);
  expect((await crawler.refresh()).summary.via.revalidate).toBe(3);
});
