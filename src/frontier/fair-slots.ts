import type { HostId } from '../model/page.js';
import type { Stalls } from './stalls.js';

/** How many of something, such as visits or tabs, a run has at once. */
export interface Concurrency {
  readonly most: number;
  /** How many more may be waiting for slow hosts. Without it, none may. */
  readonly spare?: number;
  now(): number;
}

/**
 * Shares slots among hosts. A visit to a slow host counts against the spare slots, which leaves the run's own to other hosts.
 * Invariant: no host holds more than the run's own number, and all together hold no more than that plus the spare ones.
 */
export class FairSlots {
  readonly #held = new Map<HostId, number>();
  #total = 0;

  constructor(
    private readonly concurrency: Concurrency,
    private readonly stalls: Stalls,
  ) {}

  get isFull(): boolean {
    const [own, spare] = [this.concurrency.now(), this.concurrency.spare ?? 0];
    if (this.#total < own) return false;
    // A slot whose stall is over takes the processor again, so only a few of those are spare.
    const { stalled, working } = this.#heldBySlow();
    return this.#total >= own + Math.min(stalled + Math.min(working, own), spare);
  }

  /** Whether a host may have the next free slot. Each slow host may hold one, and more while they hold few between them. */
  admits(host: HostId): boolean {
    const { concurrency, stalls } = this;
    const [own, held] = [concurrency.now(), this.heldBy(host)];
    if (!stalls.isSlow(host)) return held === 0 || (held < own && !stalls.isInDoubt(host));
    const { stalled, working } = this.#heldBySlow();
    return stalled + working < own || (held === 0 && working < own && stalled + working < (concurrency.spare ?? 0));
  }

  heldBy(host: HostId): number {
    return this.#held.get(host) ?? 0;
  }

  take(host: HostId): void {
    this.#held.set(host, this.heldBy(host) + 1);
    this.#total++;
  }

  release(host: HostId): void {
    if (this.heldBy(host) > 1) this.#held.set(host, this.heldBy(host) - 1);
    else this.#held.delete(host);
    this.#total--;
  }

  /** What slow hosts hold, and the stalled slots of a host that is prompt again but still has a page that hangs. */
  #heldBySlow(): { stalled: number; working: number } {
    let [stalled, working] = [0, 0];
    for (const [host, held] of this.#held) {
      const waiting = Math.min(held, this.stalls.openOn(host));
      stalled += waiting;
      if (this.stalls.isSlow(host)) working += held - waiting;
    }
    return { stalled, working };
  }
}
