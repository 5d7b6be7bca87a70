interface Waiting<Item, Result> {
  readonly item: Item;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

/** Handles together the items that come in one turn of the event loop. It waits for no more, so a lone item is not delayed. */
export class Batcher<Item, Result> {
  readonly #waiting: Waiting<Item, Result>[] = [];

  constructor(
    /** Gives a result for each item, in their order. If it throws, all its items fail. */
    private readonly handle: (items: Item[]) => readonly Result[] | Promise<readonly Result[]>,
    private readonly largest: number = Infinity,
  ) {}

  add(item: Item): Promise<Result> {
    if (this.#waiting.length === 0) setImmediate(() => this.#flush());
    return new Promise((resolve, reject) => this.#waiting.push({ item, resolve, reject }));
  }

  async #flush(): Promise<void> {
    const batch = this.#waiting.splice(0, this.largest);
    if (this.#waiting.length > 0) setImmediate(() => this.#flush());
    try {
      const results = await this.handle(batch.map(({ item }) => item));
      for (const [index, { resolve }] of batch.entries()) resolve(results[index] as Result);
    } catch (error) {
      for (const { reject } of batch) reject(error);
    }
  }
}
