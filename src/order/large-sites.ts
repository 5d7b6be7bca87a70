import type { PageId } from '../model/page.js';
import { breadthFirst } from './bfs.js';
import { Column } from './column.js';
import { Heap } from './heap.js';
import { type GoesBefore, HostHeaps, type QueueIndex } from './host-heaps.js';
import { FIRST, RankedQueue } from './ranked-queue.js';
import type { BuiltInStrategy, Score, StrategyContext } from './strategy.js';

/** The site with the most queued pages goes first. Within a site, the order is breadth first. */
export function largeSites(context: StrategyContext): BuiltInStrategy {
  const { hostOf, siteOf } = context;
  const seeds = new RankedQueue(hostOf);
  const queue = new RankedQueue(hostOf, (goesBefore) => indexBySite(context, goesBefore));
  const withinSites = breadthFirst(queue);
  /** Counted for `explain`, and kept until the strategy is told more. */
  let siteSizes: Map<string, number> | undefined;

  const countSites = (): Map<string, number> => {
    const sizes = new Map<string, number>();
    queue.forEach((page) => void sizes.set(siteOf(page), (sizes.get(siteOf(page)) ?? 0) + 1));
    return sizes;
  };

  return {
    state: { seeds, withinSites: withinSites.state },
    seeded(page): void {
      siteSizes = undefined;
      if (!queue.hasLeft(page)) seeds.offer(page, FIRST);
      queue.remove(page);
    },
    swept(page): void {
      siteSizes = undefined;
      withinSites.swept(page);
    },
    visited(page, links): void {
      siteSizes = undefined;
      seeds.remove(page);
      withinSites.visited(page, links);
    },
    next: (isReady) => seeds.take(isReady) ?? queue.take(isReady),
    explain(page): Score {
      siteSizes ??= countSites();
      const site = siteOf(page);
      return { value: siteSizes.get(site) ?? 0, meaning: `the pages queued on its site, ${site}`, parts: [] };
    },
  };
}

/** Ranks the sites rather than the pages, so that a new page moves none of its site's other pages. */
function indexBySite({ hostOf, siteOf }: StrategyContext, goesBefore: GoesBefore): QueueIndex {
  const places = { pages: Column.ofIntegers(), hosts: Column.ofIntegers() };
  const numbers = new Map<string, number>();
  const heaps: HostHeaps[] = [];
  const pagesOf = (site: number): HostHeaps => heaps[site] as HostHeaps;
  const sites = new Heap((a, b) => {
    const lead = pagesOf(a).size - pagesOf(b).size;
    return lead === 0 ? goesBefore(pagesOf(a).peek() as PageId, pagesOf(b).peek() as PageId) : lead > 0;
  }, Column.ofIntegers());
  const numberOf = (page: PageId): number => {
    const name = siteOf(page);
    if (!numbers.has(name)) numbers.set(name, heaps.push(new HostHeaps(hostOf, goesBefore, places)) - 1);
    return numbers.get(name) as number;
  };

  return {
    put(page): void {
      const site = numberOf(page);
      pagesOf(site).put(page);
      sites.put(site);
    },
    remove(page): void {
      const site = numberOf(page);
      if (pagesOf(site).size === 1) sites.remove(site);
      pagesOf(site).remove(page);
      if (pagesOf(site).size > 0) sites.put(site);
    },
    peek(isReady): PageId | undefined {
      const site = sites.first((each) => pagesOf(each).peek(isReady) !== undefined);
      return site === undefined ? undefined : pagesOf(site).peek(isReady);
    },
  };
}
