import type { HostId } from '../model/page.js';
import type { Watch, WatchDirectory, WatchId } from '../model/watch.js';
import type { PageRow } from '../store/pages.js';
import type { Tables } from '../store/store.js';

/** During a first crawl every page is new, so a new page is not reported as a change. Each watch has its own. */
export class FirstCrawl {
  /** The same holds for a site that was added to `default` while it ran. */
  readonly addedHosts = new Set<HostId>();
  /** A named watch's first crawl is stored, so that it goes on in silence after a restart. */
  readonly #stored: Set<WatchId>;
  #inThisRun: 'all' | Watch | undefined;

  constructor(
    private readonly store: Tables<'watches'>,
    private readonly watches: WatchDirectory,
    private readonly runStartedAt: number,
  ) {
    this.#stored = new Set(store.watches.all().flatMap(({ id, isFirstCrawl }) => (isFirstCrawl ? id : [])));
  }

  /** The watches whose stored first crawl has not ended. */
  get unfinished(): Watch[] {
    return this.#stored.size === 0 ? [] : this.watches.all.filter(({ id }) => this.#stored.has(id));
  }

  async during(whose: 'all' | Watch, crawl: () => Promise<void>): Promise<void> {
    this.#inThisRun = whose;
    await crawl();
    this.#inThisRun = undefined;
  }

  begin({ id }: Watch): void {
    this.store.watches.update(id, { isFirstCrawl: 1 });
    this.#stored.add(id);
  }

  end({ id }: Watch): void {
    this.store.watches.update(id, { isFirstCrawl: 0 });
    this.#stored.delete(id);
  }

  isUnderWayFor(watch: Watch): boolean {
    return this.#inThisRun === 'all' || this.#inThisRun === watch || this.#stored.has(watch.id);
  }

  /** Whether a new page is no news to any of its watches. */
  covers(page: PageRow): boolean {
    return this.addedHosts.has(page.hostId) || this.watches.holdersOf(page).every((watch) => this.isUnderWayFor(watch));
  }

  /** Whether this very crawl stored a page. Nobody relies on such a page yet, so it may be corrected in silence. */
  hasStored(page: PageRow): boolean {
    return this.covers(page) && page.version === 1 && (page.changedAt ?? 0) >= this.runStartedAt;
  }
}
