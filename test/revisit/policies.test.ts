import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Budget } from '../../src/revisit/budget.js';
import { changeRate } from '../../src/revisit/change-rate.js';
import { POLICIES } from '../../src/revisit/policies.js';

const PERIOD = 1000;
const anyHistory = fc.array(fc.record({ at: fc.constant(0), interval: fc.nat(1e7), changed: fc.boolean() }));
const estimate = (create, history) => create({ period: () => PERIOD, historyOf: () => history }).estimate(1, 0);

describe.each(Object.entries(POLICIES))('%s', (_, create) => {
  test('gives every page a finite rate and weight above zero', () => {
    fc.assert(
      fc.property(anyHistory, (history) =>
        Object.values(estimate(create, history)).every((value) => value > 0 && value < Infinity),
      ),
    );
  });

  test('never weighs a page less for having changed', () => {
    fc.assert(
      fc.property(anyHistory, (history) => {
        const after = (changed) => estimate(create, [...history, { interval: PERIOD, changed }]).weight;
        return after(true) >= after(false);
      }),
    );
  });
});

test('history weighs a page that keeps changing well above a quiet one', () => {
  const weight = (changed) => estimate(POLICIES.history, Array(10).fill({ interval: PERIOD, changed })).weight;
  expect(weight(true)).toBeGreaterThan(3 * weight(false));
});

test('the rate allows for changes that a visit cannot count', () => {
  // A share p of equal intervals with a change means λ = −ln(1 − p) / t.
  const history = Array.from({ length: 1000 }, (_, index) => ({ interval: PERIOD, changed: index % 10 !== 0 }));
  expect(changeRate(history, PERIOD) * PERIOD).toBeCloseTo(-Math.log(0.1), 1);
});

test('whatever the weights, the visits add up to the budget', () => {
  fc.assert(
    fc.property(
      fc.array(fc.double({ min: 0.1, max: 5, noNaN: true }), { minLength: 1 }),
      fc.boolean(),
      (weights, isOutright) => {
        const budget = new Budget({ every: 1e9, budgetGap: isOutright ? 1e8 : undefined });
        for (const weight of weights) budget.reweigh(null, weight);
        const visits = weights.reduce((sum, weight) => sum + 1e9 / budget.intervalFor(weight), 0);
        expect(visits).toBeCloseTo(isOutright ? 10 : weights.length, 3);
      },
    ),
  );
});
