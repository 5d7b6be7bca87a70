import type { PageId } from '../model/page.js';
import { changeRate } from './change-rate.js';
import { claimOf } from './claim.js';
import { historyText } from './history-text.js';
import type { Estimate, Explanation, Policy, PolicyContext } from './policy.js';

/** Counts as one extra change, so that a page whose changes nobody saw is still visited. 1 is a first place won or lost. */
const PRIOR_IMPACT = 0.1;

/** Visits sooner the pages whose past changes moved the search results most. */
export function impact({ period, historyOf, impactsOf }: PolicyContext): Policy {
  const meanImpact = (page: PageId): number => {
    const impacts = impactsOf(page);
    return impacts.reduce((sum, one) => sum + one, PRIOR_IMPACT) / (impacts.length + 1);
  };
  return {
    estimate(page): Estimate {
      const rate = changeRate(historyOf(page), period());
      return { rate, weight: claimOf(rate * period()) * Math.sqrt(meanImpact(page) / PRIOR_IMPACT) };
    },
    explain(page): Explanation {
      const moved =
        impactsOf(page).length > 0 ? `a mean impact of ${meanImpact(page).toFixed(2)}` : 'no impact measured';
      return { evidence: `${historyText(historyOf(page))}; ${moved} on the search results` };
    },
  };
}
