import type { HostId, PageId, PageState } from '../model/page.js';
import type { HoldersId, Watch, WatchDirectory } from '../model/watch.js';
import type { Tables } from '../store/store.js';

type Held = { readonly holders: HoldersId };

/** Counts each watch's stored pages against its `--max-pages`. */
export class PageLimit {
  /** Only of watches that have a limit, and only once it has been asked about. */
  readonly #stored = new Map<Watch, number>();
  readonly #firstVisits = new Map<PageId, readonly Watch[]>();
  #revision = 0;

  constructor(
    private readonly store: Tables<'stats'>,
    private readonly watches: WatchDirectory,
  ) {}

  /** How many more pages the served watches may store. */
  get room(): number {
    let room = 0;
    for (const watch of this.watches.all) {
      if (watch.isServed && watch.hasSeeds) room += Math.max(this.roomOf(watch), 0);
      if (room === Infinity) break;
    }
    return room;
  }

  roomOf(watch: Watch): number {
    const { maxPages } = watch.settings;
    if (maxPages === Infinity) return Infinity;
    if (this.#revision !== this.watches.revision) this.#stored.clear();
    this.#revision = this.watches.revision;
    const stored = this.#stored.get(watch) ?? this.store.stats.storedPages(this.watches.pagesOf(watch));
    this.#stored.set(watch, stored);
    return maxPages - stored;
  }

  /** Whether a served watch would have room for a page, even if all the first visits under way stored theirs. */
  admits(page: Held): boolean {
    return this.watches.holdersOf(page).some((watch) => this.#admits(watch));
  }

  admitsOn(host: HostId): boolean {
    return this.watches.on(host).some((watch) => this.#admits(watch));
  }

  beginFirstVisit(page: Held & { readonly id: PageId }): void {
    this.#firstVisits.set(page.id, this.watches.holdersOf(page));
  }

  endVisit(page: PageId): void {
    this.#firstVisits.delete(page);
  }

  moved(page: Held, from: PageState, to: PageState): void {
    this.#add(page, Number(to === 'ok') - Number(from === 'ok'));
  }

  /** A page has gone from some holders to others. */
  handedOver(page: Held & { readonly state: PageState }, from: HoldersId): void {
    if (page.state !== 'ok') return;
    this.#add({ holders: from }, -1);
    this.#add(page, 1);
  }

  #admits(watch: Watch): boolean {
    if (!watch.isServed) return false;
    const room = this.roomOf(watch);
    if (room > this.#firstVisits.size) return true;
    return room > [...this.#firstVisits.values()].filter((holders) => holders.includes(watch)).length;
  }

  #add(page: Held, change: number): void {
    for (const watch of this.watches.holdersOf(page)) {
      const stored = this.#stored.get(watch);
      if (stored !== undefined) this.#stored.set(watch, stored + change);
    }
  }
}
