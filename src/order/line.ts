import type { PageId } from '../model/page.js';
import { Column } from './column.js';

/**
 * Gives priorities for first come, first served. A swept page stands behind every linked one until a link to it
 * is found, or a sitemap that lists the whole site would decide the order.
 */
export class Line {
  readonly #places = Column.ofIntegers();
  #length = 0;

  /** From 1. A page that has no place yet joins the back. */
  join(page: PageId): number {
    if (this.#places.get(page) === 0) this.#places.set(page, ++this.#length);
    return this.#places.get(page);
  }

  /** Zero for a page that has not joined. */
  placeOf(page: PageId): number {
    return this.#places.get(page);
  }

  priorityOf(page: PageId): number {
    return -(this.placeOf(page) || Infinity);
  }
}
