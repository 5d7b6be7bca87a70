import { isoTime } from '../model/page.js';
import type { Tables } from '../store/store.js';
import { type ChangeSummary, latestChanges } from './changes.js';
import type { ChangeTables } from './described-change.js';
import { type ListTables, listPages, type PageSummary } from './page-list.js';
import { type RunState, runStateOf } from './run-state.js';
import { type Status, type StatusTables, statusOf } from './status.js';

export interface Overview extends Omit<Status, 'type'> {
  /** `failing` counts the pages that have any problem, whatever their state. */
  readonly sites: readonly (Status['sites'][number] & { readonly failing: number })[];
  readonly run: RunState | null;
  readonly siteCount: number;
  readonly visits: number;
  readonly changes: number;
  readonly unreadChanges: number;
  /** Oldest first. A rate is that since the point before. */
  readonly history: readonly {
    readonly at: string;
    readonly visitsPerMinute: number;
    readonly freshness: number | null;
  }[];
  readonly latestChanges: readonly ChangeSummary[];
  /** The same, with one edit on many pages, or a move, listed once. */
  readonly latestEntries: readonly ChangeSummary[];
  readonly latestPages: readonly PageSummary[];
}

const LISTED = 8;
const MOST_SITES = 100;
const MOST_POINTS = 150;

export function overviewOf(
  store: StatusTables & ListTables & ChangeTables & Tables<'samples'>,
  span: number,
): Overview {
  const now = Date.now();
  const { type: _, sites, ...status } = statusOf(store, now);
  const visits = store.samples.visitsSoFar();
  const samples = store.samples.since(now - span);
  const gap = Math.max(1000, (now - Math.max(samples[0]?.at ?? now, now - span)) / MOST_POINTS);
  const points = samples.slice(0, 1);
  for (const sample of samples)
    if (sample.at - (points.at(-1)?.at ?? 0) >= gap && now - sample.at >= gap) points.push(sample);
  points.push({ at: now, visits, freshness: status.freshness });
  const { total, unread, changes } = latestChanges(store, { limit: LISTED });
  const failing = status.problemPages > 0 ? store.stats.problemsBySite() : undefined;
  return {
    ...status,
    run: runStateOf(store),
    sites: sites.slice(0, MOST_SITES).map((one) => ({ ...one, failing: failing?.get(one.site) ?? 0 })),
    siteCount: sites.length,
    visits,
    changes: total,
    unreadChanges: unread,
    history: points.map(({ at, freshness, visits: sum }, index) => {
      const before = points[index - 1];
      const visitsPerMinute = before ? (60_000 * (sum - before.visits)) / Math.max(at - before.at, 1) : 0;
      return { at: isoTime(Math.max(at, now - span)), visitsPerMinute, freshness };
    }),
    latestChanges: changes,
    latestEntries: changes.some(({ group, movedFrom, movedTo }) => group ?? movedFrom ?? movedTo)
      ? latestChanges(store, { limit: LISTED, entries: true }).changes
      : changes,
    latestPages: listPages(store, { state: 'ok', sort: 'visitedAt', order: 'desc', limit: LISTED }).pages,
  };
}
