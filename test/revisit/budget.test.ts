import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Budget } from '../../src/revisit/budget.js';
import { changeRate } from '../../src/revisit/change-rate.js';
import { Planner } from '../../src/revisit/planner.js';
import { evenVisitsFor, scoreOf } from '../../src/simulate/freshness.js';

const PERIOD = 1000;

test('the rate allows for changes that a visit cannot count', () => {
  // A share p of equal intervals with a change means λ = −ln(1 − p) / t.
  const history = Array.from({ length: 1000 }, (_, index) => ({ interval: PERIOD, changed: index % 10 !== 0 }));
  expect(changeRate(history, PERIOD) * PERIOD).toBeCloseTo(-Math.log(0.1), 1);
});

test('any history gives a finite rate above zero, which a change never lowers', () => {
  fc.assert(
    fc.property(fc.array(fc.record({ interval: fc.nat(1e7), changed: fc.boolean() })), (history) => {
      const after = (changed) => changeRate([...history, { interval: PERIOD, changed }], PERIOD);
      return after(false) > 0 && after(true) >= after(false) && after(true) < Infinity;
    }),
  );
});

test('whatever the rates, the visits add up to the budget', () => {
  fc.assert(
    fc.property(
      fc.array(fc.double({ min: 1, max: 5, noNaN: true }), { minLength: 1 }),
      fc.boolean(),
      (weights, isOutright) => {
        const budget = new Budget({ every: 1e9, budgetGap: isOutright ? 1e8 : undefined }, { balance: 0, at: 0 });
        const planner = new Planner({ estimate: (page) => ({ rate: weights[page] * 1e-10 }) }, budget);
        let plans = [];
        for (let pass = 0; pass < 8; pass++)
          plans = weights.map((_, page) => planner.plan(page, { visitedAt: 0, checkedAt: 0 }, plans[page], 0));
        expect(plans.reduce((sum, { nextVisitAt }) => sum + 1e9 / nextVisitAt, 0)).toBeCloseTo(
          isOutright ? 10 : weights.length,
          3,
        );
      },
    ),
  );
});

test('a long sleep earns one visit for each page, and a long outage three', () => {
  const budgetFor = (pages) => {
    const budget = new Budget({ every: PERIOD }, { balance: 0, at: 0 });
    budget.reweigh(undefined, { part: pages, weight: 1 });
    return budget;
  };
  expect(budgetFor(20).balance(500 * PERIOD)).toBe(20);
  const awake = budgetFor(20);
  for (let now = 0; now < 500 * PERIOD; now += PERIOD / 2) awake.balance(now);
  expect(awake.balance(500 * PERIOD)).toBe(60);
});

test('freshness and delay are counted from each change to the visit that sees it', () => {
  const trace = [{ created: 0, deleted: Infinity, changes: [10, 15, 90] }];
  expect(scoreOf(trace, [{ page: 0, at: 20 }], 100)).toEqual({ visits: 1, freshness: 0.8, delay: 25 / 3 });
  // One change in 10,000, seen after half of an even interval of 200.
  expect(evenVisitsFor([{ created: 0, deleted: Infinity, changes: [10] }], 0.99, 10_000)).toBeCloseTo(50, 1);
});
