import type { WATCH_FILTERS, WATCH_SORTS } from '../model/choices.js';
import type { Dropped } from '../store/purge.js';
import { ask, hasCrawl } from './queries.js';
import { readChangesIn } from './unread.js';
import { readWatchList, type WatchRecord } from './watches.js';

type Filter = (typeof WATCH_FILTERS)[number];
type Sort = (typeof WATCH_SORTS)[number];

export interface WatchSummary extends WatchRecord {
  /** Its changes that have not been marked as read. */
  readonly unread: number;
}

export interface WatchQuery {
  /** Part of a name or of a seed. */
  readonly q?: string | undefined;
  readonly only?: Filter | undefined;
  readonly sort?: Sort | undefined;
  readonly limit?: number | undefined;
  readonly offset?: number | undefined;
}

export interface WatchPage {
  /** The watches that match. */
  readonly total: number;
  /** Of the whole storage. */
  readonly counts: Readonly<Record<Filter | 'all', number>>;
  readonly watches: readonly WatchSummary[];
}

const FILTERS: Record<Filter, (watch: WatchSummary) => boolean> = {
  troubled: ({ state, health }) => state === 'active' && health.some((site) => site.state !== 'up'),
  unread: ({ unread }) => unread > 0,
  paused: ({ state }) => state === 'paused',
};

type Order = (one: WatchSummary, other: WatchSummary) => number;
const rising =
  (keyOf: (watch: WatchSummary) => number): Order =>
  (one, other) =>
    keyOf(one) - keyOf(other);
const timeOr = (time: string | null, none: number): number => (time === null ? none : Date.parse(time));
const NAMES = new Intl.Collator('en', { numeric: true });

const ORDERS: Record<Sort, Order> = {
  age: () => 0,
  name: (one, other) => NAMES.compare(one.name, other.name),
  // Pausing a watch that is well does not move it, so its row stays under the pointer.
  attention: rising((watch) => (FILTERS.troubled(watch) ? 0 : FILTERS.unread(watch) ? 1 : 2)),
  lastChangeAt: rising(({ lastChangeAt }) => -timeOr(lastChangeAt, 0)),
  nextVisitAt: rising(({ nextVisitAt }) => timeOr(nextVisitAt, Number.MAX_SAFE_INTEGER)),
};

/** Some of the watches. Those that an order does not tell apart come oldest first. */
export function findWatches(storage: string, query: WatchQuery): WatchPage {
  const { q = '', only, sort = 'age', limit = Infinity, offset = 0 } = query;
  const unread = hasCrawl(storage) ? unreadByWatch(storage) : undefined;
  const all = readWatchList(storage).map((watch) => ({ ...watch, unread: unread?.get(watch.name) ?? 0 }));
  const words = q.trim().toLowerCase();
  const found = all
    .filter((watch) => !only || FILTERS[only](watch))
    .filter(({ name, seeds }) => [name, ...seeds].some((text) => text.toLowerCase().includes(words)));
  const count = (filter: Filter): number => all.filter(FILTERS[filter]).length;
  return {
    total: found.length,
    counts: { all: all.length, troubled: count('troubled'), unread: count('unread'), paused: count('paused') },
    watches: found.sort(ORDERS[sort]).slice(offset, offset + limit),
  };
}

/** The pages with content that no other watch holds, and their versions: what deleting a watch would drop. */
export function readHoldings(storage: string, name: string): Dropped {
  if (!hasCrawl(storage)) return { pages: 0, versions: 0 };
  return ask(storage, ({ watches, holders, purge }) =>
    purge.count(watches.pagesOf(name).filter((set) => holders.holdings(set).length === 1)),
  );
}

function unreadByWatch(storage: string): Map<string, number> {
  return ask(storage, (store) => {
    const counts = new Map<string, number>();
    for (const { holders, count } of store.changes.countUnread(readChangesIn(store)))
      for (const name of store.watches.namesOf({ holders })) counts.set(name, (counts.get(name) ?? 0) + count);
    return counts;
  });
}
