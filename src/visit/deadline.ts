/** One time limit and one abort signal for all the steps of a task. */
export class Deadline {
  readonly #controller = new AbortController();
  readonly #timer: NodeJS.Timeout;
  readonly #passed: Promise<never>;
  readonly #endsAt: number;
  readonly #onAbort = (): void => this.#controller.abort(this.outer.reason);

  constructor(
    ms: number,
    private readonly outer: AbortSignal,
  ) {
    this.#endsAt = performance.now() + ms;
    this.#passed = new Promise((_, reject) => this.signal.addEventListener('abort', () => reject(this.signal.reason)));
    // The deadline may pass while nothing races it.
    this.#passed.catch(() => {});
    this.#timer = setTimeout(() => this.#controller.abort(new Error('the deadline passed')), ms);
    if (outer.aborted) this.#onAbort();
    else outer.addEventListener('abort', this.#onAbort);
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  get remaining(): number {
    return this.#endsAt - performance.now();
  }

  race<T>(work: Promise<T>): Promise<T> {
    return Promise.race([work, this.#passed]);
  }

  /** Also aborts whatever still runs under the signal. */
  end(): void {
    clearTimeout(this.#timer);
    this.outer.removeEventListener('abort', this.#onAbort);
    this.#controller.abort();
  }
}

export async function within<Result>(
  ms: number,
  work: Promise<Result>,
  signal: AbortSignal = new AbortController().signal,
): Promise<Result> {
  const deadline = new Deadline(ms, signal);
  return deadline.race(work).finally(() => deadline.end());
}
