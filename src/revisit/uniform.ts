import { changeRate } from './change-rate.js';
import type { Policy, PolicyContext } from './policy.js';

/** Every page alike. The rate serves only to estimate freshness. */
export function uniform({ period, historyOf }: PolicyContext): Policy {
  return {
    observed: () => [],
    estimate: (page) => ({ rate: changeRate(historyOf(page), period()), weight: 1 }),
  };
}
