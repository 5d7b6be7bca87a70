import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Column } from '../../src/order/column.js';
import { LinkGraph } from '../../src/order/link-graph.js';
import { RankedQueue } from '../../src/order/ranked-queue.js';
import { STRATEGIES } from '../../src/order/strategies.js';

const oneHost = { hostOf: () => 1 };

function crawlOrder(strategy, seeds, linksOf, isReady = () => true) {
  for (const seed of seeds) strategy.seeded(seed);
  const order = [];
  for (let page = strategy.next(isReady); page !== undefined; page = strategy.next(isReady)) {
    order.push(page);
    strategy.visited(
      page,
      (linksOf[page] ?? []).filter((target) => target !== page).map((target) => ({ page: target })),
    );
  }
  return order;
}

const anyPage = fc.integer({ min: 1, max: 25 });
const anyGraph = fc.array(fc.uniqueArray(anyPage, { maxLength: 5 }), { minLength: 26, maxLength: 26 });
const anySeeds = fc.uniqueArray(anyPage, { minLength: 1, maxLength: 4 });

describe.each(Object.entries(STRATEGIES))('%s', (_, create) => {
  test('hands out the seeds first, and every reachable page once', () => {
    fc.assert(
      fc.property(anyGraph, anySeeds, (graph, seeds) => {
        const reachable = new Set(seeds);
        for (const page of reachable) for (const target of graph[page]) reachable.add(target);
        const order = crawlOrder(create({ hostOf: (page) => 1 + (page % 3) }), seeds, graph);
        expect(order.slice(0, seeds.length)).toEqual(seeds);
        expect(order.toSorted()).toEqual([...reachable].sort());
      }),
    );
  });

  test('steps over a host that must wait, and loses none of its pages', () => {
    const strategy = create({ hostOf: (page) => 1 + (page % 2) });
    expect(crawlOrder(strategy, [1, 2], { 2: [3, 4] }, (host) => host === 1)).toEqual([2, 4]);
    expect(crawlOrder(strategy, [], {})).toEqual([1, 3]);
  });

  test('does not hand out a page whose visit was replayed, and does hand out one that was swept', () => {
    const strategy = create(oneHost);
    strategy.seeded(1);
    strategy.visited(1, [{ page: 2 }]);
    strategy.swept(3);
    expect(crawlOrder(strategy, [], {}).sort()).toEqual([2, 3]);
  });
});

test('bfs goes level by level, in document order', () => {
  expect(crawlOrder(STRATEGIES.bfs(oneHost), [1], { 1: [6, 5, 2, 3, 4], 6: [7], 5: [8], 8: [9] })).toEqual([
    1, 6, 5, 2, 3, 4, 7, 8, 9,
  ]);
});

test('under pagerank a temporary score overtakes the ranked queue', () => {
  const strategy = STRATEGIES.pagerank({ ...oneHost, recomputeEvery: 3 });
  expect(crawlOrder(strategy, [1, 2, 3], { 1: [2, 3], 2: [4, 5], 3: [5, 6, 1], 5: [8] })).toEqual([
    1, 2, 3, 5, 8, 4, 6,
  ]);
});

test('PageRank matches the closed form for one link', () => {
  const graph = new LinkGraph();
  const scores = new Column();
  graph.setLinks(1, [2]);
  graph.rankInto(scores);
  expect(scores.get(1)).toBeCloseTo(1 / 2.85, 5);
  expect(scores.get(2)).toBeCloseTo(1.85 / 2.85, 5);
});

test('a ranked queue gives what sorting gives, across hosts and after a rerank', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(5), fc.nat(5)), { maxLength: 60 }), fc.nat(10), (priorities, takenEarly) => {
      const queue = new RankedQueue((page) => 1 + (page % 4));
      let waiting = priorities.map((_, index) => index + 1);
      for (const page of waiting) queue.offer(page, priorities[page - 1][0]);
      const check = (round, count) => {
        const expected = waiting
          .toSorted((a, b) => priorities[b - 1][round] - priorities[a - 1][round] || a - b)
          .slice(0, count);
        expect(expected.map(() => queue.take(() => true))).toEqual(expected);
        waiting = waiting.filter((page) => !expected.includes(page));
      };
      check(0, takenEarly);
      queue.rerank((page) => priorities[page - 1][1]);
      check(1, Infinity);
    }),
  );
});
