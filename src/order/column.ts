import type { PageId } from '../model/page.js';

type Numbers = Float64Array | Float32Array | Int32Array | Uint8Array;

/** Returns the array itself if it has that length, or else a longer copy. */
export function withRoom<Values extends Numbers>(values: Values, length: number): Values {
  if (length <= values.length) return values;
  const grown = new (values.constructor as new (length: number) => Values)(Math.max(length, 2 * values.length));
  grown.set(values);
  return grown;
}

/** One number for each page, in a typed array that grows. */
export class Column {
  private values: Numbers;

  constructor(kind: new (length: number) => Numbers = Float64Array) {
    this.values = new kind(64);
  }

  /** For ids and counts. */
  static ofIntegers(): Column {
    return new Column(Int32Array);
  }

  /** For flags and small codes. */
  static ofBytes(): Column {
    return new Column(Uint8Array);
  }

  /** Zero until set. */
  get(index: number): number {
    return index < this.values.length ? (this.values[index] as number) : 0;
  }

  set(index: number, value: number): void {
    if (index >= this.values.length) this.values = withRoom(this.values, index + 1);
    this.values[index] = value;
  }

  add(index: number, amount: number): void {
    this.set(index, this.get(index) + amount);
  }

  /** Calls back for each index whose value is not zero. */
  forEach(visit: (index: number, value: number) => void): void {
    const { values } = this;
    for (let index = 0; index < values.length; index++) if (values[index] !== 0) visit(index, values[index] as number);
  }
}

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
