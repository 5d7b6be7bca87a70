import { changeRate, historyText } from './change-rate.js';
import type { Policy, PolicyContext } from './policy.js';

const LATEST = 20;

/** Every page alike. The rate serves only to estimate freshness. */
export function uniform({ period, historyOf }: PolicyContext): Policy {
  return {
    isEven: true,
    estimate: (page) => ({ rate: changeRate(historyOf(page).slice(-LATEST), period()) }),
    explain: (page) => ({ evidence: historyText(historyOf(page)) }),
  };
}
