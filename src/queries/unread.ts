import { FreshetError } from '../model/errors.js';
import type { HoldersId } from '../model/watch.js';
import type { ReadChanges } from '../store/changes.js';
import { type ReadMarks, ReadMarksFile } from '../store/read-marks.js';
import { explainStorageError } from '../store/storage-error.js';
import { ask, findPage } from './queries.js';
import { pagesOfWatch, type WatchTables } from './watch-filter.js';

/** One change with the others of its event, or all changes up to a time, perhaps of one watch alone. */
export type Reading = { url: string; at: number } | { until: number; watch?: string | undefined };

/** A change to a page that two watches hold is read once it has been read under either. */
export function readChangesIn(store: WatchTables): ReadChanges {
  const { until, watches, changes } = new ReadMarksFile(store.folder).read();
  const byHolders = new Map<HoldersId, number>();
  for (const [name, time] of watches)
    for (const set of store.watches.pagesOf(name)) byHolders.set(set, Math.max(time, byHolders.get(set) ?? 0));
  return { until, byHolders: [...byHolders], changes };
}

/** Tells the same for changes that have been fetched already. */
export function readTest(folder: string): (change: { url: string; at: number; watches: readonly string[] }) => boolean {
  const marks = new ReadMarksFile(folder).read();
  const [byWatch, single] = [new Map(marks.watches), new Set(marks.changes.map((change) => change.join(' ')))];
  return ({ url, at, watches }) =>
    at <= Math.max(marks.until, ...watches.map((name) => byWatch.get(name) ?? 0)) || single.has(`${at} ${url}`);
}

/** It only reads the database, so it works beside a run. */
export function markAsRead(storage: string, reading: Reading): void {
  const marks = ask(storage, (store): Partial<ReadMarks> => {
    if ('url' in reading) {
      const page = findPage(store, reading.url);
      if (!page) throw new FreshetError('usage', `${reading.url} is not in this storage.`);
      return { changes: [[reading.at, page.url], ...store.changes.othersOfEvent(page.id, reading.at)] };
    }
    // A time to come would hide changes that nobody has seen.
    const until = Math.min(reading.until, Date.now());
    return pagesOfWatch(store, reading.watch) ? { watches: [[reading.watch as string, until]] } : { until };
  });
  try {
    new ReadMarksFile(storage).add(marks);
  } catch (error) {
    throw explainStorageError(error, storage);
  }
}
