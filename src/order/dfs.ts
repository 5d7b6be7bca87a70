import { Column } from './column.js';
import { RankedQueue } from './ranked-queue.js';
import type { BuiltInStrategy, Score, StrategyContext } from './strategy.js';

/** A chain is set aside after this many links, and goes on when all else is done. */
const LONGEST_CHAIN = 50;
/** Below every link on the stack. */
const SEED = 0;
const LAST = -1;

/** Follows a page's first link to the end of its chain before the second. The priorities are places on a stack. */
export function dfs({ hostOf }: StrategyContext): BuiltInStrategy {
  const queue = new RankedQueue(hostOf);
  const chainLengths = Column.ofIntegers();
  const stack = { top: SEED };
  return {
    state: { queue, chainLengths, stack },
    queue,
    seeded(page): void {
      if (chainLengths.get(page) === 0) queue.offer(page, SEED);
    },
    swept(page): void {
      if (!queue.knows(page)) queue.offer(page, LAST);
    },
    visited(page, links): void {
      queue.remove(page);
      const length = chainLengths.get(page) + 1;
      stack.top += links.length;
      links.forEach(({ page: target }, index) => {
        if (length > LONGEST_CHAIN) {
          if (!queue.knows(target)) queue.offer(target, LAST);
        } else {
          queue.offer(target, stack.top - index);
          if (queue.holds(target)) chainLengths.set(target, length);
        }
      });
    },
    next: (isReady) => queue.take(isReady),
    explain: (page): Score => ({
      value: chainLengths.get(page),
      meaning: `links down the chain that reached it last; the newest chain goes first, up to ${LONGEST_CHAIN} links`,
      parts: [],
    }),
  };
}
