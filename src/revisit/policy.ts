import type { Observation, PageId } from '../model/page.js';

export interface Estimate {
  /** Expected changes per millisecond. */
  readonly rate: number;
  /** The same for the mean page of its site, if the policy knows that. */
  readonly siteRate?: number;
  /** What a fresh copy of it is worth, above zero. The usual page has 1. */
  readonly worth?: number;
  /** Milliseconds to add to the copy's age after a burst of changes nearby. Negative after a lull. */
  readonly excess?: number;
}

export interface Explanation {
  /** What the estimate rests on, for people. */
  readonly evidence: string;
  readonly group?: string;
}

/** Estimates each page's rate and worth, by which the planner shares out the budget. A policy does no I/O, and is told the time. */
export interface Policy {
  /** It gives every page the same share, so it spends the budget exactly and is never hurried or slowed. */
  readonly isEven?: boolean;
  /** Its groups are those of `familyOf`, so `why` can count a page's group without telling it every page. */
  readonly groupsByUrl?: boolean;
  /** Learns of a watched page. `bornAt` is set if it appeared after the first crawl. */
  joined?(page: PageId, bornAt: number | undefined): void;
  /** Learns what a revisit saw, which `historyOf` already holds. Returns other pages whose estimates it has moved. */
  observed?(page: PageId, observation: Observation): readonly PageId[];
  /** `checkedAt` is the time of the page's latest good visit. */
  estimate(page: PageId, now: number, checkedAt: number): Estimate;
  explain(page: PageId, now: number): Explanation;
}

/** A page's features, and how they have changed. */
export interface Traits {
  readonly characters: number;
  readonly images: number;
  readonly depth: number;
  readonly linksIn: number;
  readonly linksOut: number;
  /** The start of its text. */
  readonly text: string;
  /** How far its size, images, links and rank have moved since it was first seen, each as a ratio's logarithm. */
  readonly drift: readonly number[];
}

export interface PolicyContext {
  /** The time between two visits to a page, if all pages were alike. */
  period(): number;
  urlOf(page: PageId): string;
  /** What the page's latest revisits saw, oldest first. */
  historyOf(page: PageId): readonly Observation[];
  /** Its PageRank, where the mean page has 1. */
  importanceOf(page: PageId): number;
  /** Its size, in any unit that all pages share, or 0 if that is not known. It costs far less than `traitsOf`. */
  sizeOf(page: PageId): number;
  traitsOf(page: PageId): Traits;
  /** How far each of its past changes moved the search results. */
  impactsOf(page: PageId): readonly number[];
}
