import type { PageId } from '../model/page.js';
import { history } from './history.js';
import type { Estimate, Explanation, Policy, PolicyContext } from './policy.js';

/** Counts as one extra change, so that a page whose changes nobody saw is still visited. 1 is a first place won or lost. */
const PRIOR_IMPACT = 0.1;

/** Visits sooner the pages whose past changes moved the search results most. */
export function impact(context: PolicyContext): Policy {
  const { impactsOf } = context;
  const byHistory = history(context);
  const meanImpact = (page: PageId): number => {
    const impacts = impactsOf(page);
    return impacts.reduce((sum, one) => sum + one, PRIOR_IMPACT) / (impacts.length + 1);
  };
  return {
    ...byHistory,
    estimate(page, now, checkedAt): Estimate {
      return { ...byHistory.estimate(page, now, checkedAt), worth: meanImpact(page) / PRIOR_IMPACT };
    },
    explain(page, now): Explanation {
      const moved =
        impactsOf(page).length > 0 ? `a mean impact of ${meanImpact(page).toFixed(2)}` : 'no impact measured';
      return { evidence: `${byHistory.explain(page, now).evidence}; ${moved} on the search results` };
    },
  };
}
