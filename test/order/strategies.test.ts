import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { STRATEGIES } from '../../src/order/strategies.js';
import { anyGraph, anyPage, anySeeds, contextOf, crawlOrder, tell } from '../support/order.js';

const MANY_HOSTS = contextOf({
  hostOf: (page) => 1 + (page % 4),
  siteOf: (page) => `site${page % 2}.test`,
  textOf: (page) => (page % 3 === 0 ? `Tea ${page}\ngreen tea leaves` : `Cars ${page}\nfast engines`),
});

describe.each(Object.entries(STRATEGIES))('%s', (name, strategyOf) => {
  const create = (context = MANY_HOSTS) => strategyOf(context, { topic: 'tea' });

  test('hands out every reachable page once', () => {
    fc.assert(
      fc.property(anyGraph, anySeeds, fc.array(anyPage, { maxLength: 3 }), (graph, seeds, swept) => {
        const reachable = new Set([...seeds, ...swept]);
        for (const page of reachable) for (const target of graph[page]) reachable.add(target);
        const strategy = create();
        for (const page of swept) strategy.swept(page);
        expect(crawlOrder(strategy, seeds, graph).sort()).toEqual([...reachable].sort());
      }),
    );
  });

  test('starts with the seeds, in order', () => {
    fc.assert(
      fc.property(anyGraph, anySeeds, (graph, seeds) => {
        const first = name === 'dfs' ? seeds.slice(0, 1) : seeds;
        expect(crawlOrder(create(), seeds, graph).slice(0, first.length)).toEqual(first);
      }),
    );
  });

  test('gives a tie to the page found first', () => {
    expect(crawlOrder(create(contextOf()), [9], { 9: [7, 3, 8, 1] })).toEqual([9, 7, 3, 8, 1]);
  });

  test('gives a page whenever a ready host has one, and never one of a host that must wait', () => {
    const anyWaits = fc.array(fc.subarray([1, 2, 3, 4]), { minLength: 40, maxLength: 40 });
    fc.assert(
      fc.property(anyGraph, anySeeds, anyWaits, (graph, seeds, waits) => {
        const strategy = create();
        const known = new Set(seeds);
        const queued = new Set(seeds);
        for (const seed of seeds) strategy.seeded(seed);
        for (const waiting of waits) {
          const isReady = (host) => !waiting.includes(host);
          const possible = [...queued].filter((page) => isReady(MANY_HOSTS.hostOf(page)));
          const page = strategy.next(isReady);
          expect(possible.length > 0 ? possible : [undefined]).toContain(page);
          if (!queued.delete(page)) continue;
          tell(strategy, page, graph[page]);
          for (const target of graph[page]) if (!known.has(target)) queued.add(target) && known.add(target);
        }
      }),
    );
  });

  test('goes on after a replay exactly as if it had never stopped', () => {
    fc.assert(
      fc.property(anyGraph, anySeeds, fc.nat(20), (graph, seeds, stop) => {
        const whole = crawlOrder(create(), seeds, graph);
        const resumed = create();
        for (const seed of seeds) resumed.seeded(seed);
        for (const page of whole.slice(0, stop)) tell(resumed, page, graph[page]);
        expect(crawlOrder(resumed, [], graph)).toEqual(whole.slice(stop));
      }),
    );
  });

  test("takes over another strategy's crawl, and the new links of a revisit", () => {
    const strategy = create();
    strategy.seeded(1);
    tell(strategy, 1, [2, 3]);
    tell(strategy, 3, [1]);
    tell(strategy, 1, [3, 4, 5]);
    expect(crawlOrder(strategy, [], {}).sort()).toEqual([2, 4, 5]);
  });

  test('explains every page with finite figures', () => {
    fc.assert(
      fc.property(anyGraph, anySeeds, fc.nat(20), anyPage, (graph, seeds, limit, page) => {
        const strategy = create();
        const order = crawlOrder(strategy, seeds, graph, { limit });
        const { value, parts } = strategy.explain(
          page,
          order.filter((from) => from !== page && graph[from].includes(page)),
        );
        for (const figure of [value, ...parts.map((part) => part.value)]) expect(Number.isFinite(figure)).toBe(true);
      }),
    );
  });
});
