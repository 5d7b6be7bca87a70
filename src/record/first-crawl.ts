import type { HostId } from '../model/page.js';
import type { PageRow } from '../store/pages.js';

/** During a first crawl every page is new, so a new page is not reported as a change. */
export class FirstCrawl {
  /** The same holds for a site that was added to a running watch. */
  readonly addedHosts = new Set<HostId>();
  isUnderWay = false;

  constructor(private readonly runStartedAt: number) {}

  async during(crawl: () => Promise<void>): Promise<void> {
    this.isUnderWay = true;
    await crawl();
    this.isUnderWay = false;
  }

  covers({ hostId }: PageRow): boolean {
    return this.isUnderWay || this.addedHosts.has(hostId);
  }

  /** Whether this very crawl stored a page. Nobody relies on such a page yet, so it may be corrected in silence. */
  hasStored(page: PageRow): boolean {
    return this.covers(page) && page.version === 1 && (page.changedAt ?? 0) >= this.runStartedAt;
  }
}
