import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LinkGraph } from '../../src/order/link-graph.js';
import { pagerank } from '../../src/order/pagerank.js';
import { PartialRanks } from '../../src/order/partial-ranks.js';
import { rankRun, runToEnd } from '../../src/order/rank-run.js';
import { anyGraph, anyPage, contextOf, crawlOrder, tell } from '../support/order.js';

const PLAIN = { tolerance: 1e-10, guessesLinksBack: false };
const linksIn = (graph, page) => graph[page].filter((target) => target !== page);

test('a temporary score overtakes the ranked queue', () => {
  const graph = { 1: [2, 3], 2: [4, 5], 3: [5, 6, 1], 5: [8] };
  const create = () => pagerank(contextOf(), { recomputeEvery: 3 });
  expect(crawlOrder(create(), [1, 2, 3], { ...graph, 5: [] })).toEqual([1, 2, 3, 5, 4, 6]);
  expect(crawlOrder(create(), [1, 2, 3], graph)).toEqual([1, 2, 3, 5, 8, 4, 6]);
});

test('the ranks solve the PageRank equation, also after revisits have changed links', () => {
  fc.assert(
    fc.property(anyGraph, anyGraph, fc.uniqueArray(anyPage, { minLength: 1 }), (earlier, links, visited) => {
      const graph = new LinkGraph();
      for (const each of [earlier, links]) for (const page of visited) graph.setLinks(page, linksIn(each, page));
      const { ranks } = runToEnd(rankRun(graph, graph.now(), PLAIN));
      const linksOf = (page) =>
        visited.includes(page) && linksIn(links, page).length > 0 ? linksIn(links, page) : [...graph.pages];
      for (const page of graph.pages) {
        const sources = [...graph.pages].filter((from) => linksOf(from).includes(page));
        const inflow = sources.reduce((sum, from) => sum + ranks[from] / linksOf(from).length, 0);
        expect(ranks[page]).toBeCloseTo(0.15 + 0.85 * inflow, 6);
      }
    }),
  );
});

test('a run that is spread over many visits ends with the same scores as one made at once', () => {
  fc.assert(
    fc.property(anyGraph, (graph) => {
      const [sliced, whole] = [1, Infinity].map((workPerSlice) => {
        const ranks = new PartialRanks();
        let slices = 0;
        for (let page = 1; page <= 25; page++) {
          ranks.visited(page, linksIn(graph, page));
          if (page === 2 || page === 24) ranks.want({ ...PLAIN, guessesLinksBack: true });
          if (!ranks.advance(workPerSlice) && page >= 24) slices++;
        }
        while (workPerSlice === 1 && slices > 0 && !ranks.advance(workPerSlice));
        return { slices, scores: [...ranks.graph.pages].map((page) => ranks.scoreOf(page)) };
      });
      expect(sliced.slices).toBeGreaterThan(0);
      expect(sliced.scores).toEqual(whole.scores);
    }),
  );
});

test('by default, of two pages of equal rank, the one whose sibling led to more new pages goes first', () => {
  const afterBothSections = (tuning) => {
    const strategy = pagerank(contextOf(), tuning);
    strategy.seeded(1);
    const visits = [
      [1, [2, 3]],
      [2, [20, 21]],
      [3, [30, 31]],
      [20, []],
      [30, [40, 41, 42, 43, 44, 45, 46, 47]],
    ];
    for (const [page, links] of visits) tell(strategy, page, links);
    return crawlOrder(strategy, [], {}).filter((page) => page === 21 || page === 31);
  };
  expect(afterBothSections({ recomputeEvery: 5 })).toEqual([21, 31]);
  expect(afterBothSections({})).toEqual([31, 21]);
});

/** The order of two queued pages after some visits, by default and under plain PageRank. */
function ordersOf(pair, visits, urls = {}) {
  const context = contextOf({ urlOf: (page) => `https://site.test/${urls[page] ?? page}` });
  const [guessing, plain] = [{}, { recomputeEvery: 5 }].map((tuning) => {
    const strategy = pagerank(context, tuning);
    strategy.seeded(1);
    for (const [page, links] of visits) tell(strategy, page, links);
    return crawlOrder(strategy, [], {}).filter((page) => pair.includes(page));
  });
  return { guessing, plain };
}

test('a link from the previous page of a manual counts for less than another link', () => {
  const contents = Array.from({ length: 20 }, (_, index) => 2 + index);
  const menu = Array.from({ length: 10 }, (_, index) => 50 + index);
  const visits = [
    [1, contents],
    [2, [...menu, 3, 9, 1]],
  ];
  expect(ordersOf([3, 9], visits)).toEqual({ guessing: [9, 3], plain: [3, 9] });
});

test('a page that heads a run of new links goes before its equal', () => {
  const visits = [
    [1, [2, 3, 4, 5, 6]],
    [2, [4, 6, 20, 21, 22]],
  ];
  expect(ordersOf([4, 6], visits)).toEqual({ guessing: [6, 4], plain: [4, 6] });
});

test("a folder's front page goes before its equal", () => {
  const visits = [
    [1, [2, 3, 4, 5, 6, 7, 8, 9]],
    [2, []],
    [3, []],
    [4, []],
    [5, []],
  ];
  const urls = { 6: 'docs/a', 7: 'docs/b', 8: 'docs/c', 9: 'docs/index.html' };
  expect(ordersOf([6, 9], visits, urls)).toEqual({ guessing: [9, 6], plain: [6, 9] });
});

test("a score's parts add up to it", () => {
  const strategy = pagerank(contextOf());
  crawlOrder(strategy, [1], { 1: [2, 3, 4], 2: [1, 4, 5], 3: [4] }, { limit: 2 });
  for (const [page, linkedFrom] of [
    [1, [2]],
    [4, [1, 2]],
  ]) {
    const { value, parts } = strategy.explain(page, linkedFrom);
    expect(parts.reduce((sum, part) => sum + part.value, 0)).toBeCloseTo(value, 3);
  }
});
