import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { readWhy } from '../../src/queries/queries.js';
import { lastLineOf, serveManual } from '../support/apps/manual.js';
import { crawlerOf } from '../support/crawler.js';
import { app, json, page, serve } from '../support/serve.js';

const numbers = (count) => Array.from({ length: count }, (_, number) => number);
const textOf = (number) => `Page ${number}\nThe text of number ${number}.`;
const DRAW = `async function draw() {
  const number = location.pathname.split('/').at(-1);
  BEFORE
  const data = await (await fetch('/api/' + number)).json();
  main.innerHTML = '<h1>Page ' + number + '</h1><p>' + data.text + '</p>';
  AFTER
}`;

/** An app with pages /p/0 and on, which are all given as seeds. */
async function crawlApp(count, { before = '', after = '', listen = 'onpopstate = draw', routes, ...options }) {
  const site = await serve({
    '/robots.txt': { status: 404 },
    '/sitemap.xml': { status: 404 },
    '*': ({ url }) =>
      url.startsWith('/api/')
        ? json({ text: `The text of number ${url.slice(5)}.` })
        : app(`let routes = 0; ${DRAW.replace('BEFORE', before).replace('AFTER', after)}; draw(); ${listen}`),
    ...routes,
  });
  const crawler = crawlerOf(site, { tabs: 4 });
  const seeds = numbers(count).map((number) => `/p/${number}`);
  const run = await crawler.crawl({ seeds, concurrency: 1, strategy: 'bfs', ...options });
  const pages = crawler.pages();
  const wrong = seeds.filter((path, number) => pages[path].text !== textOf(number) || pages[path].version !== 1);
  const why = () => readWhy(crawler.storage, `${site.url}/p/1`);
  return { ...run, site, crawler, wrong, why };
}

test.each(['react', 'docsify'])('%s is crawled through its router, and revisited without a render', async (kind) => {
  const site = await serveManual(kind, { pages: 24 });
  onTestFinished(site.close);
  const crawler = crawlerOf(site, { tabs: 4 });
  const lastLines = () =>
    numbers(24).map((number) => crawler.pages()[site.urlOf(number).slice(site.url.length)].text.match(/Here ends .*/g));
  const { summary } = await crawler.crawl({ seeds: [site.urlOf(0)], concurrency: 1 });
  expect(summary.via.route).toBeGreaterThan(12);
  expect(lastLines()).toEqual(numbers(24).map((number) => [lastLineOf(number, 1)]));

  const edited = crawler.pages()[site.urlOf(20).slice(site.url.length)].url;
  site.editions[20]++;
  const { visits, summary: second } = await crawler.refresh();
  expect(visits.filter(({ outcome }) => outcome !== 'same')).toMatchObject([{ url: edited, outcome: 'changed' }]);
  expect(second.via.revalidate).toBeGreaterThan(16);
});

test('an app that takes only clicks on links is routed by those, and none is when that is turned off', async () => {
  const listen = `onpopstate = () => {};
    document.onclick = (event) => { event.preventDefault(); history.pushState(null, '', event.target.href); draw() }`;
  const { wrong, summary } = await crawlApp(12, { listen });
  expect(wrong).toEqual([]);
  expect(summary.via.route).toBeGreaterThan(0);
  const off = await crawlApp(6, { route: false });
  expect(off.summary.via).toEqual({ render: 6, route: 0, parse: 0, revalidate: 0 });
  expect((await off.why()).noRoute).toBe('--no-route is set');
});

test('an app that ignores the navigation is loaded in full', async () => {
  const { wrong, summary } = await crawlApp(6, { listen: 'onpopstate = () => {}' });
  expect([wrong, summary.via.route]).toEqual([[], 0]);
});

test("an app that keeps the last page's text while it loads gives no page that text", async () => {
  const { wrong } = await crawlApp(10, {
    before: `main.querySelector('h1')?.replaceChildren('Page ' + number);
      if (number === '7') await new Promise((done) => setInterval(done, 700));`,
    routes: { '/api/5': () => sleep(2600, json({ text: 'The text of number 5.' })) },
  });
  expect(wrong).toEqual([]);
});

test.each([
  ['on every page', "if (routes++) main.append('Visited: ' + routes)"],
  ['after one page only', "if (window.last === '5') main.append('You came from /p/5'); window.last = number"],
])('an app whose pages depend on the route before, %s, is found out', async (_, after) => {
  const { wrong, crawler } = await crawlApp(9, { after });
  expect([wrong, crawler.changes()]).toEqual([[], []]);
});

test('a check whose full load fails earns the router no trust', async () => {
  const refused = ['/p/1', '/p/3', '/p/5'];
  const routes = Object.fromEntries(refused.map((path) => [path, { status: 403 }]));
  const { wrong } = await crawlApp(8, { after: "if (routes++) main.append('Stray on ' + number)", routes });
  expect(wrong).toEqual(refused);
});

test('the pages that a failed check puts in doubt are drawn again, and reported once', async () => {
  const { wrong, visits, notices, crawler, why } = await crawlApp(20, {
    after: "if (++routes > 4) main.append('Stray ' + routes)",
  });
  expect([wrong, crawler.changes()]).toEqual([[], []]);
  expect(visits.map(({ outcome }) => outcome)).toEqual(Array(20).fill('new'));
  expect(notices).toEqual([expect.stringContaining('is loaded in full from now on')]);
  expect((await why()).noRoute).toContain('showed other content');
});

test('an app that leaks memory is started afresh', async () => {
  const after = "(window.leak ??= []).push(new Uint8Array(50e6).fill(1)); fetch('/stats?' + leak.length)";
  const { wrong, site, summary } = await crawlApp(14, { after, routes: { '/stats': { status: 204 } } });
  expect(wrong).toEqual([]);
  expect(summary.via.route).toBeGreaterThan(3);
  expect([site.hits('/stats?4') > 0, site.hits('/stats?7')]).toEqual([true, 0]);
});

test('what the router does not know is left to the server', async () => {
  const { crawler, wrong } = await crawlApp(9, {
    before:
      "if (number === '5' || number === '6') return main.replaceChildren('No route leads to ' + location.pathname);",
    routes: {
      '/p/5': page('Page 5', '<p>The text of number 5.</p>'),
      '/p/6': { status: 410 },
      '/api/7': { status: 404 },
      '/p/7': { status: 404 },
    },
  });
  expect(wrong).toEqual(['/p/6', '/p/7']);
  expect(crawler.pages()).toMatchObject({ '/p/6': { state: 'gone' }, '/p/7': { state: 'gone' } });
});

test('data that an earlier route loaded counts among the inputs of a later one', async () => {
  let [stock, price] = [true, 'nineteen'];
  const { crawler, visits } = await crawlApp(9, {
    after: `if (number === '5' || number === '7') window.stock ??= await (await fetch('/stock')).json();
      if (number === '7') main.append(window.stock.left ? 'In stock' : 'Sold out');
      if (number === '4') window.offer = data;
      if (number === '6') main.append('Costs ' + (window.offer ?? await (await fetch('/api/4')).json()).price);`,
    routes: { '/stock': () => json({ left: stock }), '/api/4': () => json({ text: 'The text of number 4.', price }) },
  });
  expect(visits.slice(4, 8).map(({ via }) => via)).toEqual(Array(4).fill('route'));
  [stock, price] = [false, 'ninety'];
  await crawler.refresh();
  expect(crawler.changes().sort()).toEqual(['changed /p/6', 'changed /p/7']);
});

test.each([
  ['a field that it lacks', 'Object.assign((window.state ??= {}), data).note && main.append(state.note)'],
  ['a title that it does not set', "if (number !== '6') document.title = 'Title ' + number"],
])("a page is not stored with the last one's value for %s", async (_, after) => {
  const data = (number) =>
    json({
      text: `The text of number ${number}.`,
      note: number === 6 ? undefined : ['In stock', 'Sold out'][number % 2],
    });
  const routes = Object.fromEntries(numbers(8).map((number) => [`/api/${number}`, data(number)]));
  const { crawler } = await crawlApp(8, { after, routes });
  expect(crawler.pages()['/p/6']).toMatchObject({ title: 'Page 6', text: textOf(6) });
});

test("a revisit asks for a routed page's own URL, and for the data behind its links", async () => {
  const after = `if (number === '3') window.series = data;
    if (number === '7') main.insertAdjacentHTML('beforeend', '<p>Part of <a href="/p/3">' + (window.series ?? await (await fetch('/api/3')).json()).name + '</a></p>')`;
  const named = (name) => json({ text: 'The text of number 3.', name });
  const { crawler, site, visits } = await crawlApp(9, { after, routes: { '/api/3': named('The text') } });
  expect(visits.slice(4, 8).map(({ via }) => via)).toEqual(Array(4).fill('route'));
  const shell = site.routes['*']({ url: '/' });
  Object.assign(site.routes, {
    '/api/3': named('Renamed'),
    '/p/4': { status: 410 },
    '/p/5': { status: 301, headers: { location: '/p/0' } },
    '/p/6': { body: shell, headers: { 'x-robots-tag': 'noindex' } },
  });
  const { visits: later } = await crawler.refresh();
  expect(crawler.changes().sort()).toEqual(['changed /p/7', 'removed /p/4', 'removed /p/5']);
  expect(later.find(({ path }) => path === '/p/6').via).toBe('render');
});

test('a heading that repeats the link which led to it needs no check', async () => {
  const after =
    "main.insertAdjacentHTML('beforeend', '<p><a href=\"/p/' + (+number + 1) + '\">Page ' + (+number + 1) + '</a></p>')";
  const { visits } = await crawlApp(9, { after, maxDepth: 0 });
  expect(visits.slice(4, 8).map(({ via }) => via)).toEqual(Array(4).fill('route'));
});

test('a page that only routes have seen for a month is rendered', async () => {
  const draw =
    "function draw() { main.innerHTML = '<h1>' + location.pathname + '</h1><p>Text of ' + location.pathname + '</p>' } draw(); onpopstate = draw";
  const crawler = crawlerOf(await serve({ '/robots.txt': { status: 404 }, '*': app(draw) }), { tabs: 1 });
  await crawler.crawl({ seeds: ['/a', '/b', '/c'], revalidate: false });
  crawler.clock.advance(20 * 86_400_000);
  expect((await crawler.refresh()).summary.via.route).toBe(2);
  crawler.clock.advance(20 * 86_400_000);
  expect((await crawler.refresh()).summary.via.route).toBeLessThan(2);
});
