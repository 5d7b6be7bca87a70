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
 * Shares slots among hosts. What slow hosts hold moves to the spare slots, so that the run's own go to other hosts.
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
    const excess = this.#total - this.concurrency.now();
    return excess >= 0 && excess >= Math.min(this.#heldBySlow(), this.concurrency.spare ?? 0);
  }

  /** Whether a host may have the next free slot. Each slow host may hold one, and more while they hold few between them. */
  admits(host: HostId): boolean {
    const { concurrency, stalls } = this;
    const held = this.heldBy(host);
    if (!stalls.isSlow(host)) return held === 0 || (held < concurrency.now() && !stalls.isInDoubt(host));
    return this.#heldBySlow() < Math.max(concurrency.now(), held === 0 ? (concurrency.spare ?? 0) : 0);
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

  /** A host that is prompt again may still have a page that hangs. */
  #heldBySlow(): number {
    let count = 0;
    for (const [host, held] of this.#held)
      count += this.stalls.isSlow(host) ? held : Math.min(held, this.stalls.openOn(host));
    return count;
  }
}
