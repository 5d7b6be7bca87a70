export type { ChunkRecord } from './deliver/export/chunk-records.js';
export { crawl, refresh, watch } from './engine/commands.js';
export type { CrawlOptions, RefreshOptions } from './engine/options.js';
export { createRequestQueue } from './engine/request-queue.js';
export { type AlertTest, type TestAlertOptions, testAlert } from './engine/test-alert.js';
export {
  type AddWatchOptions,
  addWatch,
  pauseWatch,
  removeWatch,
  resumeWatch,
  setWatch,
  type WatchOptions,
} from './engine/watches.js';
export { FreshetError } from './model/errors.js';
export type { CrawlEvent, Summary, VisitEvent } from './model/events.js';
export type { PageRecord } from './model/page.js';
export type { Strategy, StrategyContext } from './order/strategy.js';
export {
  readChanges,
  readChunks,
  readDiff,
  readPage,
  readPages,
  readPrices,
  readWatches,
} from './queries/read-pages.js';
export type { WatchRecord } from './queries/watches.js';
