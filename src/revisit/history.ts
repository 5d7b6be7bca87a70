import { changeRate, claimOf, historyText } from './change-rate.js';
import type { Estimate, Policy, PolicyContext } from './policy.js';

/** Estimates each page's rate from its own visits alone. */
export function history({ period, historyOf }: PolicyContext): Policy {
  return {
    estimate(page): Estimate {
      const rate = changeRate(historyOf(page), period());
      return { rate, weight: claimOf(rate * period()) };
    },
    explain: (page) => ({ evidence: historyText(historyOf(page)) }),
  };
}
