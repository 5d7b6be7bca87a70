import { type Clock, SYSTEM_CLOCK } from '../model/clock.js';
import type { HostId } from '../model/page.js';
import { Pace } from './pace.js';
import { Stalls } from './stalls.js';

/** One visit's claim on its host. */
export interface Turn {
  /** Call it when a request has been sent. The host's delay counts from the latest one. */
  sent(): void;
  end(): void;
}

interface HostState {
  readonly host: HostId;
  nextAt: number;
  /** Undefined until the host's robots.txt has been read. */
  crawlDelay: number | undefined;
  /** Turns that have sent nothing yet. */
  unsent: number;
  holds: number;
  /** Visits under way that wait for one more turn. They go before any new visit. */
  waiters: number;
  givenUpUntil: number;
  readonly pace: Pace;
}

/**
 * Knows when each host may be visited next.
 * Invariant: a host with a delay has at most one turn that has not sent its request, and gives the next turn
 * only that delay after the last request left. So the gap holds at the server, however long a tab takes to start.
 */
export class Throttle {
  readonly #hosts = new Map<HostId, HostState>();
  /** Called when a host may have become ready. */
  onChange: () => void = () => {};
  /** Whether a host's share of the run has room for another visit. */
  admits: (host: HostId) => boolean = () => true;
  /** The network keeps the real time, so these do not go by the engine's clock. */
  readonly stalls = new Stalls();

  constructor(
    private readonly delay: number | ((host: HostId) => number),
    readonly clock: Clock = SYSTEM_CLOCK,
  ) {
    this.stalls.listen(() => this.onChange());
  }

  /** Infinity while that depends on something other than time. */
  readyAt(host: HostId): number {
    return this.admits(host) ? this.#nextTurnAt(host) : Infinity;
  }

  /** Whether a visit that is under way may go on to this host now. */
  isReady(host: HostId): boolean {
    return this.#nextTurnAt(host) <= this.clock.now();
  }

  isGivenUp(host: HostId): boolean {
    return this.#stateOf(host).givenUpUntil > this.clock.now();
  }

  /** Takes a host that is ready. */
  take(host: HostId): Turn {
    const state = this.#stateOf(host);
    let isUnsent = true;
    state.unsent++;
    const end = (): void => {
      if (isUnsent) state.unsent--;
      isUnsent = false;
      this.onChange();
    };
    const sent = (): void => {
      const gap = this.#gapOf(state);
      // The clock drops fractions of a millisecond, and the gap must not.
      if (gap > 0) state.nextAt = Math.max(state.nextAt, this.clock.now() + gap + 1);
      end();
    };
    return { sent, end };
  }

  /** Waits for `first`, then for another turn within the same visit. Undefined if the host is given up meanwhile. */
  async wait(host: HostId, signal: AbortSignal, first?: Promise<unknown>): Promise<Turn | undefined> {
    const state = this.#stateOf(host);
    state.waiters++;
    try {
      if (first) await first;
      return await this.stalls.during(host, this.#takeWhenFree(host, signal));
    } finally {
      state.waiters--;
      this.onChange();
    }
  }

  setCrawlDelay(host: HostId, ms: number): void {
    this.#stateOf(host).crawlDelay = ms;
    this.onChange();
  }

  paceOf(host: HostId): Pace {
    return this.#stateOf(host).pace;
  }

  pause(host: HostId, until: number): void {
    const state = this.#stateOf(host);
    state.nextAt = Math.max(state.nextAt, until);
  }

  /** Keeps the host from new visits while `work` runs. */
  async hold<Result>(host: HostId, work: () => Promise<Result>): Promise<Result> {
    const state = this.#stateOf(host);
    state.holds++;
    try {
      return await this.stalls.during(host, work());
    } finally {
      state.holds--;
      this.onChange();
    }
  }

  /** Until then, the host's pages do not keep a run from ending. */
  giveUp(host: HostId, until: number): void {
    this.#stateOf(host).givenUpUntil = until;
    this.onChange();
  }

  async #takeWhenFree(host: HostId, signal: AbortSignal): Promise<Turn | undefined> {
    const state = this.#stateOf(host);
    while (this.#freeAt(state) > this.clock.now() && !this.isGivenUp(host)) {
      await this.clock.sleep(Math.min(this.#freeAt(state) - this.clock.now(), 50), signal);
    }
    return this.isGivenUp(host) ? undefined : this.take(host);
  }

  #nextTurnAt(host: HostId): number {
    const state = this.#stateOf(host);
    return state.waiters > 0 ? Infinity : Math.max(this.#freeAt(state), state.givenUpUntil);
  }

  #freeAt(state: HostState): number {
    const isSingleFile = state.crawlDelay === undefined || this.#gapOf(state) > 0;
    return state.holds > 0 || (isSingleFile && state.unsent > 0) ? Infinity : state.nextAt;
  }

  #gapOf(state: HostState): number {
    const delay = typeof this.delay === 'number' ? this.delay : this.delay(state.host);
    return Math.max(delay, state.crawlDelay ?? 0, state.pace.gap);
  }

  #stateOf(host: HostId): HostState {
    let state = this.#hosts.get(host);
    if (!state) {
      state = {
        host,
        nextAt: 0,
        crawlDelay: undefined,
        unsent: 0,
        holds: 0,
        waiters: 0,
        givenUpUntil: 0,
        pace: new Pace(),
      };
      this.#hosts.set(host, state);
    }
    return state;
  }
}
