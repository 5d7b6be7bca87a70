import type { PageId } from '../model/page.js';
import { historyText } from './change-rate.js';
import type { Policy, PolicyContext } from './policy.js';
import { RateModel } from './rate-model.js';
import { REPLANNED } from './rota.js';

/** Estimates each page's rate from its own visits, shrunk toward that of the pages like it. */
export function history(context: PolicyContext): Policy {
  const model = new RateModel(context);
  return {
    groupsByUrl: true,
    joined: (page, bornAt) => model.add(page, bornAt),
    observed(page, observation): PageId[] {
      model.observe(page, observation);
      return model.familyOf(page)?.site.family.rota.take(REPLANNED) ?? [];
    },
    estimate: (page, _, checkedAt) => ({ rate: model.rateOf(page, checkedAt), siteRate: model.siteRateOf(page) }),
    explain: (page) => ({ evidence: historyText(context.historyOf(page)) }),
  };
}
