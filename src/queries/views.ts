import type { Store } from '../store/store.js';
import { latestChanges } from './changes.js';
import { previewConditions } from './conditions.js';
import { graphOf } from './graph.js';
import { overviewOf } from './overview.js';
import { historyOf } from './page-history.js';
import { listPages } from './page-list.js';
import { priceHistoryOf } from './price-history.js';
import { ask, readDiff, readSearch, readStatus, readWhy } from './queries.js';
import { readQueue } from './queue.js';
import { previewOf } from './rule-preview.js';
import { suggestionsFor } from './rule-suggestions.js';
import { totalsOf } from './totals.js';
import { findWatches, readHoldings } from './watch-page.js';
import { readWatchList } from './watches.js';

/** Gives a query the storage's folder in place of its open store. */
function view<Values extends unknown[], Answer>(
  query: (store: Store, ...values: Values) => Answer,
): (storage: string, ...values: Values) => Answer {
  return (storage, ...values) => ask(storage, (store) => query(store, ...values));
}

/** What the dashboard and the MCP server may ask of a storage. Questions and answers are plain data. */
export const VIEWS = {
  status: readStatus,
  watches: readWatchList,
  conditions: view(previewConditions),
  watchPage: findWatches,
  holdings: readHoldings,
  diff: readDiff,
  why: readWhy,
  search: readSearch,
  queue: readQueue,
  overview: view(overviewOf),
  totals: view(totalsOf),
  pages: view(listPages),
  changes: view(latestChanges),
  graph: view(graphOf),
  page: view(historyOf),
  prices: view(priceHistoryOf),
  suggestions: view(suggestionsFor),
  preview: view(previewOf),
};

export type Views = typeof VIEWS;
