import { summaryOf } from '../deliver/summary.js';
import type { Hunk } from '../model/change.js';
import { isoTime } from '../model/page.js';
import { type ChangeTables, type DescribedChange, describedChange } from './described-change.js';
import { readChangesIn, readTest } from './unread.js';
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
  readonly isRead: boolean;
}

export interface ChangeQuery {
  readonly limit: number;
  readonly offset?: number;
  readonly since?: number | undefined;
  readonly watch?: string | undefined;
  /** Leaves out the changes that have been marked as read. */
  readonly unread?: boolean | undefined;
}

const [MOST_SPANS, SPAN_END] = [9, 150];

/** Newest first. */
export function latestChanges(
  store: ChangeTables & WatchTables,
  { limit, offset, since, watch, unread: isUnreadOnly }: ChangeQuery,
): { total: number; unread: number; changes: ChangeSummary[] } {
  const held = pagesOfWatch(store, watch);
  const [read, isRead] = [readChangesIn(store), readTest(store.folder)];
  const rows = isUnreadOnly
    ? store.changes.latestUnread(read, limit, { offset, since }, held)
    : store.changes.latest(limit, { offset, since }, held);
  const changes = rows
    .map((row) => describedChange(store, row))
    .map(({ diff, at, ...change }) => ({
      ...change,
      at: isoTime(at),
      wordsAdded: diff?.wordsAdded ?? 0,
      wordsRemoved: diff?.wordsRemoved ?? 0,
      summary: summaryOf(diff),
      hunk: diff?.hunks[0] ? shortened(diff.hunks[0]) : null,
      isRead: isRead({ ...change, at }),
    }));
  const unread = store.changes.countUnread(read, since, held).reduce((sum, { count }) => sum + count, 0);
  return { total: isUnreadOnly ? unread : store.changes.countSince(since ?? 0, held), unread, changes };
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
