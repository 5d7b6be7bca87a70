import { Line } from './line.js';
import { FIRST, RankedQueue } from './ranked-queue.js';
import type { BuiltInStrategy, Score, StrategyContext } from './strategy.js';

/** Links join the back of the queue in document order. */
export function bfs({ hostOf }: StrategyContext): BuiltInStrategy {
  const queue = new RankedQueue(hostOf);
  const line = new Line();
  return {
    state: { queue, line },
    queue,
    seeded(page): void {
      line.join(page);
      queue.offer(page, FIRST);
    },
    swept: (page) => queue.offer(page, line.priorityOf(page)),
    visited(page, links): void {
      queue.remove(page);
      for (const { page: target } of links) {
        line.join(target);
        queue.offer(target, line.priorityOf(target));
      }
    },
    next: (isReady) => queue.take(isReady),
    explain(page): Score {
      const place = line.placeOf(page);
      const meaning =
        place > 0 ? 'its place in the line that seeds and links join' : 'no place in the line, as no link leads to it';
      return { value: place, meaning, parts: [] };
    },
  };
}
