import type { HostId } from '../model/page.js';
import type { PageRow } from '../store/pages.js';

/** During a first crawl every page is new, and that is no news. */
export class FirstCrawl {
  isUnderWay = true;
  /** The same holds for a site that was added to a running watch. */
  readonly addedHosts = new Set<HostId>();
  readonly #startedAt = Date.now();

  covers({ hostId }: PageRow): boolean {
    return this.isUnderWay || this.addedHosts.has(hostId);
  }

  /** Nobody can yet rely on such a page as it stands. */
  hasStored(page: PageRow): boolean {
    return this.covers(page) && page.version === 1 && (page.changedAt ?? 0) >= this.#startedAt;
  }
}
