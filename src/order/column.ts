type Kind = Float64ArrayConstructor | Int32ArrayConstructor;

/** One number for each page, in a typed array that grows. */
export class Column {
  #values: Float64Array | Int32Array;

  constructor(private readonly kind: Kind = Float64Array) {
    this.#values = new kind(64);
  }

  /** Half the size, for ids, counts and flags. */
  static ofIntegers(): Column {
    return new Column(Int32Array);
  }

  /** Zero until set. */
  get(index: number): number {
    return index < this.#values.length ? (this.#values[index] as number) : 0;
  }

  set(index: number, value: number): void {
    if (index >= this.#values.length) {
      const grown = new this.kind(Math.max(index + 1, 2 * this.#values.length));
      grown.set(this.#values);
      this.#values = grown;
    }
    this.#values[index] = value;
  }

  add(index: number, amount: number): void {
    this.set(index, this.get(index) + amount);
  }
}
