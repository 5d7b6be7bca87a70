import type { PageId } from '../model/page.js';
import { Column } from './column.js';
import { Heap } from './heap.js';
import { Line } from './line.js';
import { FIRST, RankedQueue, Standings } from './ranked-queue.js';
import type { BuiltInStrategy, Score, StrategyContext } from './strategy.js';

/** The site with the most queued pages goes first. The sites are ranked, so a new page moves none of its site's others. */
export function largeSites({ hostOf, siteOf }: StrategyContext): BuiltInStrategy {
  const seeds = new RankedQueue(hostOf);
  const standings = new Standings();
  const line = new Line();
  const indexes = new Map<string, number>();
  const queues: RankedQueue[] = [];
  const queueOf = (site: number): RankedQueue => queues[site] as RankedQueue;
  const sites = new Heap((a, b) => {
    const lead = queueOf(a).size - queueOf(b).size;
    return lead === 0 ? standings.goesBefore(queueOf(a).peek() as PageId, queueOf(b).peek() as PageId) : lead > 0;
  }, Column.ofIntegers());

  const indexOf = (page: PageId): number => {
    const name = siteOf(page);
    if (!indexes.has(name)) indexes.set(name, queues.push(new RankedQueue(hostOf, standings)) - 1);
    return indexes.get(name) as number;
  };
  const offer = (page: PageId): void => {
    const site = indexOf(page);
    queueOf(site).offer(page, line.priorityOf(page));
    if (queueOf(site).size > 0) sites.put(site);
  };
  const remove = (page: PageId): void => {
    const site = indexOf(page);
    const queue = queueOf(site);
    if (queue.size === 1 && queue.holds(page)) sites.remove(site);
    queue.remove(page);
    if (queue.size > 0) sites.put(site);
  };

  return {
    seeded(page): void {
      const hasLeft = queueOf(indexOf(page)).hasLeft(page);
      remove(page);
      if (!hasLeft) seeds.offer(page, FIRST);
    },
    swept: offer,
    visited(page, links): void {
      seeds.remove(page);
      remove(page);
      for (const { page: target } of links) {
        if (line.placeOf(target) > 0) continue;
        line.join(target);
        offer(target);
      }
    },
    next(isReady): PageId | undefined {
      const seed = seeds.take(isReady);
      if (seed !== undefined) return seed;
      const site = sites.first((each) => queueOf(each).peek(isReady) !== undefined);
      const page = site === undefined ? undefined : queueOf(site).peek(isReady);
      if (page !== undefined) remove(page);
      return page;
    },
    explain: (page): Score => ({
      value: queueOf(indexOf(page)).size,
      meaning: `the pages queued on its site, ${siteOf(page)}`,
      parts: [],
    }),
  };
}
