import { summaryOf } from '../deliver/summary.js';
import type { Hunk } from '../model/change.js';
import { isoTime } from '../model/page.js';
import { type ChangeTables, type DescribedChange, describedChange } from './described-change.js';
import { pagesOfWatch, type WatchTables } from './watch-filter.js';

export { type Entry, entriesOf, sharedHeadline } from '../deliver/entries.js';

export interface ChangeSummary extends Omit<DescribedChange, 'at' | 'diff'> {
  readonly at: string;
  readonly wordsAdded: number;
  readonly wordsRemoved: number;
  /** Its first edits in a line, with `[-removed-]` and `{+added+}` words. */
  readonly summary: string;
  /** The first, with long spans cut short. */
  readonly hunk: Hunk | null;
}

export interface ChangeQuery {
  readonly limit: number;
  readonly offset?: number;
  readonly since?: number | undefined;
  readonly watch?: string | undefined;
}

const [MOST_SPANS, SPAN_END] = [9, 150];

/** Newest first. */
export function latestChanges(
  store: ChangeTables & WatchTables,
  { limit, offset, since, watch }: ChangeQuery,
): { total: number; changes: ChangeSummary[] } {
  const held = pagesOfWatch(store, watch);
  const latest = store.changes.latest(limit, { offset, since }, held).map((change) => describedChange(store, change));
  const changes = latest.map(({ diff, at, ...change }) => ({
    ...change,
    at: isoTime(at),
    wordsAdded: diff?.wordsAdded ?? 0,
    wordsRemoved: diff?.wordsRemoved ?? 0,
    summary: summaryOf(diff),
    hunk: diff?.hunks[0] ? shortened(diff.hunks[0]) : null,
  }));
  return { total: store.changes.countSince(since ?? 0, held), changes };
}

function shortened({ section, spans, targets }: Hunk): Hunk {
  const endsOf = (text: string): string =>
    `${text.slice(0, SPAN_END)}…${text.slice(-SPAN_END)}`.replace(/\p{Cs}/gu, '');
  const cut = (some: Hunk['spans']): Hunk['spans'] =>
    some
      .slice(0, MOST_SPANS)
      .map(({ kind, text }) => ({ kind, text: text.length > 3 * SPAN_END ? endsOf(text) : text }));
  return { section, spans: cut(spans), targets: cut(targets) };
}
