import type { HostId, PageId } from '../model/page.js';
import { Column } from './column.js';
import { type GoesBefore, HostHeaps, type IsReady, type QueueIndex } from './host-heaps.js';

/** The priority of a seed: above every score. */
export const FIRST = Infinity;

/** Queued pages, highest priority first; ties go to the page found first. */
export class RankedQueue {
  private readonly priorities = new Column();
  /** The order in which the pages were found, from 1. */
  private readonly foundAs = Column.ofIntegers();
  private readonly isHeld = Column.ofBytes();
  private found = 0;
  readonly #createIndex: () => QueueIndex;
  /** Built only when a page is taken, so that a replay does no heap work. */
  #index: QueueIndex | undefined;

  constructor(
    hostOf: (page: PageId) => HostId,
    createIndex = (goesBefore: GoesBefore): QueueIndex => new HostHeaps(hostOf, goesBefore),
  ) {
    this.#createIndex = () => createIndex((a, b) => this.goesBefore(a, b));
  }

  goesBefore(a: PageId, b: PageId): boolean {
    const first = this.priorities.get(a);
    const second = this.priorities.get(b);
    return first === second ? this.foundAs.get(a) < this.foundAs.get(b) : first > second;
  }

  knows(page: PageId): boolean {
    return this.foundAs.get(page) > 0;
  }

  holds(page: PageId): boolean {
    return this.isHeld.get(page) === 1;
  }

  hasLeft(page: PageId): boolean {
    return this.knows(page) && !this.holds(page);
  }

  forEach(visit: (page: PageId) => void): void {
    this.isHeld.forEach(visit);
  }

  /** Queues a new page, or moves a queued one. A seed stays first, and a page that has left never returns. */
  offer(page: PageId, priority: number): void {
    if (!this.knows(page)) {
      this.foundAs.set(page, ++this.found);
      this.isHeld.set(page, 1);
    } else {
      const before = this.priorities.get(page);
      if (!this.holds(page) || before === FIRST || before === priority) return;
    }
    this.priorities.set(page, priority);
    this.#index?.put(page);
  }

  remove(page: PageId): void {
    if (!this.knows(page)) this.foundAs.set(page, ++this.found);
    if (!this.holds(page)) return;
    this.isHeld.set(page, 0);
    this.#index?.remove(page);
  }

  /** Takes out the best page on a host that is ready. */
  take(isReady: IsReady): PageId | undefined {
    this.#index ??= this.#buildIndex();
    const page = this.#index.peek(isReady);
    if (page !== undefined) this.remove(page);
    return page;
  }

  /** Gives every queued page a new priority. Seeds stay first. */
  rerank(priorityOf: (page: PageId) => number): void {
    this.forEach((page) => {
      if (this.priorities.get(page) !== FIRST) this.priorities.set(page, priorityOf(page));
    });
    if (this.#index instanceof HostHeaps) this.#index.rebuild();
    else this.#index = undefined;
  }

  #buildIndex(): QueueIndex {
    const index = this.#createIndex();
    this.forEach((page) => void index.put(page));
    return index;
  }
}
