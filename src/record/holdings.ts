import type { HostId, SkipReason } from '../model/page.js';
import { DEFAULT_WATCH_ID, type HoldersId, UNHELD } from '../model/watch.js';
import type { LiveWatch, LiveWatches } from '../settings/live-watches.js';
import type { Refusal } from '../site/scope.js';
import type { Holding } from '../store/holders.js';
import type { PageStub } from '../store/pages.js';
import type { Tables } from '../store/store.js';

/** Who must hear when a page's watches change. */
export interface HoldingsListener {
  /** Whether a watch may hold one more stored page. */
  hasRoom(watch: LiveWatch): boolean;
  moved(page: PageStub, from: HoldersId): void;
}

const NO_LISTENER: HoldingsListener = { hasRoom: () => true, moved: () => {} };

/** A page's own depth counts from the seeds of all watches. `default` goes by that, as in the first release. */
export function countsOwnDepth({ id, scope }: LiveWatch): boolean {
  return id !== DEFAULT_WATCH_ID && scope.limitsDepth;
}

/**
 * Decides which watches hold a page. A page offers its watches to the pages that it links to, and each of those
 * watches takes the ones that its scope accepts. So a watch holds what its own crawl would have found.
 */
export class Holdings {
  constructor(
    private readonly store: Tables<'holders' | 'pages'>,
    private readonly watches: LiveWatches,
    private readonly listener: HoldingsListener = NO_LISTENER,
  ) {}

  offerBy(watches: readonly LiveWatch[], depth: number): HoldersId {
    return this.store.holders.idOf(watches.map((watch) => [watch.id, countsOwnDepth(watch) ? depth : null]));
  }

  /** What a page offers to those that it leads to. A redirect adds nothing to the depth. */
  offerOf(page: Pick<PageStub, 'holders'>, steps: 0 | 1): HoldersId {
    const holdings = this.store.holders.holdings(page.holders);
    if (steps === 0 || holdings.every(([, depth]) => depth === null)) return page.holders;
    return this.store.holders.idOf(holdings.map(([watch, depth]) => [watch, depth === null ? null : depth + steps]));
  }

  /** The watches of an offer that accept a URL or, if none does, the first one's reason. */
  judge(offer: HoldersId, url: string, depth: number): { holders: HoldersId; refusal?: Refusal } {
    const offered = this.store.holders.holdings(offer);
    let refusal: Refusal | undefined;
    const accepting = offered.filter(([id, own]) => {
      const scope = this.watches.get(id)?.scope;
      const reason = scope ? scope.refusal(url, own ?? depth) : 'out-of-scope';
      refusal ??= reason;
      return reason === undefined;
    });
    if (accepting.length === 0) return { holders: UNHELD, refusal: refusal ?? 'out-of-scope' };
    return { holders: refusal ? this.store.holders.idOf(accepting) : offer };
  }

  /** A page's holders together with some more, each at the lesser depth. */
  joined(page: PageStub, more: HoldersId): HoldersId {
    if (more === UNHELD || more === page.holders) return page.holders;
    const depths = new Map(this.store.holders.holdings(page.holders));
    for (const [id, depth] of this.store.holders.holdings(more)) {
      const watch = this.watches.get(id);
      const isFull = page.state === 'ok' && watch && !watch.scope.isSeed(page.url) && !this.listener.hasRoom(watch);
      if (isFull && !depths.has(id)) continue;
      depths.set(id, depth === null ? null : Math.min(depth, depths.get(id) ?? depth));
    }
    return this.store.holders.idOf([...depths] as Holding[]);
  }

  /** Stores a page's holders. `reason` says why it is skipped, if it is left with none and has not been visited. */
  set(page: PageStub, holders: HoldersId, reason: SkipReason = 'out-of-scope'): PageStub {
    if (holders === page.holders) return page;
    if (holders === UNHELD) this.store.pages.letGo(page.id, reason);
    else this.store.pages.update(page.id, { holders });
    const moved = { ...page, holders };
    this.noteHost(moved);
    this.listener.moved(moved, page.holders);
    return moved;
  }

  noteHost(page: { readonly holders: HoldersId; readonly hostId: HostId }): void {
    for (const watch of this.watches.holdersOf(page)) this.watches.noteHost(watch, page.hostId);
  }
}
