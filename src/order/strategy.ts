import type { HostId, PageId } from '../model/page.js';

export interface OutLink {
  readonly page: PageId;
}

/**
 * Decides which page goes next. A strategy does no I/O and stores nothing: after a restart it is told
 * the seeds and the visits again, in order, so any strategy can take over any crawl.
 */
export interface Strategy {
  /** Learns of a seed. Seeds go first, in the order given. */
  seeded(page: PageId): void;
  /** Learns of a page that is no seed, and that no link led to. */
  swept(page: PageId): void;
  /**
   * Learns a page's links: distinct, in document order, without the page itself. Those not seen before join the queue.
   * The page leaves the queue if it was still there. A page is told again when a revisit finds other links.
   */
  visited(page: PageId, links: readonly OutLink[]): void;
  /** Takes out the best queued page on a host that may be visited now. No page is handed out twice. */
  next(isReady: (host: HostId) => boolean): PageId | undefined;
}

export interface StrategyContext {
  hostOf(page: PageId): HostId;
  readonly recomputeEvery?: number | undefined;
}
