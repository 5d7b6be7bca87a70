import { expect, test } from 'vitest';
import { STRATEGY_NAMES } from '../../src/model/choices.js';
import { readWhy } from '../../src/queries/queries.js';
import { crawlerOf } from '../support/crawler.js';
import { graph, page, redirect, robots, serve } from '../support/serve.js';

const TREE = { a: ['f', 'e', 'b', 'c', 'd'], f: ['g'], e: ['h'], h: ['i'], b: [], c: [], d: [], g: [], i: [] };
const WEB = { p1: ['p2', 'p3'], p2: ['p4', 'p5'], p3: ['p5', 'p6', 'p1'], p4: [], p5: ['p8'], p6: [], p8: [] };
const names = ({ visits }) => visits.map((visit) => visit.path.slice(1)).join(' ');
const link = (target, text) => `<a href="${target}">${text}</a> `;

test.each([
  ['dfs', 'a f g e h i b c d'],
  ['bfs', 'a f e b c d g h i'],
])('%s crawls in its exact order', async (strategy, order) => {
  const crawler = crawlerOf(await serve(graph(TREE)));
  expect(names(await crawler.crawl({ seeds: ['/a'], strategy, concurrency: 1 }))).toBe(order);
});

test('a temporary score survives a restart', async () => {
  const crawler = crawlerOf(await serve(graph(WEB)));
  const first = await crawler.crawl({ seeds: ['/p1', '/p2', '/p3'], recomputeEvery: 3, concurrency: 1, maxPages: 4 });
  expect(names(first)).toBe('p1 p2 p3 p5');
  expect(names(await crawler.crawl({ seeds: [], maxPages: null }))).toBe('p8 p4 p6');
});

test('one crawl goes on under each strategy in turn, and visits no page twice', async () => {
  const site = await serve(graph(TREE));
  const crawler = crawlerOf(site);
  const parts = [names(await crawler.crawl({ seeds: ['/a'], concurrency: 1, maxPages: 2 }))];
  for (const [index, strategy] of STRATEGY_NAMES.entries())
    parts.push(names(await crawler.crawl({ seeds: [], strategy, topic: 'd', maxPages: 3 + index })));
  expect(parts).toEqual(['a f', 'e', 'h', 'g', 'b', 'c', 'd']);
  expect(site.documents()).toHaveLength(8);
});

test.each(STRATEGY_NAMES)('under %s, a host that must wait holds up no other', async (strategy) => {
  const slow = await serve({ ...graph(TREE), '/robots.txt': robots('User-agent: *\nCrawl-delay: 3600') });
  const quick = await serve(graph({ x: ['y'], y: [] }));
  const seeds = [`${slow.url}/a`, '/x'];
  const crawler = crawlerOf(quick);
  await crawler.crawl({ seeds, strategy, topic: 'f', concurrency: 1, maxPages: 3 });
  expect(crawler.stored()).toEqual(['/x', '/y', `${slow.url}/a`]);
});

test("a user's own strategy orders the crawl, and may leave pages queued", async () => {
  const site = await serve(graph(TREE));
  const crawler = crawlerOf(site);
  const heard = [];
  const strategy = ({ urlOf, textOf }) => {
    const waiting = [];
    return {
      seeded: (id) => waiting.push(id),
      swept: (id) => waiting.push(id),
      visited(id, links) {
        heard.push([textOf(id), ...links.map(({ text }) => text)]);
        waiting.push(...links.map((each) => each.page).filter((each) => !urlOf(each).endsWith('/f')));
      },
      next: () => waiting.sort((x, y) => urlOf(x).localeCompare(urlOf(y))).shift(),
    };
  };
  expect(names(await crawler.crawl({ seeds: ['/a'], strategy, concurrency: 1 }))).toBe('a b c d e h i');
  expect(heard[4]).toEqual(['e\ne\nAll about e.', '/h']);
  expect(await readWhy(crawler.storage, `${site.url}/f`)).toMatchObject({
    state: 'queued',
    strategy: 'own',
    score: null,
  });
});

test("an error in a user's strategy ends the run with that error", async () => {
  const crawler = crawlerOf(await serve(graph(TREE)));
  const idle = () => {};
  const broken = () => ({ seeded: idle, swept: idle, visited: idle, next: () => JSON.parse('{') });
  await expect(crawler.crawl({ seeds: ['/a'], strategy: broken })).rejects.toThrow(SyntaxError);
  await expect(crawler.crawl({ strategy: () => ({ seeded: idle }) })).rejects.toThrow('this one has no swept');
});

const SHOP = {
  '/': page('Shop', link('/1', '汽车') + link('/2', 'Archive') + link('/3', '绿茶')),
  '/1': page('汽车', `<p>发动机和轮胎。</p>${link('/1a', '更多')}`),
  '/1a': page('轮胎', `<p>换轮胎。</p>${link('/1b', '更多')}`),
  '/1b': page('机油', `<p>换机油。</p>${link('/1c', '更多')}`),
  '/1c': page('刹车', '<p>修刹车。</p>'),
  '/2': page('Archive', `<p>Old things.</p>${link('/2a', 'More')}`),
  '/2a': page('红茶', '<p>红茶是发酵的茶。</p>'),
  '/3': page('绿茶', `<p>冲泡绿茶的水温不要太高。</p>${link('/3a', '下一页')}`),
  '/3a': page('茶具', '<p>泡茶用的茶壶。</p>'),
};

test('a topic in Chinese goes first, also after a restart', async () => {
  const crawler = crawlerOf(await serve(SHOP));
  await crawler.crawl({ strategy: 'bfs', concurrency: 1, maxPages: 1 });
  expect(names(await crawler.crawl({ topic: '茶', maxPages: 2 }))).toBe('3');
  expect(names(await crawler.crawl({ maxPages: 3 }))).toBe('3a');
});

test('a floor drops off-topic pages but goes through a few, and lowering it takes them in', async () => {
  const site = await serve(SHOP);
  const crawler = crawlerOf(site);
  await crawler.crawl({ topic: '茶', minRelevance: 0.3, concurrency: 1 });
  expect(crawler.stored()).toEqual(['/', '/2a', '/3', '/3a']);
  expect(crawler.pages()['/1b'].reason).toMatch(/below the floor of 0.3/);
  expect([crawler.pages()['/1c'].reason, site.hits('/1c')]).toEqual(['behind too many off-topic pages', 0]);
  expect((await crawler.crawl()).visits).toEqual([]);
  await crawler.crawl({ minRelevance: null });
  expect(crawler.stored()).toHaveLength(9);
});

test('an example on another site gives the topic, is read once, and does not widen the crawl', async () => {
  const other = await serve({ '/': page('绿茶', `<p>绿茶的冲泡。</p>${link('/more', '更多')}`) });
  const crawler = crawlerOf(await serve(SHOP));
  expect(names(await crawler.crawl({ topicExample: other.url, concurrency: 1, maxPages: 2 }))).toBe(' 3');
  await crawler.crawl({ maxPages: 3 });
  expect([crawler.stored(), other.documents().length]).toEqual([['/', '/3', '/3a'], 1]);
  await expect(crawler.crawl({ topicExample: `${other.url}/none` })).rejects.toThrow(/example .*none \(HTTP 404\)/);
  expect((await crawler.refresh()).summary.same).toBe(3);

  other.routes['/busy'] = { status: 429, headers: { 'retry-after': '600' } };
  await expect(crawler.crawl({ topicExample: `${other.url}/busy` })).rejects.toThrow('HTTP 429');
  other.requests.length = 0;
  await expect(crawler.crawl({ topicExample: `${other.url}/busy` })).rejects.toThrow('asked for a pause');
  expect(other.requests).toEqual([]);
});

test('why does not take an old link for the redirect that its page has since become', async () => {
  const site = await serve(graph({ x: ['y'], y: [], z: [] }));
  const crawler = crawlerOf(site);
  await crawler.crawl({ seeds: ['/x'] });
  site.routes['/x'] = redirect('/z');
  await crawler.refresh();
  const lastStep = async (path) => (await readWhy(crawler.storage, site.url + path)).found.at(-1).how;
  expect([await lastStep('/y'), await lastStep('/z')]).toEqual(['link', 'redirect']);
});
