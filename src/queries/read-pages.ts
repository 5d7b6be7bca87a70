import { type ChunkRecord, chunkRecords } from '../deliver/export/chunk-records.js';
import { DEFAULTS } from '../model/choices.js';
import type { PageRecord } from '../model/page.js';
import { currentViews } from './current-view.js';
import { readRecord, readRecords, stream } from './queries.js';

export interface ReadOptions {
  /** `./storage` by default. */
  storage?: string;
}

export interface ReadPagesOptions extends ReadOptions {
  /** Every record, not only those in state `ok`. */
  all?: boolean;
  /** Only pages that were added, changed or removed from this time on. */
  since?: Date;
}

/** The stored pages, one at a time, in the order of the crawl. Works during a crawl. */
export async function* readPages(options: ReadPagesOptions = {}): AsyncGenerator<PageRecord> {
  const { storage = DEFAULTS.storage, all, since } = options;
  yield* readRecords(storage, { all, since: since?.getTime() });
}

/** The stored pages, split by heading. With `since`, only the chunks that were added, changed or removed from then on. */
export async function* readChunks(options: Omit<ReadPagesOptions, 'all'> = {}): AsyncGenerator<ChunkRecord> {
  const { storage = DEFAULTS.storage, since } = options;
  yield* stream(storage, (store) => chunkRecords(store, since?.getTime(), currentViews(store)));
}

/** One page's record, or undefined for a URL that the storage has not heard of. Works during a crawl. */
export async function readPage(url: string, options: ReadOptions = {}): Promise<PageRecord | undefined> {
  const { storage = DEFAULTS.storage } = options;
  return readRecord(storage, url);
}
