import type { PageId } from '../model/page.js';
import { Column } from './column.js';
import { DAMPING, LinkGraph } from './link-graph.js';
import { FIRST, RankedQueue } from './ranked-queue.js';
import type { Strategy, StrategyContext } from './strategy.js';

const FEWEST_VISITS_BETWEEN_RUNS = 5;
/** A run's cost grows with the graph, so the runs thin out to keep the cost for each visit level. */
const GRAPH_SIZE_PER_VISIT = 1000;

/**
 * Partial PageRank: ranks the visited and queued pages together every K visits.
 * Between runs a visited page passes its score on, so a new page has a temporary score and may overtake the queue.
 */
export function pagerank({ hostOf, recomputeEvery }: StrategyContext): Strategy {
  const queue = new RankedQueue(hostOf);
  const graph = new LinkGraph();
  const scores = new Column();
  let visitsSinceRun = 0;
  let hasRun = false;

  const start = (page: PageId): number => {
    graph.add(page);
    // Until the first run only the starters have scores, and any equal value serves.
    if (!queue.knows(page)) scores.set(page, hasRun ? (1 - DAMPING) / graph.pageCount : 1);
    return scores.get(page);
  };
  const visitsBetweenRuns = (): number =>
    recomputeEvery ?? Math.max(FEWEST_VISITS_BETWEEN_RUNS, (graph.pageCount + graph.linkCount) / GRAPH_SIZE_PER_VISIT);

  return {
    seeded(page): void {
      start(page);
      queue.offer(page, FIRST);
    },
    swept: (page) => queue.offer(page, start(page)),
    visited(page, links): void {
      queue.remove(page);
      graph.setLinks(
        page,
        links.map((link) => link.page),
      );
      const share = (DAMPING * scores.get(page)) / links.length;
      for (const { page: target } of links) {
        scores.set(target, scores.get(target) + share);
        queue.offer(target, scores.get(target));
      }
      visitsSinceRun++;
    },
    next(isReady): PageId | undefined {
      // Running here, not in `visited`, makes the replay of a whole crawl cost one run.
      if (visitsSinceRun >= visitsBetweenRuns()) {
        graph.rankInto(scores);
        queue.rerank((page) => scores.get(page));
        visitsSinceRun = 0;
        hasRun = true;
      }
      return queue.take(isReady);
    },
  };
}
