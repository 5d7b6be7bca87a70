import { Cash } from './cash.js';
import { FIRST, RankedQueue } from './ranked-queue.js';
import type { BuiltInStrategy, Score, StrategyContext } from './strategy.js';

/** Online page importance: a visited page splits its cash among its links, and the richest queued page goes next. */
export function opic({ hostOf }: StrategyContext): BuiltInStrategy {
  const queue = new RankedQueue(hostOf);
  const cash = new Cash();
  return {
    state: { queue, cash },
    queue,
    seeded(page): void {
      cash.fund(page);
      queue.offer(page, FIRST);
    },
    swept(page): void {
      cash.fund(page);
      queue.offer(page, cash.receivedBy(page));
    },
    visited(page, links): void {
      queue.remove(page);
      const targets = links.map((link) => link.page);
      cash.spend(page, targets);
      // A queued page has spent nothing, so it holds what it has received.
      for (const target of targets) queue.offer(target, cash.receivedBy(target));
    },
    next: (isReady) => queue.take(isReady),
    explain: (page, linkedFrom): Score => ({
      value: cash.receivedBy(page),
      meaning: 'the cash that it has ever received; a seed starts with 1',
      parts: [
        ...(cash.isFunded(page) ? [{ value: 1, reason: 'starting cash' }] : []),
        ...linkedFrom.map((from) => ({ value: cash.paidPerLinkBy(from), from })),
      ],
    }),
  };
}
