import type { FlakyHosts } from '../../hosts/flaky-hosts.js';
import type { Failure } from '../../model/failure.js';
import type { HostId, PageId } from '../../model/page.js';
import type { PageRow } from '../../store/pages.js';

/** The pause before the second try, and before each later one. */
const [FIRST_PAUSE, LATER_PAUSE] = [1000, 3000];
const TRIES = 3;
/** For a server that says when to come back, and for a browser that died under the page. */
const TRIES_WHEN_EXCUSED = 6;
const TRIES_ON_FLAKY_HOST = 8;

/** Counts the failed tries of each page, and says whether it gets another. */
export class Retries {
  /** The pages that have been tried, and have gone back to the frontier. */
  readonly unfinished = new Map<PageId, { readonly hostId: HostId; readonly failures: number }>();

  constructor(private readonly flakyHosts: FlakyHosts) {}

  isFirst(page: PageRow): boolean {
    return this.#failuresOf(page) === 0;
  }

  isLast(page: PageRow): boolean {
    return this.#failuresOf(page) + 1 >= (this.flakyHosts.has(page.hostId) ? TRIES_ON_FLAKY_HOST : TRIES);
  }

  /** The page waits for its host, which uses up none of its tries. */
  postponed(page: PageRow): void {
    this.unfinished.set(page.id, { hostId: page.hostId, failures: this.#failuresOf(page) });
  }

  /** Returns the pause before the next try, if there is one. */
  failed(page: PageRow, { retry, retryAfter, fault }: Failure): number | undefined {
    const failures = this.#failuresOf(page) + 1;
    const isExcused = (retryAfter !== undefined || fault === 'browser') && failures < TRIES_WHEN_EXCUSED;
    if (retry === 'never' || (!isExcused && this.isLast(page))) return undefined;
    this.unfinished.set(page.id, { hostId: page.hostId, failures });
    return isExcused || failures === 1 ? FIRST_PAUSE : LATER_PAUSE;
  }

  succeeded(page: PageRow): void {
    if (!this.isFirst(page) && !this.isLast(page)) this.flakyHosts.recovered(page.hostId);
  }

  #failuresOf({ id }: PageRow): number {
    return this.unfinished.get(id)?.failures ?? 0;
  }
}
