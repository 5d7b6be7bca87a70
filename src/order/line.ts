import type { PageId } from '../model/page.js';
import { Column } from './column.js';

/**
 * Gives first-come, first-served priorities. A swept page waits behind every linked page until a link to it is found.
 * Otherwise a sitemap that lists the whole site would decide the order.
 */
export class Line {
  private readonly places = Column.ofIntegers();
  private length = 0;

  /** A page that has no place yet joins the back. */
  join(page: PageId): void {
    if (this.places.get(page) === 0) this.places.set(page, ++this.length);
  }

  /** From 1; zero for a page that has not joined. */
  placeOf(page: PageId): number {
    return this.places.get(page);
  }

  priorityOf(page: PageId): number {
    return -(this.placeOf(page) || Infinity);
  }
}
