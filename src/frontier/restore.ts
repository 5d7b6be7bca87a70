import { isUnfollowed, type PageId } from '../model/page.js';
import { Column } from '../order/column.js';
import type { OutLink } from '../order/strategy.js';
import type { VisitLinks } from '../store/links.js';
import type { CrawlPosition } from '../store/progress.js';
import type { Tables } from '../store/store.js';
import type { Candidates } from './candidates.js';

export interface Replay {
  /** Where a checkpoint left off. Without it, the whole crawl is replayed. */
  readonly from: CrawlPosition | undefined;
  readonly seeds: readonly PageId[];
  readonly queued: readonly PageId[];
  /** Anchor texts are most of the data, and few strategies read them. */
  readonly withTexts: boolean;
}

/** Tells the strategy what the crawl has done, in the order that it happened, which gives it its scores back. */
export function restore(
  candidates: Candidates,
  store: Tables<'pages' | 'links' | 'sweeps' | 'progress'>,
  { from, seeds, queued, withTexts }: Replay,
): void {
  const isLeftOut = Column.ofBytes();
  const lookUpHosts = (pages: readonly PageId[]): void => {
    for (const page of store.pages.hostsOf(pages.filter((id) => !candidates.knows(id) && !isLeftOut.get(id)))) {
      candidates.setHost(page.id, page.hostId);
      if (isUnfollowed(page)) isLeftOut.set(page.id, 1);
    }
  };
  const tellVisits = (visits: readonly VisitLinks[]): void => {
    const mentioned: PageId[] = [];
    for (const { page, targets } of visits) {
      mentioned.push(page);
      for (const target of targets) mentioned.push(target);
    }
    lookUpHosts(mentioned);
    for (const { page, visitOrder, targets, texts } of visits) {
      tellSweepsBefore(visitOrder);
      const links: OutLink[] = [];
      targets.forEach((target, index) => {
        if (target !== page && !isLeftOut.get(target)) links.push({ page: target, text: texts[index] ?? '' });
      });
      candidates.visited(page, links);
    }
  };
  const sweeps = store.sweeps.inOrder(from?.sweeps).reverse();
  const tellSweepsBefore = (visitOrder: number): void => {
    for (let sweep = sweeps.at(-1); sweep && sweep.afterVisit < visitOrder; sweep = sweeps.at(-1)) {
      if (!isLeftOut.get(sweep.page)) candidates.swept(sweep.page, sweep.kind);
      sweeps.pop();
    }
  };

  lookUpHosts([...seeds, ...sweeps.map(({ page }) => page)]);
  if (from) for (const batch of store.links.rewrittenSince(from, withTexts)) tellVisits(batch);
  else for (const seed of seeds) candidates.seeded(seed);
  for (const batch of store.links.visitsAfter(from?.visitOrder ?? 0, withTexts)) tellVisits(batch);
  tellSweepsBefore(Infinity);

  // The link that led to a page may be gone from the page that held it.
  const unlinked = queued.filter((page) => !candidates.knows(page));
  lookUpHosts(unlinked);
  for (const page of unlinked) candidates.swept(page);
  candidates.handedOut = store.progress.visitedPages();
}
