import { MINUTE } from '../model/duration.js';
import { isoTime } from '../model/page.js';
import type { StateCounts, Tally } from '../store/stats.js';
import type { Tables } from '../store/store.js';
import { type PricelessWarning, pricelessIn } from './conditions.js';
import { readableRules } from './current-view.js';
import { type DeliveryFaults, deliveryFaultsIn } from './delivery-faults.js';
import { type Forecast, forecastsOf } from './forecast.js';
import { type LostRuleRecord, lostRulesIn } from './lost-rules.js';
import { runStateOf, type WorkerState } from './run-state.js';
import { activeAmong, pagesOfWatch } from './watch-filter.js';
import { type Trouble, troublesIn } from './watch-health.js';

export interface Status extends Pick<Tally, 'pages' | 'skipped'>, DeliveryFaults {
  readonly type: 'status';
  /** Largest first. Sites that were only linked to are left out. */
  readonly sites: readonly { readonly site: string; readonly pages: StateCounts }[];
  /** Over the latest stretch of visits without a long pause. */
  readonly pagesPerSecond: number | null;
  readonly lastVisitAt: string | null;
  /** The estimated share of stored pages that are still as they were last seen. */
  readonly freshness: number | null;
  /** What half, the same and twice the budget would buy. */
  readonly forecasts: readonly Forecast[];
  readonly due: number;
  /** Notifications that their receivers have not yet taken. */
  readonly undelivered: number;
  /** Null unless a run with `--redis` is under way. */
  readonly workers: readonly WorkerState[] | null;
  readonly dueNext: readonly { readonly url: string; readonly at: string }[];
  /** The sites of active watches that are not up. */
  readonly troubles: readonly Trouble[];
  /** The pages that have any problem. */
  readonly problemPages: number;
  readonly problems: readonly { readonly reason: string; readonly pages: number; readonly example: string }[];
  /** The price conditions on pages where no price is found. */
  readonly priceless: readonly PricelessWarning[];
  readonly lostRules: readonly LostRuleRecord[];
}

export type StatusTables = Tables<
  | 'folder'
  | 'settings'
  | 'lostRules'
  | 'notes'
  | 'outbox'
  | 'schedule'
  | 'stats'
  | 'visits'
  | 'watches'
  | 'health'
  | 'catalogue'
  | 'pages'
  | 'versions'
>;

const LISTED = 5;
const VISITS_FOR_RATE = 200;

export function statusOf(store: StatusTables, now: number, watch?: string): Status {
  const held = pagesOfWatch(store, watch);
  const active = activeAmong(store, held);
  const { pages, skipped, sites } = store.stats.pagesBySite(held);
  const problems = store.stats.problems(LISTED, held);
  const times = store.visits.latestTimes(VISITS_FOR_RATE, held);
  return {
    type: 'status',
    pages,
    skipped,
    sites: crawledSites(sites),
    pagesPerSecond: rateOf(times),
    lastVisitAt: isoTime(times[0] ?? null),
    freshness: store.stats.freshness(now, held),
    due: store.schedule.countDue(now, active),
    forecasts: forecastsOf(store, pages.ok, active),
    undelivered: store.outbox.total(),
    ...deliveryFaultsIn(store, now, watch),
    workers: runStateOf(store)?.workers ?? null,
    dueNext: store.schedule.dueNext(LISTED, active).map(({ url, at }) => ({ url, at: isoTime(at) })),
    troubles: troublesIn(store, watch),
    problemPages: problems[0]?.total ?? 0,
    problems: problems.map(({ reason, pages, example }) => ({ reason, pages, example })),
    priceless: pricelessIn(store, watch),
    lostRules: lostRulesIn(store, readableRules(store)).filter((lost) => (watch ?? lost.watch) === lost.watch),
  };
}

export function crawledSites(sites: ReadonlyMap<string, StateCounts>): Status['sites'] {
  const crawled = (counts: StateCounts): number =>
    Object.values(counts).reduce((sum, count) => sum + count, 0) - counts.skipped;
  return [...sites]
    .map(([site, pages]) => ({ site, pages }))
    .filter(({ pages }) => crawled(pages) > 0)
    .sort((a, b) => crawled(b.pages) - crawled(a.pages));
}

/** Takes times newest first. */
function rateOf(times: readonly number[]): number | null {
  const gap = times.findIndex((time, index) => (times[index - 1] ?? time) - time > MINUTE);
  const spell = gap < 0 ? times : times.slice(0, gap);
  const span = (spell[0] ?? 0) - (spell.at(-1) ?? 0);
  return span > 0 ? Math.round((100_000 * (spell.length - 1)) / span) / 100 : null;
}
