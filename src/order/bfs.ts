import type { PageId } from '../model/page.js';
import { Column } from './column.js';
import { FIRST, RankedQueue } from './ranked-queue.js';
import type { BuiltInStrategy, Score, StrategyContext } from './strategy.js';

export function bfs({ hostOf }: StrategyContext): BuiltInStrategy {
  return breadthFirst(new RankedQueue(hostOf));
}

/**
 * Links join the back of the line in document order. A swept page waits behind every linked page until a link to it
 * is found. Otherwise a sitemap that lists the whole site would decide the order.
 */
export function breadthFirst(queue: RankedQueue): BuiltInStrategy {
  /** Places count from 1; a page that has not joined has zero. */
  const line = { places: Column.ofIntegers(), length: 0 };
  const join = (page: PageId): void => {
    if (line.places.get(page) === 0) line.places.set(page, ++line.length);
  };
  const offer = (page: PageId): void => queue.offer(page, -(line.places.get(page) || Infinity));
  return {
    state: { queue, line },
    queue,
    seeded(page): void {
      join(page);
      queue.offer(page, FIRST);
    },
    swept: offer,
    visited(page, links): void {
      queue.remove(page);
      for (const { page: target } of links) {
        join(target);
        offer(target);
      }
    },
    next: (isReady) => queue.take(isReady),
    explain(page): Score {
      const place = line.places.get(page);
      const meaning =
        place > 0 ? 'its place in the line that seeds and links join' : 'no place in the line, as no link leads to it';
      return { value: place, meaning, parts: [] };
    },
  };
}
