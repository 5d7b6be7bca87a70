import type { PageId } from '../model/page.js';

/** A list that only grows. It lies outside the JavaScript heap, which the collector lets swell to several times its content. */
export class PageList {
  #pages = new Int32Array(64);
  #length = 0;

  get length(): number {
    return this.#length;
  }

  push(page: PageId): void {
    if (this.#length === this.#pages.length) {
      const grown = new Int32Array(2 * this.#length);
      grown.set(this.#pages);
      this.#pages = grown;
    }
    this.#pages[this.#length++] = page;
  }

  /** No copy is made. */
  slice(start = 0, end = this.#length): Int32Array {
    return this.#pages.subarray(start, end);
  }

  /** Also gives the pages that are pushed meanwhile. */
  *[Symbol.iterator](): Generator<PageId> {
    for (let index = 0; index < this.#length; index++) yield this.#pages[index] as PageId;
  }
}
