import type { PageId } from '../model/page.js';
import { withRoom } from './column.js';

/** A list that only grows. It is a typed array, because the JavaScript heap swells to several times what it holds. */
export class PageList {
  length = 0;
  private pages = new Int32Array(64);

  push(page: PageId): void {
    this.pages = withRoom(this.pages, this.length + 1);
    this.pages[this.length++] = page;
  }

  /** Returns a view, not a copy. */
  slice(start = 0, end = this.length): Int32Array {
    return this.pages.subarray(start, end);
  }

  /** Also yields the pages that are pushed meanwhile. */
  *[Symbol.iterator](): Generator<PageId> {
    for (let index = 0; index < this.length; index++) yield this.pages[index] as PageId;
  }
}
