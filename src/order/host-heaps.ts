import type { HostId, PageId } from '../model/page.js';
import { Column } from './column.js';
import { Heap } from './heap.js';

export type IsReady = (host: HostId) => boolean;
export type GoesBefore = (a: PageId, b: PageId) => boolean;

/** Finds a queue's best page. */
export interface QueueIndex {
  /** Adds a page, or moves it after its priority has changed. */
  put(page: PageId): void;
  remove(page: PageId): void;
  /** The best page on a host that is ready. */
  peek(isReady: IsReady): PageId | undefined;
}

/** Each host has a heap of its pages, and the hosts are in a heap by their best page, so a waiting host is skipped at once. */
export class HostHeaps implements QueueIndex {
  size = 0;
  readonly #pagesByHost = new Map<HostId, Heap>();
  readonly #hosts: Heap;

  /** Instances that never hold the same host may share `places`. */
  constructor(
    private readonly hostOf: (page: PageId) => HostId,
    private readonly goesBefore: GoesBefore,
    private readonly places = { pages: Column.ofIntegers(), hosts: Column.ofIntegers() },
  ) {
    this.#hosts = new Heap((a, b) => goesBefore(this.#bestOf(a), this.#bestOf(b)), places.hosts);
  }

  put(page: PageId): void {
    const host = this.hostOf(page);
    let pages = this.#pagesByHost.get(host);
    if (!pages) {
      pages = new Heap(this.goesBefore, this.places.pages);
      this.#pagesByHost.set(host, pages);
    }
    if (this.places.pages.get(page) === 0) this.size++;
    const wasBest = pages.top === page;
    pages.put(page);
    if (wasBest || pages.top === page) this.#hosts.put(host);
  }

  remove(page: PageId): void {
    const host = this.hostOf(page);
    const pages = this.#pagesByHost.get(host) as Heap;
    this.size--;
    if (pages.items.length === 1) this.#hosts.remove(host);
    pages.remove(page);
    if (pages.items.length === 0) this.#pagesByHost.delete(host);
    else this.#hosts.put(host);
  }

  peek(isReady: IsReady = () => true): PageId | undefined {
    const host = this.#hosts.first(isReady);
    return host === undefined ? undefined : this.#bestOf(host);
  }

  rebuild(): void {
    for (const pages of this.#pagesByHost.values()) pages.rebuild();
    this.#hosts.rebuild();
  }

  #bestOf(host: HostId): PageId {
    return this.#pagesByHost.get(host)?.top as PageId;
  }
}
