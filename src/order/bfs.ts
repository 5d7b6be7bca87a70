import { FIRST, RankedQueue } from './ranked-queue.js';
import type { Strategy, StrategyContext } from './strategy.js';

/** Links join the back of the queue in document order. */
export function bfs({ hostOf }: StrategyContext): Strategy {
  const queue = new RankedQueue(hostOf);
  return {
    seeded: (page) => queue.offer(page, FIRST),
    swept: (page) => queue.offer(page, 0),
    visited(page, links): void {
      queue.remove(page);
      for (const link of links) queue.offer(link.page, 0);
    },
    next: (isReady) => queue.take(isReady),
  };
}
