import { changeRate } from './change-rate.js';
import type { Estimate, Policy, PolicyContext } from './policy.js';

const LEAST_WEIGHT = 1 / 3;
const GREATEST_WEIGHT = 2;

/**
 * Estimates each page's rate from its own visits. The weight follows the rate's square root, within bounds:
 * visiting in proportion to the rate spends the budget on pages that no budget can keep fresh.
 */
export function history({ period, historyOf }: PolicyContext): Policy {
  return {
    observed: () => [],
    estimate(page): Estimate {
      const rate = changeRate(historyOf(page), period());
      // The prior alone gives ln 2 changes a period, and so a weight of one.
      const weight = Math.sqrt((rate * period()) / Math.LN2);
      return { rate, weight: Math.min(Math.max(weight, LEAST_WEIGHT), GREATEST_WEIGHT) };
    },
  };
}
