import { type Clock, SYSTEM_CLOCK } from '../model/clock.js';
import { type HostId, isUnfollowed, type PageId, type SweepKind } from '../model/page.js';
import { Column } from '../order/column.js';
import type { IsReady } from '../order/host-heaps.js';
import type { OutLink, Strategy } from '../order/strategy.js';
import type { PageStub } from '../store/pages.js';
import { Candidates } from './candidates.js';
import { Lanes } from './lanes.js';
import { type Shares, WatchRotation } from './shares.js';

export type KnownPage = Pick<PageStub, 'id' | 'hostId' | 'state'> & Partial<Pick<PageStub, 'skipReason'>>;

/** What the frontier asks before it hands out a page. */
export interface Gatekeeper {
  /** The time from which a host may be visited; Infinity if that is not yet known. */
  readyAt(host: HostId): number;
  /** Whether a host has failed so often that the run does not wait for its pages. */
  isGivenUp(host: HostId): boolean;
  /** How many more pages may be stored. */
  room(): number;
  /** Undefined while there is only one watch. */
  shares?(): Shares | undefined;
}

const OPEN_GATE: Gatekeeper = { readyAt: () => 0, isGivenUp: () => false, room: () => Infinity };

export interface FrontierOptions {
  readonly gate?: Gatekeeper;
  readonly clock?: Clock;
  /** Only pages that a person asked for are handed out, and the frontier is finished once they are. */
  readonly onlyRequested?: boolean;
}

/** The first visits of earlier runs, which a frontier loads only when it needs them. */
export interface Backlog {
  hasQueued(): boolean;
  /** Tells the candidates everything that the store holds. Returns the pages that are queued. */
  restore(): readonly PageId[];
}

/** A waiting page is either `WithStrategy`, which decides when it goes, or `InLine` in a first-in, first-out lane. */
const Place = { Unknown: 0, WithStrategy: 1, InLine: 2, Leased: 3, Done: 4 } as const;

interface Lease {
  readonly page: PageId;
  readonly isRevisit: boolean;
}

/**
 * Everything that waits for a visit. The strategy orders first visits; revisits and retries stand in line by host.
 * Leases are not stored. A page stays queued or due in the store until its visit is committed, so a crash needs no repair.
 */
export class Frontier<Order extends Strategy = Strategy> {
  readonly strategy: Order;
  readonly candidates: Candidates;
  readonly #place = Column.ofBytes();
  /** First visits that the strategy has already handed out once. */
  readonly #again = new Lanes();
  readonly #due = new Lanes();
  /** Pages that a person asked for. Each may also be in another line, which then skips it. */
  readonly #rushed = new Lanes();
  readonly #rushing = new Set<PageId>();
  readonly #leases = new Map<PageId, Lease>();
  #retries: (Lease & { until: number })[] = [];
  readonly #rotation = new WatchRotation();
  #isRevisitsTurn = true;
  /** Set until it is restored. Meanwhile the strategy is told nothing, because the restore will read it all from the store. */
  #backlog: Backlog | undefined;
  /** Undefined until the backlog has been asked. */
  #backlogHasQueued: boolean | undefined;
  /** Only rushed pages are handed out meanwhile. */
  isPaused = false;
  readonly clock: Clock;
  private readonly gate: Gatekeeper;
  private readonly onlyRequested: boolean;

  constructor(
    createStrategy: (context: { hostOf(page: PageId): HostId }) => Order,
    { gate = OPEN_GATE, clock = SYSTEM_CLOCK, onlyRequested = false }: FrontierOptions = {},
  ) {
    this.gate = gate;
    this.clock = clock;
    this.onlyRequested = onlyRequested;
    this.strategy = createStrategy({ hostOf: (page) => this.hostOf(page) });
    this.candidates = new Candidates(this.strategy);
  }

  hostOf(page: PageId): HostId {
    return this.candidates.hostOf(page);
  }

  /** Pages that wait or are leased. */
  get size(): number {
    this.#restoreIfNeeded();
    const handedOut = [...this.#retries, ...this.#leases.values()];
    const firstHandedOut = this.#firstVisitsIn(handedOut);
    const isOpen = this.gate.shares?.()?.isOpen;
    const waiting = isOpen
      ? this.candidates.count(isOpen) + this.#again.count(isOpen)
      : this.candidates.size + this.#again.size;
    const firstVisits = waiting + firstHandedOut;
    const revisits = this.#rushed.size + this.#due.size + handedOut.length - firstHandedOut;
    return Math.min(firstVisits, Math.max(this.gate.room(), 0)) + revisits;
  }

  /** About how many pages from sitemaps and feeds wait. */
  get listed(): number {
    this.#restoreIfNeeded();
    return this.candidates.listed;
  }

  /** Whether the strategy alone decides the order of the first visits that wait. */
  get isInStrategyOrder(): boolean {
    return this.#again.size === 0 && !this.candidates.hasSweepTurns;
  }

  /** The backlog is restored once it has a queued page and there is room to store one. */
  restoreLater(backlog: Backlog): void {
    this.#backlog = backlog;
  }

  /** Call it when more of the backlog may be wanted, as when a watch is resumed. */
  recheckBacklog(): void {
    this.#backlogHasQueued = undefined;
  }

  restoreNow(): void {
    const backlog = this.#backlog;
    if (!backlog) return;
    this.#backlog = undefined;
    // A checkpoint replaces the hosts, and may not know the pages that are being revisited.
    const held: [PageId, HostId][] = [];
    this.#place.forEach((page) => {
      if (this.holds(page)) held.push([page, this.hostOf(page)]);
    });
    const queued = backlog.restore();
    for (const [page, host] of held) this.candidates.setHost(page, host);
    for (const page of queued) {
      if (this.#place.get(page) > Place.WithStrategy) continue;
      // A released page was being visited when the checkpoint was saved, or has been queued again since.
      if (this.candidates.isReleased(page)) this.#queueAgain(page);
      else this.#move(page, Place.WithStrategy);
    }
    this.candidates.resumeSweep();
  }

  seed(page: KnownPage): void {
    this.#admit(page);
    if (!this.#backlog) this.candidates.seeded(page.id);
  }

  /** Queues a page that no link in hand leads to, unless it already waits. */
  queue(page: KnownPage): void {
    if (this.#admit(page)) this.candidates.swept(page.id);
  }

  /** Takes a page from the linear sweep. The strategy is told even if a link came first, so that all get a starting score. */
  sweep(page: KnownPage, kind: SweepKind): void {
    if (isUnfollowed(page)) return;
    this.#admit(page);
    if (!this.#backlog) this.candidates.swept(page.id, kind);
  }

  /** Tells the strategy a page's links, and queues those that are in state `queued`. */
  visited(page: KnownPage, targets: readonly KnownPage[], texts: readonly string[] = []): void {
    this.#admit(page);
    const links: OutLink[] = [];
    targets.forEach((target, index) => {
      if (target.id === page.id || isUnfollowed(target)) return;
      this.#admit(target);
      links.push({ page: target.id, text: texts[index] ?? '' });
    });
    if (!this.#backlog) this.candidates.visited(page.id, links);
  }

  revisit({ id, hostId }: KnownPage, end: 'front' | 'back' = 'back'): void {
    if (this.holds(id)) return;
    this.candidates.setHost(id, hostId);
    this.#move(id, Place.InLine);
    this.#due.add(id, hostId, end);
  }

  /** Puts a page before all others, unless it is being visited. */
  rush({ id, hostId }: KnownPage): void {
    if (this.#rushing.has(id) || this.#place.get(id) === Place.Leased) return;
    this.#retries = this.#retries.filter(({ page }) => page !== id);
    this.candidates.setHost(id, hostId);
    this.#move(id, Place.InLine);
    this.#rushing.add(id);
    this.#rushed.add(id, hostId);
  }

  /** Puts a queued page before its host's other first visits. */
  advance({ id, hostId }: KnownPage): void {
    if (this.#place.get(id) !== Place.WithStrategy) return;
    this.#move(id, Place.InLine);
    this.#again.add(id, hostId, 'front');
  }

  isLeased(page: PageId): boolean {
    return this.#leases.has(page);
  }

  /** Whether a page waits or is being visited. */
  holds(page: PageId): boolean {
    const place = this.#place.get(page);
    return place !== Place.Unknown && place !== Place.Done;
  }

  /** The revisits that wait or are being made, except on hosts that are given up. */
  revisitsUnderWay(): number {
    const handedOut = [...this.#retries, ...this.#leases.values()].filter(
      ({ page, isRevisit }) => isRevisit && !this.gate.isGivenUp(this.hostOf(page)),
    );
    return handedOut.length + this.#due.count((host) => !this.gate.isGivenUp(host));
  }

  /** Takes a page out of the queue, because another page's visit led to it. False if a visit of its own is under way or in line. */
  claim(page: PageId): boolean {
    if (this.#place.get(page) === Place.Leased || this.#place.get(page) === Place.InLine) return false;
    this.#move(page, Place.Done);
    return true;
  }

  /** The time from which `lease` has a page to give; Infinity if time alone will bring none. */
  readyAt(): number {
    const now = this.clock.now();
    this.#lineUpRetries(now);
    let earliest = this.#retries.reduce((soonest, { until }) => Math.min(soonest, until), Infinity);
    for (const host of this.#takesOnlyRushed ? this.#rushed.hosts() : this.#hostsWithWork(this.#hasRoom())) {
      earliest = Math.min(earliest, this.gate.readyAt(host));
      if (earliest <= now) break;
    }
    return earliest;
  }

  /** False while any page waits, even if none is ready yet. */
  isFinished(): boolean {
    if (this.onlyRequested)
      return this.#leases.size === 0 && [...this.#rushing].every((page) => this.gate.isGivenUp(this.hostOf(page)));
    const hasRoom = this.#hasRoom();
    const mayGoOn = ({ page, isRevisit }: Lease): boolean =>
      (isRevisit || (hasRoom && this.gate.shares?.()?.isOpen(this.hostOf(page)) !== false)) &&
      !this.gate.isGivenUp(this.hostOf(page));
    if (this.#leases.size > 0 || this.#retries.some(mayGoOn)) return false;
    for (const host of this.#hostsWithWork(hasRoom)) if (!this.gate.isGivenUp(host)) return false;
    return true;
  }

  /** Revisits and first visits take turns, so that neither starves the other. */
  lease(): PageId | undefined {
    const now = this.clock.now();
    this.#lineUpRetries(now);
    const isReady = (host: HostId): boolean => this.gate.readyAt(host) <= now;
    const rushed = this.#rushed.take(isReady);
    if (rushed !== undefined) return this.#handOut(rushed, true);
    for (const isRevisit of this.#takesOnlyRushed ? [] : [this.#isRevisitsTurn, !this.#isRevisitsTurn]) {
      const page = isRevisit ? this.#takeFrom(this.#due, isReady) : this.#takeFirstVisit(isReady);
      if (page === undefined) continue;
      this.#isRevisitsTurn = !isRevisit;
      return this.#handOut(page, isRevisit);
    }
    return undefined;
  }

  finish(page: PageId): void {
    this.#rushing.delete(page);
    if (this.#leases.delete(page)) this.#move(page, Place.Done);
  }

  /** Ends a lease. The page is handed out again, ahead of its host's others, from the given time. */
  retry(page: PageId, until: number): void {
    const lease = this.#leases.get(page);
    if (!lease) return;
    this.#leases.delete(page);
    this.#move(page, Place.InLine);
    this.#retries.push({ ...lease, until });
  }

  /** Returns whether the page is queued for the first time, so that the strategy must be told of it. */
  #admit({ id, hostId, state }: KnownPage): boolean {
    if (this.holds(id)) return false;
    const isQueued = state === 'queued';
    if (this.#backlog) {
      if (isQueued) this.#backlogHasQueued = true;
      if (isQueued) this.#move(id, Place.Unknown);
      return false;
    }
    const isNew = this.#place.get(id) === Place.Unknown && !this.candidates.knows(id);
    this.candidates.setHost(id, hostId);
    if (isQueued && !isNew) this.#queueAgain(id);
    else this.#move(id, isQueued ? Place.WithStrategy : Place.Done);
    return isQueued && isNew;
  }

  #queueAgain(page: PageId): void {
    this.#move(page, Place.InLine);
    this.#again.add(page, this.hostOf(page));
  }

  get #takesOnlyRushed(): boolean {
    return this.isPaused || this.onlyRequested;
  }

  #handOut(page: PageId, isRevisit: boolean): PageId {
    this.#move(page, Place.Leased);
    this.#leases.set(page, { page, isRevisit });
    return page;
  }

  #takeFrom(lanes: Lanes, isReady: IsReady): PageId | undefined {
    return lanes.take(isReady, (page) => this.#place.get(page) === Place.InLine && !this.#rushing.has(page));
  }

  #takeFirstVisit(isReady: IsReady): PageId | undefined {
    if (!this.#hasRoom()) return undefined;
    const shares = this.gate.shares?.();
    const mayGo = shares ? this.#rotation.next(this.#hostsWithFirstVisits(), shares, isReady) : isReady;
    return mayGo && (this.#takeFrom(this.#again, mayGo) ?? this.candidates.take(mayGo));
  }

  #restoreIfNeeded(): void {
    if (!this.#backlog || this.gate.room() <= 0) return;
    this.#backlogHasQueued ??= this.#backlog.hasQueued();
    if (this.#backlogHasQueued) this.restoreNow();
  }

  #hasRoom(): boolean {
    this.#restoreIfNeeded();
    return this.gate.room() > this.#firstVisitsIn([...this.#leases.values()]);
  }

  #firstVisitsIn(leases: readonly Lease[]): number {
    return leases.filter(({ isRevisit }) => !isRevisit).length;
  }

  *#hostsWithWork(hasRoom: boolean): Generator<HostId> {
    yield* this.#rushed.hosts();
    yield* this.#due.hosts();
    if (!hasRoom) return;
    const shares = this.gate.shares?.();
    for (const host of this.#hostsWithFirstVisits()) if (!shares || shares.isOpen(host)) yield host;
  }

  *#hostsWithFirstVisits(): Generator<HostId> {
    yield* this.#again.hosts();
    yield* this.candidates.hosts();
  }

  #lineUpRetries(now: number): void {
    if (this.#retries.length === 0) return;
    for (const { page, isRevisit, until } of this.#retries) {
      const lanes = this.#rushing.has(page) ? this.#rushed : isRevisit ? this.#due : this.#again;
      if (until <= now) lanes.add(page, this.hostOf(page), 'front');
    }
    this.#retries = this.#retries.filter(({ until }) => until > now);
  }

  #move(page: PageId, place: number): void {
    this.#place.set(page, place);
    this.candidates.setWaiting(page, place === Place.WithStrategy);
  }
}
