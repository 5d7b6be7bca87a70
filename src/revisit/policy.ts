import type { Observation, PageId } from '../model/page.js';

export interface Estimate {
  /** Expected changes per millisecond. */
  readonly rate: number;
  /** The page's claim on the budget, above zero: twice the weight, twice the visits. */
  readonly weight: number;
}

/** Decides how the revisit budget is shared among pages. A policy does no I/O, and is told the time. */
export interface Policy {
  /** Learns what a revisit saw, which `historyOf` already holds. Returns the other pages whose estimates it moves. */
  observed(page: PageId, observation: Observation): readonly PageId[];
  estimate(page: PageId, now: number): Estimate;
}

export interface PolicyContext {
  /** The time between two visits to a page, were all pages alike. */
  period(): number;
  /** What the page's latest revisits saw, oldest first. */
  historyOf(page: PageId): readonly Observation[];
}
