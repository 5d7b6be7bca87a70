import { isoTime } from '../model/page.js';
import type { Tables } from '../store/store.js';
import { type RunState, runStateOf } from './run-state.js';
import { crawledSites, type Status } from './status.js';
import { activeAmong, type WatchTables } from './watch-filter.js';

/** The counts that `/metrics` gives of a whole storage. */
export interface Totals
  extends Pick<Status, 'pages' | 'skipped' | 'due' | 'freshness' | 'lastVisitAt' | 'undelivered'> {
  readonly run: RunState | null;
  readonly sites: number;
  readonly visits: number;
  readonly changes: number;
}

export function totalsOf(
  store: WatchTables & Tables<'notes' | 'stats' | 'schedule' | 'visits' | 'samples' | 'changes' | 'outbox'>,
): Totals {
  const now = Date.now();
  const { pages, skipped, sites } = store.stats.pagesBySite(undefined);
  return {
    pages,
    skipped,
    due: store.schedule.countDue(now, activeAmong(store, undefined)),
    freshness: store.stats.freshness(now, undefined),
    lastVisitAt: isoTime(store.visits.latestTimes(1)[0] ?? null),
    undelivered: store.outbox.total(),
    run: runStateOf(store),
    sites: crawledSites(sites).length,
    visits: store.samples.visitsSoFar(),
    changes: store.changes.countSince(0),
  };
}
