import type { PageId } from '../model/page.js';
import { LinkGraph } from '../order/link-graph.js';
import { rankRun, runToEnd } from '../order/rank-run.js';
import { FIRST, RankedQueue } from '../order/ranked-queue.js';
import type { CreateStrategy } from '../planning/ordering.js';
import type { RecordedGraph } from './recorded-graph.js';

export interface Importance {
  /** The pages that a crawl can reach, and their links. */
  readonly pages: number;
  readonly links: number;
  /** A page's true PageRank. All add up to 1. */
  of(page: PageId): number;
}

export function importanceIn(graph: RecordedGraph): Importance {
  const reachable = new LinkGraph();
  for (const page of [...graph.seeds, ...graph.swept.map((swept) => swept.page)]) reachable.add(page);
  // The list grows as it is read.
  for (const page of reachable.pages) reachable.setLinks(page, graph.linksOf(page));
  const { ranks } = runToEnd(rankRun(reachable, reachable.now(), { tolerance: 1e-9, guessesLinksBack: false }));
  const pages = reachable.pages.length;
  return { pages, links: reachable.size - pages, of: (page) => (ranks[page] ?? 0) / pages };
}

/** Always takes the queued page of highest true rank. It is greedy, so not a strict upper bound. */
export function oracle(importance: Importance): CreateStrategy {
  return ({ hostOf }) => {
    const queue = new RankedQueue(hostOf);
    return {
      seeded: (page) => queue.offer(page, FIRST),
      swept: (page) => queue.offer(page, importance.of(page)),
      visited(_, links): void {
        for (const { page } of links) queue.offer(page, importance.of(page));
      },
      next: (isReady) => queue.take(isReady),
    };
  };
}
