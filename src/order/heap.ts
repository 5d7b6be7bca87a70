import type { Column } from './column.js';

/** A binary heap of integers that knows where each one is, so that an item can move or leave in logarithmic time. */
export class Heap {
  readonly #items: number[] = [];

  /** `places` holds each item's index plus one. Heaps that never hold the same item may share it. */
  constructor(
    private readonly goesBefore: (a: number, b: number) => boolean,
    private readonly places: Column,
  ) {}

  get top(): number | undefined {
    return this.#items[0];
  }

  get items(): readonly number[] {
    return this.#items;
  }

  /** The best item that passes the test. Each better item that fails it costs two steps. */
  first(passes: (item: number) => boolean, from = 0): number | undefined {
    if (from >= this.#items.length) return undefined;
    if (passes(this.#at(from))) return this.#at(from);
    const left = this.first(passes, 2 * from + 1);
    const right = this.first(passes, 2 * from + 2);
    return left === undefined || (right !== undefined && this.goesBefore(right, left)) ? right : left;
  }

  /** Adds an item, or moves it to where its new priority belongs. */
  put(item: number): void {
    const place = this.places.get(item) || this.#items.push(item);
    this.#sink(item, this.#rise(item, place - 1));
  }

  remove(item: number): void {
    const place = this.places.get(item);
    if (place === 0) return;
    this.places.set(item, 0);
    const last = this.#items.pop() as number;
    if (last !== item) this.#sink(last, this.#rise(last, place - 1));
  }

  /** Restores the order in linear time, after many priorities have changed. */
  rebuild(): void {
    for (let index = (this.#items.length >> 1) - 1; index >= 0; index--) this.#sink(this.#at(index), index);
  }

  #rise(item: number, from: number): number {
    let index = from;
    while (index > 0 && this.goesBefore(item, this.#at((index - 1) >> 1))) {
      this.#place(this.#at((index - 1) >> 1), index);
      index = (index - 1) >> 1;
    }
    return index;
  }

  #sink(item: number, from: number): void {
    let index = from;
    for (let child = 2 * index + 1; child < this.#items.length; child = 2 * index + 1) {
      if (child + 1 < this.#items.length && this.goesBefore(this.#at(child + 1), this.#at(child))) child++;
      if (!this.goesBefore(this.#at(child), item)) break;
      this.#place(this.#at(child), index);
      index = child;
    }
    this.#place(item, index);
  }

  #at(index: number): number {
    return this.#items[index] as number;
  }

  #place(item: number, index: number): void {
    this.#items[index] = item;
    this.places.set(item, index + 1);
  }
}
