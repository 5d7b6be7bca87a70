import type { HostId, PageId } from '../model/page.js';
import type { IsReady } from '../order/host-heaps.js';

/** Pages that wait in line, one line for each host. The hosts take turns. */
export class Lanes {
  /** Each line is two stacks, so that both ends cost constant time. */
  readonly #lines = new Map<HostId, { front: PageId[]; back: PageId[] }>();
  #size = 0;

  get size(): number {
    return this.#size;
  }

  hosts(): Iterable<HostId> {
    return this.#lines.keys();
  }

  count(isCounted: (host: HostId) => boolean): number {
    let count = 0;
    for (const [host, { front, back }] of this.#lines) if (isCounted(host)) count += front.length + back.length;
    return count;
  }

  add(page: PageId, host: HostId, end: 'front' | 'back' = 'back'): void {
    const line = this.#lines.get(host) ?? { front: [], back: [] };
    this.#lines.set(host, line);
    line[end].push(page);
    this.#size++;
  }

  /** Drops the pages on the way that are no longer wanted. */
  take(isReady: IsReady, isWanted?: (page: PageId) => boolean): PageId | undefined {
    let page = this.#takeNext(isReady);
    while (page !== undefined && isWanted?.(page) === false) page = this.#takeNext(isReady);
    return page;
  }

  #takeNext(isReady: IsReady): PageId | undefined {
    for (const [host, line] of this.#lines) {
      if (!isReady(host)) continue;
      if (line.front.length === 0) [line.front, line.back] = [line.back.reverse(), []];
      const page = line.front.pop();
      this.#lines.delete(host);
      if (line.front.length + line.back.length > 0) this.#lines.set(host, line);
      this.#size--;
      return page;
    }
    return undefined;
  }
}
