import { expect, test } from 'vitest';
import { readWhy } from '../../src/queries/queries.js';
import { crawlerOf } from '../support/crawler.js';
import { json, page, serve } from '../support/serve.js';

// test/engine/differential.test.ts holds parsed pages to their renders. This is about what goes on around a parse.

const pathsUpTo = (count) => Array.from({ length: count }, (_, index) => `/docs/${index + 1}`);
const PATHS = pathsUpTo(10);
const article = (path, more = '', head = '') =>
  page(`Page ${path}`, `<p>All that there is to say about ${path}.</p>${more}`, { head });
const script = (body) => ({ type: 'text/javascript', body });
const byWay = ({ visits }, via) => visits.filter((visit) => visit.via === via).map(({ path }) => path);

async function crawled(paths, routes, options = {}) {
  const site = await serve({ '/robots.txt': { status: 404 }, '/sitemap.xml': { status: 404 }, ...routes });
  const crawler = crawlerOf(site, { tabs: 1 });
  return { site, crawler, run: await crawler.crawl({ seeds: paths, strategy: 'bfs', ...options }) };
}

test('a page without scripts is parsed unless it has a new kind of element, and is asked for once', async () => {
  const style =
    '<style>.gone { display: none } li:nth-child(3) { display: none } .old { text-decoration: line-through }</style>';
  const more = {
    '/docs/2': '<p class="gone">Hidden</p><ul><li>One<li>Two</ul><p>Now <span class="old">twenty</span> ten</p>',
    '/docs/3':
      '<p class="gone post-3">Unseen</p><ul><li>Red<li>Green</ul><p>Now <span class="old">thirty</span> five</p>',
    '/docs/4': '<ul><li>First<li>Second<li>Third</ul>',
  };
  const routes = { '/docs/6': { status: 404 }, '*': ({ url }) => article(url, more[url], style) };
  const { site, crawler, run } = await crawled(PATHS, routes);
  expect(byWay(run, 'parse')).toEqual(['/docs/3', ...PATHS.slice(4)]);
  expect(['/docs/3', '/docs/6'].map(site.hits)).toEqual([1, 1]);
  const pages = crawler.pages();
  expect(pages['/docs/3'].markdown).toContain('/docs/3.\n\n- Red\n- Green\n\nNow ~~thirty~~ five');
  expect(pages['/docs/4'].markdown).not.toContain('Third');
  expect(pages['/docs/6'].state).toBe('gone');
  expect((await readWhy(crawler.storage, `${site.url}/docs/3`)).noParse).toBeNull();
});

test('a parse finds the pages of link tags and menus, as a render does', async () => {
  const menu = (url) =>
    `<select onchange="location = this.value"><option value="">Go<option value="${url.at(-1)}-menu">More</select>`;
  const { crawler, run, site } = await crawled(
    PATHS,
    { '*': ({ url }) => article(url, menu(url), `<link rel="next" href="${url}-next">`) },
    { scope: 'page' },
  );
  expect(byWay(run, 'parse')).toContain('/docs/7');
  expect(crawler.pages()['/docs/7'].links).toEqual(
    expect.arrayContaining([`${site.url}/docs/7-menu`, `${site.url}/docs/7-next`]),
  );
});

test('a new footer needs one render, and a template outlasts its pass only while its styles do', async () => {
  let [footer, css] = ['', ''];
  const { crawler } = await crawled(PATHS, {
    '/site.css': () => ({ type: 'text/css', body: css }),
    '*': ({ url }) =>
      article(url, '<p class="extra">Delivery is free this month.</p>', '<link rel="stylesheet" href="/site.css">') +
      footer,
  });
  footer = '<footer><a href="/docs/1">Imprint</a></footer>';
  expect((await crawler.refresh()).summary).toMatchObject({ same: 10, via: { render: 1, parse: 9 } });
  footer = '<footer><a href="/docs/1">Legal notice</a></footer>';
  expect((await crawler.refresh({ browser: process.execPath })).summary).toMatchObject({
    same: 10,
    via: { parse: 10 },
  });
  css = '.extra { display: none }';
  expect((await crawler.refresh({ browser: null })).summary.changed).toBe(10);
});

test('a spot check that fails has the parsed pages read again, and why says so', async () => {
  // Nothing in a page's markup or address foretells what this script does.
  const routes = {
    '/app.js': script(
      "const main = document.querySelector('main'); if (main.firstChild.firstChild.length > 12) main.append('Read on!')",
    ),
    '*': ({ url }) => article(url, '', '<script defer src="/app.js"></script>'),
  };
  const { site, crawler, run } = await crawled(pathsUpTo(20), routes);
  expect(run.notices.join()).toContain('are rendered from now on');
  const withLine = Object.entries(crawler.pages()).flatMap(([path, { text }]) =>
    text.includes('Read on!') ? path : [],
  );
  expect(withLine.sort()).toEqual(pathsUpTo(20).slice(9));
  expect(crawler.changes()).toEqual([]);
  expect((await readWhy(crawler.storage, `${site.url}/docs/2`)).noParse).toContain(
    'although its template vouched for it',
  );
});

test("an edit to a page's inline data, or to shared data for it alone, is rendered although its text is the same", async () => {
  const states = Object.fromEntries(PATHS.map((path) => [path, { stock: 50, floor: 2, until: '2999-01-01' }]));
  const notices = {};
  const { crawler, run } = await crawled(PATHS, {
    '/app.js': script(`const main = document.querySelector('main');
      if (state.stock < 3 || state.until < '2500') main.append('Nearly gone');
      fetch('/notice').then((r) => r.json()).then(({ text }) => text && main.append(text))`),
    '/notice': ({ headers }) => json({ text: notices[new URL(headers.referer).pathname] }),
    '*': ({ url }) =>
      `${article(url)}<script>state = ${JSON.stringify(states[url])}</script><script src="/app.js"></script>`,
  });
  expect(byWay(run, 'parse')).toEqual(expect.arrayContaining(['/docs/7', '/docs/8', '/docs/9']));
  Object.assign(states['/docs/7'], { stock: 2, floor: 50 });
  states['/docs/8'].until = '2400-01-01';
  notices['/docs/9'] = 'Closed on Monday';
  await crawler.refresh();
  expect(crawler.changes().sort()).toEqual(['changed /docs/7', 'changed /docs/8', 'changed /docs/9']);
});

test('a page that asks for data of its own is never parsed, even while that data is empty', async () => {
  const { site, crawler, run } = await crawled(PATHS, {
    '/app.js': script("fetch('/notes' + location.pathname).then((r) => r.json())"),
    '*': ({ url }) => (url.startsWith('/notes') ? json([]) : article(url, '', '<script src="/app.js"></script>')),
  });
  expect(byWay(run, 'parse')).toEqual([]);
  expect((await readWhy(crawler.storage, `${site.url}/docs/1`)).noParse).toBe(
    `it loads ${site.url}/notes/docs/1 for itself`,
  );
});

test('an edit that a few pages have confirmed needs no render on the rest, but one that flickers does', async () => {
  let sentence = () => '';
  const { crawler } = await crawled(pathsUpTo(12), { '*': (request) => article(request.url, sentence(request)) });
  sentence = () => '<p>All orders ship on Monday.</p>';
  expect((await crawler.refresh()).summary).toMatchObject({ changed: 12, via: { render: 5, parse: 7 } });
  expect(crawler.pages()['/docs/12'].text).toContain('All orders ship on Monday.');

  // Only a plain request gets the new wording, so no render confirms it.
  sentence = ({ headers }) => `<p>All orders ship on ${headers['sec-fetch-dest'] ? 'Monday' : 'Friday'}.</p>`;
  expect((await crawler.refresh()).summary).toMatchObject({ changed: 0, via: { render: 12 } });
});

test('--no-parse leaves every page to the browser', async () => {
  const { site, crawler, run } = await crawled(PATHS, { '*': ({ url }) => article(url) }, { parse: false });
  expect(run.summary.via.render).toBe(10);
  expect((await readWhy(crawler.storage, `${site.url}/docs/3`)).noParse).toBe('--no-parse is set');
});

test('a site that sends a plain request other pages than a browser is never parsed', async () => {
  const { crawler, run } = await crawled(PATHS, {
    '*': ({ url, headers }) => article(url, `<p>${headers['sec-fetch-dest'] ? 'In stock.' : 'Ask us.'}</p>`),
  });
  expect(byWay(run, 'parse')).toEqual([]);
  expect(crawler.pages()['/docs/4'].text).toContain('In stock.');
});

test('a check that fails in a later pass hides no edit on the pages that it puts in doubt', async () => {
  const news = {};
  const { site, crawler, run } = await crawled(PATHS, {
    '/app.js': script(
      "const main = document.querySelector('main'); if (main.lastChild.firstChild.length > 40) main.append('Read on!')",
    ),
    '*': ({ url }) => article(url, `<p>${news[url] ?? 'No news.'}</p>`, '<script defer src="/app.js"></script>'),
  });
  expect(byWay(run, 'parse')).toContain('/docs/6');
  news['/docs/1'] = 'There is so much news that it takes a long line to tell.';
  news['/docs/6'] = 'Good news.';
  await crawler.refresh();
  expect((await readWhy(crawler.storage, `${site.url}/docs/6`)).noParse).toContain('vouched for it');
  expect(crawler.changes().sort()).toEqual(['changed /docs/1', 'changed /docs/6']);
});

test('a template that cannot tell a page with added content from the others is not trusted', async () => {
  const adds =
    "<script>if (/[19]$/.test(location.pathname)) document.querySelector('main').append('Read on!')</script>";
  const { crawler, run } = await crawled(PATHS, { '*': ({ url }) => article(url) + adds });
  expect(byWay(run, 'parse')).toEqual([]);
  expect(crawler.pages()['/docs/9'].text).toContain('Read on!');
});
