import { FreshetError } from '../model/errors.js';
import type { HostId, PageId, SweepKind } from '../model/page.js';
import { Column, PageList } from '../order/column.js';
import type { IsReady } from '../order/host-heaps.js';
import type { OutLink, Strategy } from '../order/strategy.js';
import { Lanes } from './lanes.js';

/** The sweep gets one first visit in so many, whatever its scores. The user asked for a range, so it gets more. */
const VISITS_PER_SWEEP_TURN: Record<SweepKind, number> = { range: 2, listing: 10 };

/** What the strategy knows of a page. It is `Released` once the strategy has given it out or heard of its visit. */
const Status = { Unknown: 0, Held: 1, Released: 2 } as const;

/**
 * The pages that wait for their first visit, in the strategy's order, with turns for the linear sweep.
 * A strategy may be a user's own, so politeness and the end of the crawl do not rely on it.
 */
export class Candidates {
  /** First visits handed out so far, in this run and before. */
  handedOut = 0;
  /** How many seeds, swept pages and visits the strategy has been told of in this process. */
  told = 0;
  /** What a checkpoint saves beside the strategy's own state. */
  readonly state = {
    hosts: Column.ofIntegers(),
    statuses: Column.ofBytes(),
    isLinked: Column.ofBytes(),
    swept: { range: new PageList(), listing: new PageList() },
    seeds: 0,
    /** A sound strategy cannot give more pages than it was told of. */
    pagesToGive: 0,
  };
  readonly #isWaiting = Column.ofBytes();
  readonly #countsByHost = new Map<HostId, number>();
  readonly #sweeps: Record<SweepKind, Lanes> = { range: new Lanes(), listing: new Lanes() };
  /** Pages that the strategy gave before their host was ready. */
  readonly #early = new Lanes();
  /** Hosts that were ready but got no page from the strategy. They are left out until it is told something new. */
  readonly #declined = new Set<HostId>();
  #size = 0;

  constructor(private readonly strategy: Strategy) {}

  get size(): number {
    return this.#size;
  }

  count(isCounted: (host: HostId) => boolean): number {
    let count = 0;
    for (const [host, waiting] of this.#countsByHost) if (isCounted(host)) count += waiting;
    return count;
  }

  /** About how many pages from sitemaps and feeds wait. */
  get listed(): number {
    return Math.min(this.#sweeps.listing.size, this.#size);
  }

  get hasSweepTurns(): boolean {
    return this.#sweeps.listing.size + this.#sweeps.range.size > 0;
  }

  /** Zero until it has been set. */
  hostOf(page: PageId): HostId {
    return this.state.hosts.get(page);
  }

  setHost(page: PageId, host: HostId): void {
    this.state.hosts.set(page, host);
  }

  knows(page: PageId): boolean {
    return this.state.statuses.get(page) !== Status.Unknown;
  }

  isReleased(page: PageId): boolean {
    return this.state.statuses.get(page) === Status.Released;
  }

  *hosts(): Generator<HostId> {
    for (const host of this.#countsByHost.keys()) if (!this.#declined.has(host)) yield host;
  }

  setWaiting(page: PageId, isWaiting: boolean): void {
    const change = Number(isWaiting) - this.#isWaiting.get(page);
    if (change === 0) return;
    const host = this.hostOf(page);
    const count = (this.#countsByHost.get(host) ?? 0) + change;
    if (count === 0) this.#countsByHost.delete(host);
    else this.#countsByHost.set(host, count);
    this.#isWaiting.set(page, Number(isWaiting));
    this.#size += change;
  }

  seeded(page: PageId): void {
    this.state.seeds++;
    this.#mention(page);
    this.#tell(1);
    this.strategy.seeded(page);
  }

  swept(page: PageId, kind?: SweepKind): void {
    if (kind) this.state.swept[kind].push(page);
    if (kind) this.#offerSweepTurn(page, kind);
    this.#mention(page);
    this.#tell(1);
    this.strategy.swept(page);
  }

  visited(page: PageId, links: readonly OutLink[]): void {
    for (const link of links) {
      this.state.isLinked.set(link.page, 1);
      this.#mention(link.page);
    }
    this.state.statuses.set(page, Status.Released);
    this.#tell(links.length);
    this.strategy.visited(page, links);
  }

  /** Lines the swept pages up for their turns. Call it after a restore, once it is known which of them wait. */
  resumeSweep(): void {
    for (const kind of ['range', 'listing'] as const)
      for (const page of this.state.swept[kind].slice()) this.#offerSweepTurn(page, kind);
  }

  take(isReady: IsReady): PageId | undefined {
    if (this.#size === 0) return undefined;
    const page =
      this.#takeSwept('listing', isReady) ??
      this.#takeSwept('range', isReady) ??
      this.#early.take(isReady, (early) => this.#waits(early)) ??
      this.#ask(isReady);
    if (page !== undefined) this.handedOut++;
    return page;
  }

  #waits(page: PageId): boolean {
    return this.#isWaiting.get(page) === 1;
  }

  #offerSweepTurn(page: PageId, kind: SweepKind): void {
    if (this.#waits(page)) this.#sweeps[kind].add(page, this.hostOf(page));
  }

  #takeSwept(kind: SweepKind, isReady: IsReady): PageId | undefined {
    const turn = this.handedOut + 1 - this.state.seeds;
    if (turn <= 0 || turn % VISITS_PER_SWEEP_TURN[kind] !== 0) return undefined;
    // A listed page that has a link is left to the strategy.
    return this.#sweeps[kind].take(
      isReady,
      (page) => this.#waits(page) && (kind === 'range' || !this.state.isLinked.get(page)),
    );
  }

  #ask(isReady: IsReady): PageId | undefined {
    for (let page = this.strategy.next(isReady); page !== undefined; page = this.strategy.next(isReady)) {
      if (this.state.pagesToGive-- <= 0) {
        throw new FreshetError(
          'usage',
          "The strategy's next() gives more pages than it was told of; it must take each page out of its queue, and return undefined when it has none.",
        );
      }
      this.state.statuses.set(page, Status.Released);
      // The strategy may still hold pages that were claimed or swept, or that were done before it heard of them.
      if (!this.#waits(page)) continue;
      if (isReady(this.hostOf(page))) return page;
      this.#early.add(page, this.hostOf(page));
    }
    for (const host of this.#countsByHost.keys()) if (isReady(host)) this.#declined.add(host);
    return undefined;
  }

  #mention(page: PageId): void {
    if (!this.knows(page)) this.state.statuses.set(page, Status.Held);
  }

  #tell(pages: number): void {
    this.told++;
    this.state.pagesToGive += pages;
    if (this.#declined.size > 0) this.#declined.clear();
  }
}
