import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Cash } from '../../src/order/cash.js';
import { RankedQueue } from '../../src/order/ranked-queue.js';
import { STRATEGIES } from '../../src/order/strategies.js';
import { anyPage, contextOf, crawlOrder, tell } from '../support/order.js';

const [A, B, C, D, E, F, G, H, I] = [1, 2, 3, 4, 5, 6, 7, 8, 9];
const TREE = { [A]: [F, E, B, C, D], [F]: [G], [E]: [H], [H]: [I] };
/** What each of the first pages holds and then the pool, as parts of all the cash. */
const partsOf = ({ held, pooled, shares }, pages) =>
  [...Array.from({ length: pages }, (_, index) => held.get(index + 1)), pooled].map((amount) => amount / shares);
const orderUnder = (name, seeds, graph, context) => crawlOrder(STRATEGIES[name](contextOf(context)), seeds, graph);

test('bfs goes level by level, and dfs chain by chain', () => {
  expect(orderUnder('bfs', [A], TREE)).toEqual([A, F, E, B, C, D, G, H, I]);
  expect(orderUnder('dfs', [A], TREE)).toEqual([A, F, G, E, H, I, B, C, D]);
});

test('dfs follows a link to a page that already waits, and starts a seed after the chain of the one before', () => {
  expect(orderUnder('dfs', [1, 9], { 1: [2, 3, 4], 2: [4], 9: [8] })).toEqual([1, 2, 4, 3, 9, 8]);
});

test('dfs sets an endless chain aside, and goes on with it later', () => {
  const chain = Object.fromEntries(Array.from({ length: 300 }, (_, index) => [10 + index, [11 + index]]));
  const order = orderUnder('dfs', [1], { ...chain, 1: [10, 2] });
  expect([order.indexOf(2), order.length]).toEqual([51, 303]);
});

test.each(['bfs', 'dfs', 'large-sites'])("under %s, a sitemap's order gives way to the links'", (name) => {
  const strategy = STRATEGIES[name](contextOf());
  for (const page of [5, 4, 3, 2]) strategy.swept(page);
  expect(crawlOrder(strategy, [1], { 1: [2, 3] })).toEqual([1, 2, 3, 5, 4]);
});

test('large-sites takes the site with the most queued pages, over all its hosts', () => {
  const context = { hostOf: (page) => page, siteOf: (page) => (page < 20 ? 'small' : 'large') };
  expect(orderUnder('large-sites', [1], { 1: [10, 11, 20, 21, 22], 10: [12, 13, 14] }, context)).toEqual([
    1, 20, 10, 11, 12, 21, 13, 22, 14,
  ]);
});

test('opic takes the richest page, and keeps all that a page has received as its importance', () => {
  const strategy = STRATEGIES.opic(contextOf());
  expect(crawlOrder(strategy, [1, 2], { 1: [3, 4, 5, 6], 2: [6, 7], 6: [5, 1] })).toEqual([1, 2, 6, 5, 7, 3, 4]);
  expect([1, 5, 6].map((page) => strategy.explain(page, []).value)).toEqual([1.375, 0.625, 0.75]);
});

test.each(['opic', 'pagerank'])(
  'under %s, a listed page that the seed links to stays ahead of the other listed pages',
  (name) => {
    const strategy = STRATEGIES[name](contextOf());
    strategy.seeded(1);
    tell(strategy, 1, [4, 5]);
    for (const page of [2, 3, 4, 5]) strategy.swept(page);
    expect(crawlOrder(strategy, [], {})).toEqual([4, 5, 2, 3]);
  },
);

test("OPIC's total cash never changes", () => {
  const anyStep = fc.tuple(fc.boolean(), anyPage, fc.uniqueArray(anyPage, { maxLength: 4 }));
  fc.assert(
    fc.property(fc.array(anyStep, { maxLength: 80 }), (steps) => {
      const cash = new Cash();
      for (const [starts, page, targets] of steps) {
        if (starts) cash.fund(page);
        else cash.spend(page, targets);
        const amounts = partsOf(cash, 25);
        expect(amounts.reduce((sum, amount) => sum + amount)).toBeCloseTo(1, 12);
        expect(Math.min(...amounts)).toBeGreaterThanOrEqual(0);
      }
    }),
  );
});

test('what a page without links pays into the pool funds the next starter', () => {
  const cash = new Cash();
  cash.fund(1);
  cash.fund(2);
  cash.spend(1, []);
  cash.fund(3);
  expect(partsOf(cash, 3)).toEqual([0, 0.5, 0.5, 0]);
});

test('a ranked queue gives what sorting gives, across hosts and after its priorities move', () => {
  const anyPriorities = fc.array(fc.tuple(fc.nat(5), fc.nat(5), fc.nat(5)), { maxLength: 60 });
  fc.assert(
    fc.property(anyPriorities, fc.nat(10), (priorities, takenEarly) => {
      const queue = new RankedQueue((page) => 1 + (page % 7));
      let waiting = priorities.map((_, index) => index + 1);
      const check = (round, count, isReady = () => true) => {
        const expected = waiting
          .filter((page) => isReady(1 + (page % 7)))
          .sort((a, b) => priorities[b - 1][round] - priorities[a - 1][round] || a - b)
          .slice(0, count);
        expect(expected.map(() => queue.take(isReady))).toEqual(expected);
        waiting = waiting.filter((page) => !expected.includes(page));
        expect(priorities.filter((_, index) => queue.holds(index + 1))).toHaveLength(waiting.length);
      };
      for (const round of [0, 1]) {
        for (const page of waiting) queue.offer(page, priorities[page - 1][round]);
        check(round, takenEarly, (host) => host % 2 === round);
      }
      queue.rerank((page) => priorities[page - 1][2]);
      check(2, Infinity);
    }),
  );
});
