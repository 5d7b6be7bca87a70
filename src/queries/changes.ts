import { entriesOf } from '../deliver/entries.js';
import { summaryOf } from '../deliver/summary.js';
import type { Hunk } from '../model/change.js';
import { isoTime } from '../model/page.js';
import type { ChangeRow } from '../store/changes.js';
import { type ChangeTables, type DescribedChange, describedChange } from './described-change.js';
import { readChangesIn, readTest } from './unread.js';
import { pagesOfWatch, type WatchTables } from './watch-filter.js';

export { type Entry, sharedHeadline } from '../deliver/entries.js';

export interface ChangeSummary extends Omit<DescribedChange, 'at' | 'diff'> {
  readonly at: string;
  readonly wordsAdded: number;
  readonly wordsRemoved: number;
  /** Its first edits in a line, with `[-removed-]` and `{+added+}` words. */
  readonly summary: string;
  /** The first, with long spans cut short. */
  readonly hunk: Hunk | null;
  readonly isRead: boolean;
  /** With `entries`: on how many pages this edit was made. */
  readonly pages?: number;
}

export interface ChangeQuery {
  readonly limit: number;
  readonly offset?: number;
  readonly since?: number | undefined;
  readonly watch?: string | undefined;
  /** Leaves out the changes that have been marked as read. */
  readonly unread?: boolean | undefined;
  /** Lists one edit on many pages, or a move, once. `total` then counts the later ones as if none were such. */
  readonly entries?: boolean | undefined;
}

const ROWS_AT_ONCE = 500;
const [MOST_SPANS, SPAN_END] = [9, 150];

/** Newest first. */
export function latestChanges(
  store: ChangeTables & WatchTables,
  query: ChangeQuery,
): { total: number; unread: number; changes: ChangeSummary[] } {
  const { limit, offset = 0, since, watch } = query;
  const held = pagesOfWatch(store, watch);
  const [read, isRead] = [readChangesIn(store), readTest(store.folder)];
  const rowsFrom = (start: number, count: number): ChangeRow[] =>
    query.unread
      ? store.changes.latestUnread(read, count, { offset: start, since }, held)
      : store.changes.latest(count, { offset: start, since }, held);
  const unread = store.changes.countUnread(read, since, held).reduce((sum, { count }) => sum + count, 0);
  const total = query.unread ? unread : store.changes.countSince(since ?? 0, held);
  if (!query.entries)
    return {
      total,
      unread,
      changes: rowsFrom(offset, limit).map((row) => summarised(describedChange(store, row), isRead(row))),
    };

  const rows = rowsOfEntries(rowsFrom, offset + limit);
  const entries = entriesOf(rows.map((row) => ({ ...row, diff: null, row })));
  const changes = entries.slice(offset, offset + limit).map(({ first, changes: members }) => {
    const change = describedChange(store, first.row);
    const [{ headline } = change] = entriesOf(members.map(() => change));
    return { ...summarised({ ...change, headline }, members.every(isRead)), pages: first.group ? members.length : 1 };
  });
  return { total: total - rows.length + entries.length, unread, changes };
}

/** Reads on until there are enough entries, and the rows no longer add to any of those. */
function rowsOfEntries(rowsFrom: (start: number, count: number) => ChangeRow[], wanted: number): ChangeRow[] {
  const rows: ChangeRow[] = [];
  for (let known = -1, count = 2 * wanted; ; count = Math.max(rows.length, ROWS_AT_ONCE)) {
    const more = rowsFrom(rows.length, count);
    for (const row of more) rows.push(row);
    const first = entriesOf(rows.map((row) => ({ ...row, diff: null }))).slice(0, wanted);
    const members = first.reduce((sum, { changes }) => sum + changes.length, 0);
    const isWhole =
      members === known || first.every(({ first: { group, movedFrom, movedTo } }) => !(group ?? movedFrom ?? movedTo));
    if (more.length < count || (first.length === wanted && isWhole)) return rows;
    known = members;
  }
}

function summarised({ diff, at, ...change }: DescribedChange, isRead: boolean): ChangeSummary {
  return {
    ...change,
    at: isoTime(at),
    wordsAdded: diff?.wordsAdded ?? 0,
    wordsRemoved: diff?.wordsRemoved ?? 0,
    summary: summaryOf(diff),
    hunk: diff?.hunks[0] ? shortened(diff.hunks[0]) : null,
    isRead,
  };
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
