import { DAY, formatDuration } from '../model/duration.js';
import { isoTime } from '../model/page.js';
import type { Settings } from '../model/settings.js';
import { DEFAULT_WATCH, DEFAULT_WATCH_ID } from '../model/watch.js';
import { familyText } from '../planning/family-size.js';
import { payersIn } from '../planning/payer.js';
import { type PolicyTables, policyIn, tellWatchedPages } from '../planning/policy-context.js';
import { budgetIn } from '../planning/scheduler.js';
import type { Plan } from '../revisit/planner.js';
import type { PageRow } from '../store/pages.js';
import type { Tables } from '../store/store.js';

export type NextVisitTables = PolicyTables & Tables<'hints' | 'hosts' | 'notes' | 'stats' | 'settings' | 'watches'>;

export interface NextVisit {
  readonly nextVisitAt: string | null;
  readonly nextVisitReason: string | null;
  readonly policy: Settings['policy'];
  /** The estimated changes a day. */
  readonly changeRate: number | null;
  readonly evidence: string | null;
  /** The pages that the estimate draws on. */
  readonly group: string | null;
}

const CAUSES: Record<NonNullable<Plan['cause']>, string> = {
  failure: 'which is early because that one failed',
  hint: 'which is early because of a hint',
  burst: 'which is early because pages near it have just changed',
  lull: 'which is late because pages near it have been quiet',
  least: 'which is its least interval',
  greatest: 'which is its greatest interval',
  ceiling: 'which is the longest that any page waits',
};
const HINTS = {
  sitemap: 'its sitemap gives a new date',
  feed: 'a feed gives a new date',
  bundle: 'the site has a new script bundle',
} as const;

export function nextVisitOf(store: NextVisitTables, page: PageRow, usualSettings: Settings): NextVisit {
  const { id, nextVisitAt, visitedAt, changeRate, planCause, changedAt, isSeed } = page;
  const payer = payersIn(store)(page);
  const { name: watch = DEFAULT_WATCH, settings = usualSettings } = payer ?? {};
  const { policy: name } = settings;
  if (nextVisitAt === null || visitedAt === null || changeRate === null)
    return { nextVisitAt: null, nextVisitReason: null, policy: name, changeRate: null, evidence: null, group: null };
  const pages = store.watches.pagesOf(watch);
  const notes = store.notes.of(store.watches.find(watch)?.id ?? DEFAULT_WATCH_ID);
  const budget = budgetIn(store, notes, settings, Date.now(), () => pages);
  const policy = policyIn(store, name, () => budget.period());
  if (!policy.groupsByUrl) tellWatchedPages(policy, store, pages);
  const { evidence, group } = policy.explain(id, Date.now());
  const hint = planCause === 'hint' && store.hints.get(id);
  const usual =
    changedAt === null && !isSeed
      ? 'which is late because it has never had content'
      : `where the mean page waits ${formatDuration(budget.period())}`;
  const planned = planCause ? CAUSES[planCause as keyof typeof CAUSES] : usual;
  const cause = hint ? `which is early because ${HINTS[hint.kind]}` : planned;
  return {
    nextVisitAt: isoTime(nextVisitAt),
    nextVisitReason: `${formatDuration(nextVisitAt - visitedAt)} after the last visit, ${cause}`,
    policy: name,
    changeRate: changeRate * DAY,
    evidence,
    group: (policy.groupsByUrl ? familyText(store, page.url) : group) ?? null,
  };
}
