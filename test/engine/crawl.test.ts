import { expect, test } from 'vitest';
import { crawl, readPage, readPages } from '../../src/index.js';
import { crawlerOf } from '../support/crawler.js';
import { app, graph, links, page, redirect, serve } from '../support/serve.js';

test('a page is stored with its content region, its links and its place in the crawl', async () => {
  const site = await serve({
    '/': page(
      'Home',
      '<p>See the <a href="/guide?b=2&a=1&utm_source=x#intro">guide</a>.</p><div class="ad">Buy now</div>',
      { nav: ['/', 'https://elsewhere.test/', 'mailto:a@b.test'] },
    ),
    '/guide': page('Guide'),
  });
  const crawler = crawlerOf(site);
  const { summary } = await crawler.crawl();
  expect(await readPage(site.url, crawler)).toMatchObject({
    state: 'ok',
    httpStatus: 200,
    title: 'Home',
    markdown: `# Home\n\nSee the [guide](${site.url}/guide?b=2&a=1&utm_source=x#intro).`,
    text: 'Home\nSee the guide.',
    links: [`${site.url}/`, 'https://elsewhere.test/', `${site.url}/guide?a=1&b=2`],
    depth: 0,
    order: 1,
    version: 1,
  });
  expect(summary).toMatchObject({ visited: 2, new: 2, pages: { ok: 2, skipped: 1 }, skipped: { 'out-of-scope': 1 } });
  expect(site.hits('/guide?b=2&a=1&utm_source=x')).toBe(1);
  expect(site.requests.filter(({ headers }) => !headers['user-agent'].includes('freshet/'))).toEqual([]);
  const titles = [];
  for await (const { title } of readPages(crawler)) titles.push(title);
  expect(titles).toEqual(['Home', 'Guide']);
});

test('hash routes are pages, anchors are not, and an app\'s "not found" is gone', async () => {
  const menu = links('#/about', '#/list?page=2', '#!/old', '#top', '#/missing');
  const site = await serve({
    '/': app(
      `main.innerHTML = location.hash === '#/missing' ? '<h1>Not found</h1>' : '<nav>${menu}</nav><h1>Route ' + location.hash + '</h1><p>Text</p>'`,
    ),
  });
  const crawler = crawlerOf(site);
  await crawler.crawl({ concurrency: 1 });
  expect(crawler.stored()).toEqual(['/', '/#!/old', '/#/about', '/#/list?page=2']);
  expect(crawler.pages()).toMatchObject({
    '/#/about': { text: 'Route #/about\nText' },
    '/#/missing': { state: 'gone' },
  });
});

test('a crawl follows its strategy, and keeps its scores when it resumes', async () => {
  const site = await serve(
    graph({ p1: ['p2', 'p3'], p2: ['p4', 'p5'], p3: ['p5', 'p6', 'p1'], p4: [], p5: ['p8'], p6: [], p8: [] }),
  );
  const crawler = crawlerOf(site);
  await crawler.crawl({ seeds: ['/p1', '/p2', '/p3'], concurrency: 1, recomputeEvery: 3, maxPages: 3 });
  await crawler.crawl({ seeds: [], maxPages: null });
  const { summary } = await crawler.crawl({ seeds: ['/p1'] });
  expect(site.documents().map(({ url }) => url)).toEqual(['/p1', '/p2', '/p3', '/p5', '/p8', '/p4', '/p6']);
  expect(summary.visited).toBe(0);
});

test('the page limit counts stored pages, and is never passed', async () => {
  const names = Array.from({ length: 12 }, (_, index) => `n${index}`);
  const site = await serve(
    graph({ '': ['gone1', 'gone2', ...names], ...Object.fromEntries(names.map((name) => [name, []])) }),
  );
  const { summary } = await crawlerOf(site).crawl({ maxPages: 4, concurrency: 4 });
  expect(summary.pages).toMatchObject({ ok: 4, gone: 2, queued: 9 });
});

test('a wider depth or pattern takes in what was skipped', async () => {
  const site = await serve(graph({ '': ['a', 'old'], a: ['b'], b: [], old: [] }));
  const crawler = crawlerOf(site);
  await crawler.crawl({ maxDepth: 1, exclude: '/old' });
  expect(crawler.pages()).toMatchObject({
    '/b': { state: 'skipped', reason: 'past the depth limit' },
    '/old': { reason: 'excluded by a pattern' },
  });
  await crawler.crawl({ maxDepth: 2, exclude: null });
  expect(crawler.stored()).toEqual(['/', '/a', '/b', '/old']);
});

test('a shorter path to a page brings what lies behind it within the depth limit', async () => {
  const site = await serve(graph({ '': ['a'], a: ['b'], b: ['c'], c: [], near: ['b'] }));
  const crawler = crawlerOf(site);
  await crawler.crawl({ maxDepth: 2 });
  await crawler.crawl({ seeds: ['/near'] });
  expect(crawler.pages()['/c']).toMatchObject({ state: 'ok', depth: 2 });
});

test('redirects of every kind are recorded, and their target is stored once', async () => {
  const outside = await serve({ '/': page('Outside') });
  const site = await serve({
    '/': page('Home', undefined, { nav: ['/http', '/meta', '/script', '/router', '/away', '/loop', '/cookie'] }),
    '/http': redirect('/target', 301),
    '/meta': '<meta http-equiv="refresh" content="1; url=/target"><p>Moved.</p>',
    '/script': '<p>Moved.</p><script>location.replace("/target")</script>',
    '/router': app("history.replaceState(null, '', '/routed'); main.innerHTML = '<p>Routed</p>'"),
    '/away': redirect(outside.url),
    '/loop': redirect('/loop'),
    '/cookie': ({ headers }) =>
      headers.cookie ? page('Cookie') : { status: 302, headers: { location: '/cookie', 'set-cookie': 'a=1' } },
    '/target': page('Target'),
  });
  const crawler = crawlerOf(site);
  await crawler.crawl();
  const toTarget = { state: 'redirected', redirectTo: `${site.url}/target` };
  expect(crawler.pages()).toMatchObject({
    '/http': toTarget,
    '/meta': toTarget,
    '/script': toTarget,
    '/router': { redirectTo: `${site.url}/routed` },
    '/away': { redirectTo: `${outside.url}/` },
    '/loop': { state: 'failed', reason: expect.stringContaining('redirect loop') },
    '/target': { version: 1, depth: 1 },
  });
  expect(crawler.stored()).toEqual(['/', '/cookie', '/routed', '/target']);
  expect(outside.requests).toEqual([]);
});

test("a seed's redirect brings its target's host into scope", async () => {
  const target = await serve(graph({ '': ['a'], a: [] }));
  const site = await serve({ '/': redirect(target.url) });
  const crawler = crawlerOf(site);
  await crawler.crawl();
  expect(crawler.stored()).toEqual([`${target.url}/`, `${target.url}/a`]);
});

test('other spellings of a page are duplicates, and a parameter that makes no difference is learned', async () => {
  const anchors = ['a', 'b', 'c', 'd', 'e', 'f'].map((id) => `/?id=${id}`);
  const home = page('Home', '<p><a href="#top">Top</a></p>', {
    nav: ['/index.html', ...anchors, '/list?page=1', '/list', '/list?page=2'],
  });
  const site = await serve({ '/': home, '/index.html': home, '/list': page('List'), '/list?page=2': page('Second') });
  const crawler = crawlerOf(site);
  await crawler.crawl({ concurrency: 1, strategy: 'bfs' });
  expect(crawler.stored()).toEqual(['/', '/list', '/list?page=2']);
  expect(crawler.pages()['/?id=f']).toMatchObject({ state: 'skipped', reason: `duplicate of ${site.url}/` });
  expect(anchors.map(site.hits)).toEqual([1, 1, 1, 0, 0, 0]);
});

test('a learned parameter that turns out to matter is unlearned, though its spot check needs a second try', async () => {
  const tabs = Array.from({ length: 12 }, (_, index) => `/?tab=t${index}`);
  const home = page('Home', undefined, { nav: tabs });
  const site = await serve({
    '/': ({ url }) => (/t([3-9]|1\d)/.test(url) ? page(url) : home),
    '/?tab=t10': ({ url }) => (site.hits(url) === 1 ? { status: 500 } : page(url)),
  });
  const crawler = crawlerOf(site);
  await crawler.crawl({ concurrency: 1, strategy: 'bfs' });
  expect(crawler.stored()).toEqual(['/', ...tabs.slice(3)].sort());
});

test('the hook gets the Playwright page, and its work is stored', async () => {
  const site = await serve({
    '/': page('Home', '<button onclick="this.outerHTML = \'<p>Opened</p>\'">Open</button>', { nav: ['/bad'] }),
    '/bad': page('Bad'),
  });
  const crawler = crawlerOf(site);
  await crawler.crawl({
    onPage: (tab) => (tab.url().endsWith('/bad') ? Promise.reject(new Error('my mistake')) : tab.click('button')),
  });
  expect(crawler.pages()).toMatchObject({
    '/': { text: 'Home\nOpened' },
    '/bad': { state: 'failed', reason: 'the onPage hook failed: my mistake' },
  });
});

test('an abort ends a crawl in mid-visit, and leaves that page queued', async () => {
  const controller = new AbortController();
  const listeners = process.listenerCount('SIGINT');
  let listenersDuring = -1;
  const site = await serve({
    '/': page('Home', undefined, { nav: ['/slow'] }),
    '/slow': () => {
      listenersDuring = process.listenerCount('SIGINT');
      controller.abort();
    },
  });
  const { summary } = await crawlerOf(site).crawl({ signal: controller.signal });
  expect(summary).toMatchObject({ interrupted: true, error: 0, pages: { ok: 1, queued: 1 } });
  expect(listenersDuring).toBe(listeners);
});

test.each([{ code: 'ENOENT', syscall: 'open' }, { code: 'SQLITE_BUSY' }])(
  'an error in a listener, %j, stops the run and frees the storage',
  async (fields) => {
    const site = await serve(graph({ '': ['a'], a: [] }));
    const crawler = crawlerOf(site);
    const mistake = Object.assign(new Error('my mistake'), fields);
    const onEvent = (event) => {
      if (event.type === 'visit') throw mistake;
    };
    await expect(crawler.crawl({ onEvent })).rejects.toBe(mistake);
    expect((await crawler.crawl()).outcomes).toEqual({ '/a': 'new' });
  },
);

test('a misspelt option is refused', async () => {
  await expect(crawl({ seeds: ['site.test'], maxpages: 1 })).rejects.toMatchObject({
    kind: 'usage',
    message: expect.stringContaining('"maxpages" is not a setting'),
  });
});
