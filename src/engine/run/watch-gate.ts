import type { Frontier, Gatekeeper } from '../../frontier/frontier.js';
import type { Shares } from '../../frontier/shares.js';
import type { Throttle } from '../../frontier/throttle.js';
import type { HostId, PageId } from '../../model/page.js';
import type { HoldersId } from '../../model/watch.js';
import type { PageLimit } from '../../record/page-limit.js';
import type { LiveWatches } from '../../settings/live-watches.js';
import type { PageStub } from '../../store/pages.js';
import type { Tables } from '../../store/store.js';

/**
 * Keeps back the pages of watches that are paused or at their page limit. Mostly that closes their hosts to first visits.
 * Where another watch keeps a host open, such a page is parked when the frontier hands it out.
 */
export class WatchGate implements Gatekeeper {
  readonly #parked = new Map<HoldersId, PageId[]>();
  readonly #shares: Shares = {
    isOpen: (host) => this.limit.admitsOn(host),
    ownerOf: (host) => this.watches.on(host).find(({ isServed }) => isServed)?.id ?? 0,
  };

  constructor(
    private readonly store: Tables<'pages'>,
    private readonly watches: LiveWatches,
    private readonly throttle: Throttle,
    private readonly limit: PageLimit,
  ) {}

  readyAt(host: HostId): number {
    return this.throttle.readyAt(host);
  }

  isGivenUp(host: HostId): boolean {
    return this.throttle.isGivenUp(host);
  }

  room(): number {
    return this.limit.room;
  }

  shares(): Shares | undefined {
    return this.watches.all.length > 1 ? this.#shares : undefined;
  }

  /** Whether a leased page may be visited. If it may, `release` must follow. */
  admit(page: PageStub): boolean {
    const isFirstVisit = page.state === 'queued';
    const mayGo = isFirstVisit && this.shares() ? this.limit.admits(page) : this.watches.isServed(page);
    if (!isFirstVisit) return mayGo;
    if (mayGo) this.limit.beginFirstVisit(page);
    else if (!this.#parked.get(page.holders)?.push(page.id)) this.#parked.set(page.holders, [page.id]);
    return mayGo;
  }

  release(page: PageId, frontier: Frontier): void {
    this.limit.endVisit(page);
    this.unpark(frontier, (holders) => this.limit.admits({ holders }));
  }

  /** Queues parked pages again: all of them, unless some holders are picked. */
  unpark(frontier: Frontier, isPicked: (holders: HoldersId) => boolean = () => true): void {
    for (const [holders, ids] of this.#parked) {
      if (!isPicked(holders)) continue;
      this.#parked.delete(holders);
      for (const page of ids.map((id) => this.store.pages.get(id))) if (page?.state === 'queued') frontier.queue(page);
    }
  }
}
