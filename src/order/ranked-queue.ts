import type { HostId, PageId } from '../model/page.js';
import { Column } from './column.js';
import { Heap } from './heap.js';

/** The priority of a seed: above every score. */
export const FIRST = Infinity;

/**
 * Queued pages, highest priority first; ties go to the page found first.
 * Each host has a heap of its pages, and the hosts stand in a heap by their best page,
 * so a host that must wait is stepped over at once, however many pages it has.
 */
export class RankedQueue {
  readonly #priority = new Column();
  /** From 1; zero for a page that was never seen. */
  readonly #foundAs = new Column();
  readonly #pagePlaces = new Column();
  readonly #pagesByHost = new Map<HostId, Heap>();
  readonly #hosts = new Heap((a, b) => this.#goesBefore(this.#bestOf(a), this.#bestOf(b)), new Column());
  #found = 0;

  constructor(private readonly hostOf: (page: PageId) => HostId) {}

  knows(page: PageId): boolean {
    return this.#foundAs.get(page) > 0;
  }

  /** Queues a page that is new, or raises one that is queued. A page that has left never returns. */
  offer(page: PageId, priority: number): void {
    if (!this.knows(page)) this.#foundAs.set(page, ++this.#found);
    else if (this.#pagePlaces.get(page) === 0 || priority <= this.#priority.get(page)) return;
    this.#priority.set(page, priority);
    const host = this.hostOf(page);
    let pages = this.#pagesByHost.get(host);
    if (!pages) {
      pages = new Heap(this.#goesBefore, this.#pagePlaces);
      this.#pagesByHost.set(host, pages);
    }
    pages.put(page);
    this.#hosts.put(host);
  }

  remove(page: PageId): void {
    if (!this.knows(page)) this.#foundAs.set(page, ++this.#found);
    if (this.#pagePlaces.get(page) === 0) return;
    const host = this.hostOf(page);
    const pages = this.#pagesByHost.get(host) as Heap;
    this.#hosts.remove(host);
    pages.remove(page);
    if (pages.top === undefined) this.#pagesByHost.delete(host);
    else this.#hosts.put(host);
  }

  take(isReady: (host: HostId) => boolean): PageId | undefined {
    const waiting: HostId[] = [];
    let host = this.#hosts.top;
    for (; host !== undefined && !isReady(host); host = this.#hosts.top) {
      waiting.push(host);
      this.#hosts.remove(host);
    }
    const page = host === undefined ? undefined : this.#bestOf(host);
    for (const steppedOver of waiting) this.#hosts.put(steppedOver);
    if (page !== undefined) this.remove(page);
    return page;
  }

  /** Gives every queued page a new priority. Seeds stay first. */
  rerank(priorityOf: (page: PageId) => number): void {
    for (const pages of this.#pagesByHost.values()) {
      for (const page of pages.items) {
        if (this.#priority.get(page) !== FIRST) this.#priority.set(page, priorityOf(page));
      }
      pages.rebuild();
    }
    this.#hosts.rebuild();
  }

  #bestOf(host: HostId): PageId {
    return this.#pagesByHost.get(host)?.top as PageId;
  }

  readonly #goesBefore = (a: PageId, b: PageId): boolean => {
    const first = this.#priority.get(a);
    const second = this.#priority.get(b);
    return first === second ? this.#foundAs.get(a) < this.#foundAs.get(b) : first > second;
  };
}
