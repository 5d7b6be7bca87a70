import type { PageId } from '../model/page.js';

/**
 * After each visit, this many other pages are planned again. An estimate moves with the evidence of other pages, and
 * plans that rest on older estimates would take too much of the budget, or too little.
 */
export const REPLANNED = 2;
/** The same in each group that may have had a burst, after a visit that found a change. */
export const REPLANNED_IF_CHANGED = 12;

/** Pages that take turns at being planned again, so that each visit costs a bounded amount of work. */
export class Rota {
  #pages: PageId[] | undefined;
  #next = 0;

  get size(): number {
    return this.#pages?.length ?? 0;
  }

  /** Returns the new size. */
  add(page: PageId): number {
    // Most groups keep one page, and an array that has been pushed to has room for seventeen.
    if (this.#pages) this.#pages.push(page);
    else this.#pages = [page];
    return this.size;
  }

  take(count: number): PageId[] {
    const [pages, taken] = [this.#pages ?? [], [] as PageId[]];
    while (taken.length < Math.min(count, pages.length)) taken.push(pages[this.#next++ % pages.length] as PageId);
    return taken;
  }
}
