import { type ChunkRecord, chunkRecords } from '../deliver/export/chunk-records.js';
import { DEFAULTS } from '../model/choices.js';
import type { PageRecord } from '../model/page.js';
import { checkedConditions } from './conditions.js';
import { currentViews } from './current-view.js';
import { type PriceHistory, priceHistoryOf } from './price-history.js';
import {
  ask,
  type ChangeRecord,
  readChanges as changesIn,
  type DiffRecord,
  readDiff as diffIn,
  readRecord,
  readRecords,
  stream,
} from './queries.js';
import { pagesOfWatch } from './watch-filter.js';
import { readWatchList, type WatchRecord } from './watches.js';

export interface ReadOptions {
  /** `./storage` by default. */
  storage?: string;
}

export interface ReadPagesOptions extends ReadOptions {
  /** Every record, not only those in state `ok`. */
  all?: boolean;
  /** Also the documents: PDF, Word, JSON, XML, CSV and text files. */
  files?: boolean;
  /** Only the pages that this watch holds. */
  watch?: string;
  /** Only pages that were added, changed or removed from this time on. */
  since?: Date;
}

export interface ReadChangesOptions extends Omit<ReadPagesOptions, 'all' | 'files'> {
  /** Only the changes that these conditions would have sent. */
  when?: string | readonly string[];
}

/** The stored pages, one at a time, in the order of the crawl. Works during a crawl. */
export async function* readPages(options: ReadPagesOptions = {}): AsyncGenerator<PageRecord> {
  const { storage = DEFAULTS.storage, all, files, since, watch } = options;
  yield* readRecords(storage, { all, files, since: since?.getTime() }, watch);
}

/** The stored pages, split by heading. With `since`, only the chunks that were added, changed or removed from then on. */
export async function* readChunks(options: Omit<ReadPagesOptions, 'all' | 'files'> = {}): AsyncGenerator<ChunkRecord> {
  const { storage = DEFAULTS.storage, since, watch } = options;
  yield* stream(storage, (store) =>
    chunkRecords(store, since?.getTime(), currentViews(store), pagesOfWatch(store, watch)),
  );
}

/** One page's record, or undefined for a URL that the storage has not heard of. Works during a crawl. */
export async function readPage(url: string, options: ReadOptions = {}): Promise<PageRecord | undefined> {
  const { storage = DEFAULTS.storage } = options;
  return readRecord(storage, url);
}

/** The storage's watches, oldest first, each with its health. Works during a crawl. */
export async function readWatches({ storage = DEFAULTS.storage }: ReadOptions = {}): Promise<WatchRecord[]> {
  return readWatchList(storage);
}

/** The changes since the first crawl, oldest first. */
export async function* readChanges(options: ReadChangesOptions = {}): AsyncGenerator<ChangeRecord> {
  const { storage = DEFAULTS.storage, since, watch, when = [] } = options;
  yield* changesIn(storage, since?.getTime() ?? 0, watch, checkedConditions(when, 'The option "when"'));
}

/** What differs between two versions of a page: the latest two, unless others are named. */
export async function readDiff(
  url: string,
  options: ReadOptions & { from?: number; to?: number } = {},
): Promise<DiffRecord> {
  return diffIn(options.storage ?? DEFAULTS.storage, url, options);
}

/** The prices of a page and of its items, over its versions. */
export async function readPrices(url: string, options: ReadOptions = {}): Promise<PriceHistory> {
  return ask(options.storage ?? DEFAULTS.storage, (store) => priceHistoryOf(store, url));
}
