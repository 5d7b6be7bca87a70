import type { PageId } from '../model/page.js';
import { Column } from './column.js';
import { hashOfTerm } from './terms.js';

/** Folders are told apart by hash, so that memory stays flat. Two that collide only blur each other's averages. */
const BUCKETS = 2 ** 16;
const FRONT_PAGE = /\/((index|default)\.\w+)?$/i;

/** The folder that each page's URL lies in. Folders are numbered from 1, in the order found. */
export class Folders {
  count = 0;
  private readonly numbers = Column.ofIntegers();
  private readonly folders = Column.ofIntegers();
  private readonly isFront = Column.ofBytes();

  /** Zero until the page has been added. */
  of(page: PageId): number {
    return this.folders.get(page);
  }

  /** Whether the URL names the folder itself, as `/docs/` and `/docs/index.html` do. */
  isFrontPage(page: PageId): boolean {
    return this.isFront.get(page) === 1;
  }

  add(page: PageId, url: string): void {
    const [path = ''] = url.split('?', 1);
    const bucket = (hashOfTerm(path.slice(0, path.lastIndexOf('/') + 1)) >>> 1) % BUCKETS;
    if (this.numbers.get(bucket) === 0) this.numbers.set(bucket, ++this.count);
    this.folders.set(page, this.numbers.get(bucket));
    this.isFront.set(page, Number(path === url && FRONT_PAGE.test(path)));
  }
}
