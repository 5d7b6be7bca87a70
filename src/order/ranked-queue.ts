import type { HostId, PageId } from '../model/page.js';
import { Column } from './column.js';
import { Heap } from './heap.js';

/** The priority of a seed: above every score. */
export const FIRST = Infinity;

/** What a queue knows of each page. Queues that never hold the same host may share it. */
export class Standings {
  readonly priority = new Column();
  /** From 1; zero for a page that was never seen. */
  readonly foundAs = Column.ofIntegers();
  readonly pagePlaces = Column.ofIntegers();
  readonly hostPlaces = Column.ofIntegers();
  found = 0;

  readonly goesBefore = (a: PageId, b: PageId): boolean => {
    const first = this.priority.get(a);
    const second = this.priority.get(b);
    return first === second ? this.foundAs.get(a) < this.foundAs.get(b) : first > second;
  };
}

/**
 * Queued pages, highest priority first; ties go to the page found first.
 * Each host has a heap of its pages, and the hosts stand in a heap by their best page,
 * so a host that must wait is stepped over at once, however many pages it has.
 */
export class RankedQueue {
  readonly #pagesByHost = new Map<HostId, Heap>();
  readonly #hosts: Heap;
  #size = 0;

  constructor(
    private readonly hostOf: (page: PageId) => HostId,
    private readonly standings = new Standings(),
  ) {
    this.#hosts = new Heap((a, b) => standings.goesBefore(this.#bestOf(a), this.#bestOf(b)), standings.hostPlaces);
  }

  get size(): number {
    return this.#size;
  }

  knows(page: PageId): boolean {
    return this.standings.foundAs.get(page) > 0;
  }

  holds(page: PageId): boolean {
    return this.standings.pagePlaces.get(page) > 0;
  }

  hasLeft(page: PageId): boolean {
    return this.knows(page) && !this.holds(page);
  }

  /** Queues a page that is new, or moves one that is queued. A seed stays first, and a page that has left never returns. */
  offer(page: PageId, priority: number): void {
    const { standings } = this;
    if (!this.knows(page)) {
      standings.foundAs.set(page, ++standings.found);
      this.#size++;
    } else {
      const before = standings.priority.get(page);
      if (!this.holds(page) || before === FIRST || before === priority) return;
    }
    standings.priority.set(page, priority);
    const host = this.hostOf(page);
    let pages = this.#pagesByHost.get(host);
    if (!pages) {
      pages = new Heap(standings.goesBefore, standings.pagePlaces);
      this.#pagesByHost.set(host, pages);
    }
    const wasBest = pages.top === page;
    pages.put(page);
    if (wasBest || pages.top === page) this.#hosts.put(host);
  }

  remove(page: PageId): void {
    if (!this.knows(page)) this.standings.foundAs.set(page, ++this.standings.found);
    if (!this.holds(page)) return;
    const host = this.hostOf(page);
    const pages = this.#pagesByHost.get(host) as Heap;
    this.#size--;
    if (pages.items.length === 1) this.#hosts.remove(host);
    pages.remove(page);
    if (pages.top === undefined) this.#pagesByHost.delete(host);
    else this.#hosts.put(host);
  }

  /** The best page on a host that is ready. */
  peek(isReady: (host: HostId) => boolean = () => true): PageId | undefined {
    const host = this.#hosts.first(isReady);
    return host === undefined ? undefined : this.#bestOf(host);
  }

  take(isReady: (host: HostId) => boolean): PageId | undefined {
    const page = this.peek(isReady);
    if (page !== undefined) this.remove(page);
    return page;
  }

  /** Gives every queued page a new priority. Seeds stay first. */
  rerank(priorityOf: (page: PageId) => number): void {
    const { priority } = this.standings;
    for (const pages of this.#pagesByHost.values()) {
      for (const page of pages.items) if (priority.get(page) !== FIRST) priority.set(page, priorityOf(page));
      pages.rebuild();
    }
    this.#hosts.rebuild();
  }

  #bestOf(host: HostId): PageId {
    return this.#pagesByHost.get(host)?.top as PageId;
  }
}
