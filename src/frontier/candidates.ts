import { FreshetError } from '../model/errors.js';
import type { HostId, PageId, SweepKind } from '../model/page.js';
import { Column } from '../order/column.js';
import type { OutLink, Strategy } from '../order/strategy.js';
import { Lanes } from './lanes.js';

/** The sweep gets one first visit in so many, whatever the strategy thinks. A range was asked for, so it gets more. */
const VISITS_PER_SWEEP_TURN: Record<SweepKind, number> = { range: 2, listing: 10 };

type IsReady = (host: HostId) => boolean;

/**
 * The pages that wait for their first visit, in the strategy's order, with the linear sweep beside it.
 * A strategy may be a user's own, so manners and an end to the crawl do not depend on it.
 */
export class Candidates {
  /** First visits handed out so far, in this run and before. */
  handedOut = 0;
  readonly #isWaiting = Column.ofIntegers();
  readonly #isLinked = Column.ofIntegers();
  readonly #countsByHost = new Map<HostId, number>();
  readonly #sweeps: Record<SweepKind, Lanes> = { range: new Lanes(), listing: new Lanes() };
  /** Pages that the strategy gave before their host was ready. */
  readonly #early = new Lanes();
  /** Hosts that were ready and got no page from the strategy. They are not asked about until it has heard something new. */
  readonly #declined = new Set<HostId>();
  #size = 0;
  #seeds = 0;
  /** The strategy cannot honestly give more pages than it was told of. */
  #credit = 0;

  constructor(
    private readonly strategy: Strategy,
    private readonly hostOf: (page: PageId) => HostId,
  ) {}

  get size(): number {
    return this.#size;
  }

  /** About how many pages from sitemaps and feeds wait. */
  get listed(): number {
    return Math.min(this.#sweeps.listing.size, this.#size);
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
    this.#seeds++;
    this.#tell(1);
    this.strategy.seeded(page);
  }

  swept(page: PageId, kind?: SweepKind): void {
    if (kind && this.#isWaiting.get(page)) this.#sweeps[kind].add(page, this.hostOf(page), 'back');
    this.#tell(1);
    this.strategy.swept(page);
  }

  visited(page: PageId, links: readonly OutLink[]): void {
    for (const link of links) this.#isLinked.set(link.page, 1);
    this.#tell(links.length);
    this.strategy.visited(page, links);
  }

  take(isReady: IsReady): PageId | undefined {
    if (this.#size === 0) return undefined;
    const page =
      this.#takeSwept('listing', isReady) ??
      this.#takeSwept('range', isReady) ??
      this.#takeFrom(this.#early, isReady) ??
      this.#ask(isReady);
    if (page !== undefined) this.handedOut++;
    return page;
  }

  #takeSwept(kind: SweepKind, isReady: IsReady): PageId | undefined {
    const turn = this.handedOut + 1 - this.#seeds;
    if (turn <= 0 || turn % VISITS_PER_SWEEP_TURN[kind] !== 0) return undefined;
    // A listed page that has a link is the strategy's to judge.
    return this.#takeFrom(this.#sweeps[kind], isReady, (page) => kind === 'range' || !this.#isLinked.get(page));
  }

  #takeFrom(lanes: Lanes, isReady: IsReady, isWanted = (_: PageId): boolean => true): PageId | undefined {
    let page = lanes.take(isReady);
    while (page !== undefined && !(this.#isWaiting.get(page) && isWanted(page))) page = lanes.take(isReady);
    return page;
  }

  #ask(isReady: IsReady): PageId | undefined {
    for (let page = this.strategy.next(isReady); page !== undefined; page = this.strategy.next(isReady)) {
      if (this.#credit-- <= 0) {
        throw new FreshetError(
          'usage',
          "The strategy's next() gives more pages than it was told of; it must take each page out of its queue, and return undefined when it has none.",
        );
      }
      // The strategy may still hold pages that were claimed or swept, or that were done before it heard of them.
      if (this.#isWaiting.get(page) !== 1) continue;
      if (isReady(this.hostOf(page))) return page;
      this.#early.add(page, this.hostOf(page), 'back');
    }
    for (const host of this.#countsByHost.keys()) if (isReady(host)) this.#declined.add(host);
    return undefined;
  }

  #tell(pages: number): void {
    this.#credit += pages;
    if (this.#declined.size > 0) this.#declined.clear();
  }
}
