import type { PageId } from '../model/page.js';
import { Column, PageList, withRoom } from './column.js';

/** The graph as it stood at one moment. The graph only grows, so counts are enough to name one. */
export interface Moment {
  readonly pages: number;
  readonly visits: number;
  /** The share of links whose target, once visited, turned out to link back. */
  readonly reciprocity: number;
}

/** The pages known so far, and the links of those that were visited. All links lie in one typed array. */
export class LinkGraph {
  /** In the order found. */
  readonly pages = new PageList();
  /** In the order of their first visits. */
  readonly visited = new PageList();
  /** How many pages linked to each one at their first visits. */
  readonly linksIn = Column.ofIntegers();
  highestId: PageId = 0;
  private readonly isKnown = Column.ofBytes();
  /** Where each page's links start in `targets`; zero for a page that was not visited. */
  private readonly starts = Column.ofIntegers();
  private readonly counts = Column.ofIntegers();
  private readonly capacities = Column.ofIntegers();
  private targets = new Int32Array(1024);
  private end = 1;
  private linksToVisited = 0;
  private linksReturned = 0;

  /** Pages and links together. */
  get size(): number {
    return this.pages.length + this.end - 1;
  }

  has(page: PageId): boolean {
    return this.isKnown.get(page) === 1;
  }

  add(page: PageId): void {
    if (this.has(page)) return;
    this.isKnown.set(page, 1);
    this.pages.push(page);
    this.highestId = Math.max(this.highestId, page);
  }

  isVisited(page: PageId): boolean {
    return this.starts.get(page) > 0;
  }

  countLinksOf(page: PageId): number {
    return this.counts.get(page);
  }

  linksOf(page: PageId): Int32Array {
    const start = this.starts.get(page);
    return this.targets.subarray(start, start + this.counts.get(page));
  }

  setLinks(page: PageId, targets: readonly PageId[]): void {
    this.add(page);
    for (const target of targets) this.add(target);
    if (!this.isVisited(page)) {
      this.visited.push(page);
      this.#countReturnedLinks(page, targets);
    }
    // A revisit's links overwrite the old ones if they fit, so that memory stays flat during a long watch.
    if (!this.isVisited(page) || targets.length > this.capacities.get(page)) this.#allocate(page, targets.length);
    this.targets.set(targets, this.starts.get(page));
    this.counts.set(page, targets.length);
  }

  now(): Moment {
    const reciprocity = Math.min((this.linksReturned + 0.5) / (this.linksToVisited + 1), 1);
    return { pages: this.pages.length, visits: this.visited.length, reciprocity };
  }

  /** The links of the first pages visited, laid out for a tight loop: page `i`'s are `targets[starts[i]..ends[i]]`. */
  rows(visits: number): { sources: Int32Array; starts: Int32Array; ends: Int32Array; targets: Int32Array } {
    const sources = this.visited.slice(0, visits);
    const starts = sources.map((page) => this.starts.get(page));
    const ends = sources.map((page) => this.starts.get(page) + this.counts.get(page));
    return { sources, starts, ends, targets: this.targets };
  }

  #countReturnedLinks(page: PageId, targets: readonly PageId[]): void {
    this.linksToVisited += this.linksIn.get(page);
    for (const target of targets) {
      this.linksIn.add(target, 1);
      const start = this.starts.get(target);
      const end = start + this.counts.get(target);
      for (let link = start; link < end; link++) if (this.targets[link] === page) this.linksReturned++;
    }
  }

  #allocate(page: PageId, count: number): void {
    this.targets = withRoom(this.targets, this.end + count);
    this.starts.set(page, this.end);
    this.capacities.set(page, count);
    this.end += count;
  }
}
