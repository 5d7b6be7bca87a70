import { type Clock, SYSTEM_CLOCK } from '../model/clock.js';
import { LIMITS } from '../model/limits.js';
import type { HostId } from '../model/page.js';

/** While hosts hang, even a run with one slot tries so many others in the time of one stall. */
const HOSTS_TRIED_PER_STALL = 4;

interface HostState {
  isSlow: boolean;
  /** Its stalls that still last, and all that it has had. */
  open: number;
  total: number;
  /** The epoch in which a visit to it last ended without a stall. */
  promptIn: number;
}

/**
 * Knows which hosts keep their visits waiting. A wait that has lasted too long is a stall.
 * A host is slow from a stall until one of its visits has had none.
 */
export class Stalls {
  readonly #hosts = new Map<HostId, HostState>();
  readonly #listeners = new Set<() => void>();
  /** Grows whenever a host turns slow. */
  #epoch = 0;
  #open = 0;
  /** How many visits the run makes at once. */
  slots = Infinity;

  constructor(private readonly clock: Clock = SYSTEM_CLOCK) {}

  /** The listener is called when a stall begins, and when a host proves prompt. */
  listen(listener: () => void): void {
    this.#listeners.add(listener);
  }

  isSlow(host: HostId): boolean {
    return this.#hosts.get(host)?.isSlow ?? false;
  }

  /** Hosts often hang together, so once one has turned slow, each of the others is in doubt until a visit to it has ended. */
  isInDoubt(host: HostId): boolean {
    return (this.#hosts.get(host)?.promptIn ?? 0) < this.#epoch;
  }

  openOn(host: HostId): number {
    return this.#hosts.get(host)?.open ?? 0;
  }

  /** The milliseconds after which a wait that begins now is a stall. */
  patienceWith(host: HostId): number {
    const isSuspect = this.#open > 0 && this.isInDoubt(host) && !this.isSlow(host);
    return LIMITS.stallMilliseconds * (isSuspect ? Math.min(1, this.slots / HOSTS_TRIED_PER_STALL) : 1);
  }

  /** Counts a wait for the network, or for the host's turn, as a stall once it has lasted too long. */
  during<Result>(host: HostId, wait: Promise<Result>): Promise<Result> {
    return this.#watch(host, wait, () => true);
  }

  /** A wait for another of the host's visits is a stall only if one of them has stalled, since they may just be busy. */
  behind<Result>(host: HostId, wait: Promise<Result>): Promise<Result> {
    return this.#watch(host, wait, () => this.openOn(host) > 0);
  }

  /** Returns the function that ends the stall, which must be called once. */
  begin(host: HostId): () => void {
    const state = this.#stateOf(host);
    if (!state.isSlow) this.#epoch++;
    state.isSlow = true;
    state.total++;
    state.open++;
    this.#open++;
    this.#tell();
    return () => {
      state.open--;
      this.#open--;
    };
  }

  /** Returns the function to call when the visit has ended. */
  startVisit(host: HostId): () => void {
    const state = this.#stateOf(host);
    const [total, startedAt] = [state.total, this.clock.monotonic()];
    return () => {
      // A visit that was too short to stall is prompt, even if another visit to its host stalled meanwhile.
      const isPrompt = state.total === total || this.clock.monotonic() - startedAt < LIMITS.stallMilliseconds;
      if (!isPrompt || !this.isInDoubt(host)) return;
      state.isSlow = false;
      state.promptIn = this.#epoch;
      this.#tell();
    };
  }

  async #watch<Result>(host: HostId, wait: Promise<Result>, isStall: () => boolean): Promise<Result> {
    const check = (): void => {
      end = isStall() ? this.begin(host) : this.clock.after(LIMITS.stallMilliseconds, check);
    };
    let end = this.clock.after(this.patienceWith(host), check);
    try {
      return await wait;
    } finally {
      end();
    }
  }

  #tell(): void {
    for (const listener of this.#listeners) listener();
  }

  #stateOf(host: HostId): HostState {
    const state = this.#hosts.get(host) ?? { isSlow: false, open: 0, total: 0, promptIn: 0 };
    this.#hosts.set(host, state);
    return state;
  }
}
