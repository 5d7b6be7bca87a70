import type { PageId } from '../model/page.js';
import { PartialRanks } from './partial-ranks.js';
import { Prospects, WEIGHTS } from './prospects.js';
import { FIRST, RankedQueue } from './ranked-queue.js';
import type { BuiltInStrategy, Score, StrategyContext, Tuning } from './strategy.js';

/** Past this many pages and links, a run is less exact, comes less often, and is spread over many visits. */
const LARGE = 150_000;
const LINKS_PER_SLICE = 1_000_000;

/** A run's cost grows with the graph, so runs become rarer to keep the cost per visit constant. */
function visitsBetweenRuns(size: number): number {
  return Math.max(5, size / 2000, (size - LARGE) / 80);
}

/**
 * Partial PageRank: ranks the visited and queued pages together every K visits.
 * Between runs a visited page passes its score on, so a new page has a temporary score and may overtake the queue.
 * Unless K is fixed, it also guesses what the queued pages link to, and weighs their prospects.
 */
export function pagerank(
  { hostOf, urlOf }: StrategyContext,
  { recomputeEvery }: Tuning = {},
  weights = WEIGHTS,
): BuiltInStrategy {
  const queue = new RankedQueue(hostOf);
  const guesses = recomputeEvery === undefined;
  const ranks = new PartialRanks();
  const prospects = guesses ? new Prospects(ranks, urlOf, weights) : undefined;
  const state = { queue, ranks, prospects, visitsSinceRun: 0 };
  /** Whether `explain` has ranked the graph as it is now. */
  let isExplained = false;

  const isLarge = (): boolean => ranks.graph.size > LARGE;
  const tolerance = guesses ? 1e-4 : 1e-5;
  const wantRun = (): void => ranks.want({ tolerance: isLarge() ? 1e-3 : tolerance, guessesLinksBack: guesses });
  const priorityOf = (page: PageId): number =>
    prospects ? (ranks.jump + ranks.inflowOf(page)) * prospects.factorOf(page) : ranks.scoreOf(page);
  const catchUp = (): void => {
    const moment = ranks.advance(isLarge() ? LINKS_PER_SLICE : Infinity);
    if (!moment) return;
    prospects?.learnFromRun(moment);
    queue.rerank(priorityOf);
  };

  return {
    state,
    queue,
    catchUp,
    seeded(page): void {
      isExplained = false;
      prospects?.add(page);
      ranks.start(page);
      queue.offer(page, FIRST);
    },
    swept(page): void {
      isExplained = false;
      prospects?.add(page);
      ranks.start(page);
      queue.offer(page, priorityOf(page));
    },
    visited(page, links): void {
      isExplained = false;
      queue.remove(page);
      const targets = links.map((link) => link.page);
      prospects?.visited(page, targets);
      ranks.visited(page, targets);
      for (const target of targets) if (!ranks.graph.isVisited(target)) queue.offer(target, priorityOf(target));
      if (++state.visitsSinceRun < (recomputeEvery ?? visitsBetweenRuns(ranks.graph.size))) return;
      state.visitsSinceRun = 0;
      wantRun();
    },
    next(isReady): PageId | undefined {
      catchUp();
      return queue.take(isReady);
    },
    explain(page, linkedFrom): Score {
      // Ranking a large graph again would take too long, so it is explained by the scores that order the crawl.
      if (!isExplained && !isLarge()) wantRun();
      isExplained = true;
      while (ranks.wanted) catchUp();
      const { jump, graph } = ranks;
      const links = linkedFrom.map((from) => ({ value: ranks.shareOf(from), from }));
      const guessed = links.reduce((rest, { value }) => rest - value, ranks.inflowOf(page));
      const rank = prospects ? jump + ranks.inflowOf(page) : ranks.scoreOf(page);
      const value = graph.isVisited(page) ? rank : priorityOf(page);
      return {
        value,
        meaning: `its PageRank among the ${graph.pages.length.toLocaleString('en')} pages known; the average is about 1`,
        parts: [
          ...links,
          { value: jump, reason: 'what every page starts with' },
          { value: guessed > jump / 100 ? guessed : 0, reason: 'links back that its queued links are likely to have' },
          { value: value - rank, reason: 'its prospects, by its links and by the visited pages that are like it' },
        ],
      };
    },
  };
}
