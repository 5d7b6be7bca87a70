import type { HostId } from '../model/page.js';
import type { IsReady } from '../order/host-heaps.js';

/** How several watches share the first visits. */
export interface Shares {
  /** Whether a watch on the host wants a first visit now. It does not if it is paused, or at its page limit. */
  isOpen(host: HostId): boolean;
  /** Names the watch whose turn a first visit to the host uses. */
  ownerOf(host: HostId): number;
}

/** Lets the watches take turns, so that a huge site's crawl does not keep a small one waiting. Within a watch, the strategy decides. */
export class WatchRotation {
  readonly #lastTurns = new Map<number, number>();
  #turn = 0;

  /** Narrows `isReady` to the hosts of the watch that has waited longest, among those that have a host ready. */
  next(hosts: Iterable<HostId>, shares: Shares, isReady: IsReady): IsReady | undefined {
    let best: { owner: number; lastTurn: number } | undefined;
    for (const host of hosts) {
      const owner = shares.ownerOf(host);
      const lastTurn = this.#lastTurns.get(owner) ?? 0;
      if (lastTurn < (best?.lastTurn ?? Infinity) && isReady(host) && shares.isOpen(host)) best = { owner, lastTurn };
    }
    if (!best) return undefined;
    const { owner } = best;
    this.#lastTurns.set(owner, ++this.#turn);
    return (host) => shares.ownerOf(host) === owner && isReady(host) && shares.isOpen(host);
  }
}
