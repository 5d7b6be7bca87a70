import fc from 'fast-check';
import { expect, test } from 'vitest';
import { optimalVisits } from '../../src/revisit/allocation.js';
import { Budget } from '../../src/revisit/budget.js';
import { forecast } from '../../src/revisit/forecast.js';
import { Planner } from '../../src/revisit/planner.js';
import { oracleScore } from '../../src/simulate/oracle.js';

const PERIOD = 1e9;
const freshnessOf = (rate, visits) => (-Math.expm1(-rate / visits) * visits) / rate;

/** The visits a period that the planner settles on, for rates given in changes a period. */
function plannedVisits(rates, { passes = 20, siteRate = 0, ...bounds } = {}) {
  const budget = new Budget({ every: PERIOD }, { balance: 0, at: 0 });
  const planner = new Planner(
    { estimate: (page) => ({ rate: rates[page] / PERIOD, siteRate: siteRate / PERIOD }) },
    budget,
  );
  let plans = [];
  for (let pass = 0; pass < passes; pass++)
    plans = rates.map((_, page) => planner.plan(page, { visitedAt: 0, checkedAt: 0, ...bounds }, plans[page], 0));
  return plans.map(({ nextVisitAt }) => PERIOD / nextVisitAt);
}

test('at its optimal visits, one more visit buys a page just the price', () => {
  const between = (min, max) => fc.double({ min, max, noNaN: true });
  fc.assert(
    fc.property(between(1e-3, 100), between(1e-4, 0.99), (rate, part) => {
      const visits = optimalVisits(rate, part / rate);
      const bought = (freshnessOf(rate, 1.0001 * visits) - freshnessOf(rate, 0.9999 * visits)) / (0.0002 * visits);
      expect((bought * rate) / part).toBeCloseTo(1, 3);
    }),
  );
});

test('no visit could be moved from one page to another for more freshness', () => {
  const rates = [0.05, 0.1, 0.3, 0.3, 0.8, 1.5];
  const visits = plannedVisits(rates);
  const total = (shares) => rates.reduce((sum, rate, page) => sum + freshnessOf(rate, shares[page]), 0);
  for (const from of rates.keys())
    for (const to of rates.keys()) {
      const moved = visits.map((count, page) => count + 0.02 * (Number(page === to) - Number(page === from)));
      expect(total(moved)).toBeLessThanOrEqual(total(visits));
    }
});

test('where no page can be kept fresh, those that change most are still visited most', () => {
  const visits = plannedVisits([100, 300, 800], { siteRate: 500 });
  expect(visits[1] / visits[0]).toBeGreaterThan(1.2);
  expect(visits[2] / visits[1]).toBeGreaterThan(1.2);
});

test.each([0.001, 0.7, 50])('pages that all change %f times a period are visited as by a timer, at once', (rate) => {
  for (const visits of plannedVisits([rate, rate, rate], { passes: 1 })) expect(visits).toBeCloseTo(1, 3);
});

test('a page that no budget can keep fresh gets the visits of a timer, and no more', () => {
  expect(plannedVisits([0.2, 0.5, 1, 500])[3]).toBeCloseTo(1, 2);
});

test.each([{ maxInterval: PERIOD / 50 }, { minInterval: 50 * PERIOD }])(
  'plans stay sound for good under %o',
  (bounds) => {
    const [visits] = plannedVisits([1], { passes: 1000, ...bounds });
    expect(PERIOD / visits).toBe(bounds.maxInterval ?? bounds.minInterval);
  },
);

test('the oracle spends the budget by the square root of the true rates, and nothing on a page that never changes', () => {
  const trace = [0, 1, 4].map((count) => ({
    created: 0,
    deleted: Infinity,
    changes: Array.from({ length: count }, (_, n) => (n + 0.5) * 200_000),
  }));
  // 1,000 and 2,000 visits, so one change waits 500 and four wait 250 each.
  const { visits, freshness, delay } = oracleScore(trace, { until: 1e6 }, 3000);
  expect(visits).toBe(3000);
  expect(freshness).toBeCloseTo(1 - 1500 / 3e6, 6);
  expect(delay).toBeCloseTo(300, 0);
  expect(oracleScore(trace.slice(0, 1), { until: 1e6 }, 3000)).toEqual({ visits: 0, freshness: 1, delay: null });
});

test('a forecast agrees with edits that are drawn at the same rates', () => {
  const pages = [
    { rate: 1 / 50, interval: 20 },
    { rate: 1 / 200, interval: 300 },
    { rate: 1 / 100, interval: 70 },
  ];
  let [seed, fresh] = [1, 0];
  const [delays, span] = [[], 1_680_000];
  for (const { rate, interval } of pages) {
    let [stale, seenAt] = [0, 0];
    for (let at = 0; at < span; ) {
      seed = (seed * 48_271) % 2_147_483_647;
      at -= Math.log(seed / 2_147_483_647) / rate;
      const visitAt = Math.ceil(at / (2 * interval)) * 2 * interval;
      if (at > seenAt) stale += visitAt - at;
      seenAt = visitAt;
      delays.push(visitAt - at);
    }
    fresh += (1 - stale / span) / pages.length;
  }
  const { freshness, medianDelay } = forecast(pages, 0.5);
  expect(freshness).toBeCloseTo(fresh, 2);
  expect(Math.abs(medianDelay - delays.sort((a, b) => a - b)[delays.length >> 1])).toBeLessThan(1);
});

test("a forecast counts a failing page as stale, and does not stretch a rule's interval", () => {
  const page = { rate: 0.001, interval: 1000 };
  expect(forecast([page, { ...page, hasFailed: true }], 1).freshness).toBeCloseTo((1 - Math.exp(-1)) / 2);
  expect(forecast([{ ...page, hasFailed: true }], 1)).toEqual({ budget: 1, freshness: 0, medianDelay: null });
  expect(forecast([{ ...page, isFixed: true }], 0.5).medianDelay).toBe(500);
});
