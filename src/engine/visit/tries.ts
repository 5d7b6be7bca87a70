import type { Failure } from '../../model/failure.js';
import type { HostId, PageId } from '../../model/page.js';
import type { PageRow } from '../../store/pages.js';
import type { FlakyHosts } from './flaky-hosts.js';

/** The pause before the second try, and before each later one. */
const [FIRST_PAUSE, LATER_PAUSE] = [1000, 3000];
const TRIES = 3;
/** For a server that says when to come back, and for a browser that died under the page. */
const TRIES_WHEN_EXCUSED = 6;
const TRIES_ON_FLAKY_HOST = 8;

/** Counts the tries of each unfinished page. */
export class Tries {
  readonly #used = new Map<PageId, number>();

  constructor(private readonly flakyHosts: FlakyHosts) {}

  /** The pages that have been taken up, and not finished. */
  pages(): Iterable<PageId> {
    return this.#used.keys();
  }

  /** Returns how many the page has used up. */
  begin(page: PageId): number {
    this.#used.set(page, this.#used.get(page) ?? 0);
    return this.#used.get(page) ?? 0;
  }

  isLast({ id, hostId }: PageRow): boolean {
    return (this.#used.get(id) ?? 0) + 1 >= this.#most(hostId);
  }

  /** Returns the pause before the next try, if there is one. */
  failed({ id, hostId }: PageRow, { retry, retryAfter, fault }: Failure): number | undefined {
    const used = (this.#used.get(id) ?? 0) + 1;
    this.#used.set(id, used);
    const isExcused = (retryAfter !== undefined || fault === 'browser') && used < TRIES_WHEN_EXCUSED;
    if (retry === 'never' || (!isExcused && used >= this.#most(hostId))) return undefined;
    return isExcused || used === 1 ? FIRST_PAUSE : LATER_PAUSE;
  }

  succeeded(page: PageRow): void {
    if (this.#used.get(page.id) && !this.isLast(page)) this.flakyHosts.recovered(page.hostId);
  }

  end(page: PageId): void {
    this.#used.delete(page);
  }

  #most(host: HostId): number {
    return this.flakyHosts.has(host) ? TRIES_ON_FLAKY_HOST : TRIES;
  }
}
