import type { HostId, PageId } from '../model/page.js';
import type { Settings } from '../model/settings.js';
import type { RankedQueue } from './ranked-queue.js';

export interface OutLink {
  readonly page: PageId;
  /** The anchor text; empty if there is none. */
  readonly text: string;
}

/**
 * Decides which page goes next. A strategy needs no storage of its own: after a restart it is told the seeds, the swept pages
 * and the visits again, in order, so any strategy can take over any crawl.
 */
export interface Strategy {
  /** Learns of a seed. */
  seeded(page: PageId): void;
  /** Learns of a page from a sitemap, a feed or a range, which a link may have led to as well. */
  swept(page: PageId): void;
  /**
   * Learns a page's links: distinct, in document order, without the page itself. Those not seen before join the queue.
   * The page leaves the queue if it was still there. A page is told again when a revisit finds other links.
   */
  visited(page: PageId, links: readonly OutLink[]): void;
  /** Takes out the best queued page on a host that may be visited now. */
  next(isReady: (host: HostId) => boolean): PageId | undefined;
}

/** What a strategy may ask about the pages that it has been told of. */
export interface StrategyContext {
  hostOf(page: PageId): HostId;
  /** The registrable domain, or the host where there is none. */
  siteOf(page: PageId): string;
  urlOf(page: PageId): string;
  /** A visited page's title on the first line, then the start of its content. */
  textOf(page: PageId): string;
}

/** The settings of the built-in strategies. */
export type Tuning = Partial<Pick<Settings, 'recomputeEvery' | 'topic' | 'minRelevance'>>;

/** A page's score, and what made it. */
export interface Score {
  readonly value: number;
  /** What the value is, in words. */
  readonly meaning: string;
  readonly parts: readonly ScorePart[];
}

export type ScorePart = { readonly value: number } & ({ readonly from: PageId } | { readonly reason: string });

/** What the engine needs of a strategy that knows a topic. */
export interface Focus {
  /** Takes a page's text as `textOf` gives it. Examples come before the seeds. */
  learnExample(text: string): void;
  /** From 0 to 1. */
  relevanceOf(text: string): number;
  /** Whether a queued page lies behind too many off-topic pages for a crawl with `minRelevance`. */
  isTooFar(page: PageId): boolean;
}

export interface BuiltInStrategy extends Strategy {
  /**
   * Everything that it has learned. A checkpoint saves every field that can be reached from here, and writes it back
   * in place. It cannot see `#` fields, so those are only for functions and for what is rebuilt on demand.
   */
  readonly state: object;
  /** Set if `next` simply takes from this queue. A page's place can then be counted without emptying it. */
  readonly queue?: RankedQueue;
  /** Does the work that it would otherwise put off until `next`. */
  catchUp?(): void;
  /** `linkedFrom` holds the visited pages that link to this one, in the order of the crawl. */
  explain(page: PageId, linkedFrom: readonly PageId[]): Score;
  readonly focus?: Focus;
}
