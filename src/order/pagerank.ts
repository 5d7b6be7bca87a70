import type { PageId } from '../model/page.js';
import { PartialRanks } from './partial-ranks.js';
import { prospectsAt } from './prospects.js';
import { FIRST, RankedQueue } from './ranked-queue.js';
import type { BuiltInStrategy, Score, StrategyContext, Tuning } from './strategy.js';

/** Pages and links. Past this, a run is less exact, comes less often, and is spread over many visits. */
const LARGE = 150_000;
const LINKS_PER_SLICE = 1_000_000;

/** A run's cost grows with the graph, so the runs thin out to keep the cost for each visit level. */
function visitsBetweenRuns(size: number): number {
  return Math.max(5, size / 2000, (size - LARGE) / 80);
}

/**
 * Partial PageRank: ranks the visited and queued pages together every K visits.
 * Between runs a visited page passes its score on, so a new page has a temporary score and may overtake the queue.
 * With a fixed K that is all. By default it also guesses at what the queued pages link to.
 */
export function pagerank({ hostOf }: StrategyContext, { recomputeEvery }: Tuning = {}): BuiltInStrategy {
  const queue = new RankedQueue(hostOf);
  const guesses = recomputeEvery === undefined;
  const ranks = new PartialRanks();
  let prospectsOf = (_: PageId): number => 1;
  let visitsSinceRun = 0;

  const isLarge = (): boolean => ranks.graph.size > LARGE;
  const wantRun = (): void => ranks.want({ tolerance: isLarge() ? 1e-3 : 1e-5, guessesLinksBack: guesses });
  const priorityOf = (page: PageId): number => ranks.scoreOf(page) * prospectsOf(page);
  /** Returns whether a run has ended. */
  const catchUp = (): boolean => {
    const moment = ranks.advance(isLarge() ? LINKS_PER_SLICE : Infinity);
    if (!moment) return false;
    if (guesses) prospectsOf = prospectsAt(ranks.graph, moment);
    queue.rerank(priorityOf);
    return true;
  };

  return {
    seeded(page): void {
      ranks.start(page);
      queue.offer(page, FIRST);
    },
    swept(page): void {
      ranks.start(page);
      queue.offer(page, priorityOf(page));
    },
    visited(page, links): void {
      queue.remove(page);
      const targets = links.map((link) => link.page);
      ranks.visited(page, targets);
      for (const target of targets) if (!ranks.graph.isVisited(target)) queue.offer(target, priorityOf(target));
      if (++visitsSinceRun < (recomputeEvery ?? visitsBetweenRuns(ranks.graph.size))) return;
      visitsSinceRun = 0;
      wantRun();
    },
    next(isReady): PageId | undefined {
      catchUp();
      return queue.take(isReady);
    },
    explain(page, linkedFrom): Score {
      wantRun();
      while (!catchUp());
      const { jump, graph } = ranks;
      const links = linkedFrom.map((from) => ({ value: ranks.shareOf(from), from }));
      const guessed = links.reduce((rest, { value }) => rest - value, ranks.scoreOf(page) - jump);
      const bonus = queue.holds(page) ? priorityOf(page) - ranks.scoreOf(page) : 0;
      return {
        value: ranks.scoreOf(page) + bonus,
        meaning: `its PageRank among the ${graph.pages.length.toLocaleString('en')} pages known; the average is about 1`,
        parts: [
          ...links,
          { value: jump, reason: 'what every page starts with' },
          { value: guessed > jump / 100 ? guessed : 0, reason: 'links back that its queued links are likely to have' },
          { value: bonus, reason: 'the new pages that it is likely to lead to' },
        ],
      };
    },
  };
}
