import type { PageId } from '../model/page.js';
import { UNHELD, type WatchId } from '../model/watch.js';
import type { Dropped } from '../store/purge.js';
import type { Tables } from '../store/store.js';

type ReleaseTables = Tables<'transaction' | 'pages' | 'holders' | 'watches' | 'notes' | 'purge'>;

/** The sets of holders that have this watch alone. */
function setsOnlyOf({ holders }: Tables<'holders'>, watch: WatchId): number[] {
  return holders.of(watch).filter((set) => holders.holdings(set).length === 1);
}

/** What `--delete` would drop with a watch. */
export function droppedWith(store: Tables<'holders' | 'purge'>, watch: WatchId): Dropped {
  return store.purge.count(setsOnlyOf(store, watch));
}

export function dropSeeds({ watches, pages }: Tables<'watches' | 'pages'>, watch: WatchId): void {
  const urls = watches.seeds(watch).map(({ url }) => url);
  watches.dropSeeds(watch);
  pages.unseed(urls);
}

/** Takes a watch out of the database. Returns the pages that no other holds: they keep their history, and are not visited. */
export function releaseWatch(store: ReleaseTables, watch: WatchId): PageId[] {
  const { pages, holders, watches, notes } = store;
  return store.transaction(() => {
    const orphans = pages.idsAmong(setsOnlyOf(store, watch));
    dropSeeds(store, watch);
    for (const set of holders.of(watch)) {
      const rest = holders.without(set, watch);
      pages.handOver(set, rest);
      // The other watches now pay for these pages' visits, and so must plan them.
      for (const [other] of holders.holdings(rest)) notes.of(other).set('schedule', null);
    }
    watches.drop(watch);
    notes.dropAllOf(watch);
    notes.countRescope();
    return orphans;
  });
}

/** Deletes the pages that a watch has left, unless another has taken them since. None may be in a visit. */
export function deletePages(store: ReleaseTables, orphans: readonly PageId[]): void {
  store.transaction(() => {
    store.pages.retireIds();
    store.purge.drop(orphans.filter((id) => store.pages.get(id)?.holders === UNHELD));
    store.notes.set('ranked links', null);
    store.notes.countRescope();
  });
}
