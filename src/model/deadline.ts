import { type Clock, SYSTEM_CLOCK } from './clock.js';

/** One shared reason spares making an exception, with its stack, at the end of every task. */
const ENDED = new DOMException('the task has ended', 'AbortError');

/** One time limit and one abort signal for all the steps of a task. The signal also fires when `outer` does. */
export class Deadline {
  readonly #controller = new AbortController();
  readonly #passed: Promise<never>;
  readonly #onAbort = (): void => this.#controller.abort(this.outer.reason);
  #endsAt = 0;
  #cancelTimer = (): void => {};
  #pause: { waits: number; remaining: number } | undefined;

  constructor(
    ms: number,
    private readonly outer: AbortSignal,
    private readonly clock: Clock = SYSTEM_CLOCK,
  ) {
    this.#passed = new Promise((_, reject) => this.signal.addEventListener('abort', () => reject(this.signal.reason)));
    // The deadline may pass while nothing races it.
    this.#passed.catch(() => {});
    this.#endIn(ms);
    if (outer.aborted) this.#onAbort();
    else outer.addEventListener('abort', this.#onAbort);
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  get remaining(): number {
    return this.#pause?.remaining ?? this.#endsAt - this.clock.monotonic();
  }

  /** Stops waiting for work that cannot take the signal itself. */
  race<Result>(work: Promise<Result>): Promise<Result> {
    return Promise.race([work, this.#passed]);
  }

  /** Waits for something without counting the time. */
  async excluding<Result>(wait: Promise<Result>): Promise<Result> {
    const pause = this.#pause ?? { waits: 0, remaining: this.remaining };
    this.#pause = pause;
    this.#cancelTimer();
    pause.waits++;
    try {
      return await this.race(wait);
    } finally {
      if (--pause.waits === 0) this.#pause = undefined;
      if (pause.waits === 0 && !this.signal.aborted) this.#endIn(pause.remaining);
    }
  }

  /** Also aborts whatever still runs under the signal. */
  end(): void {
    this.#cancelTimer();
    this.outer.removeEventListener('abort', this.#onAbort);
    this.#controller.abort(ENDED);
  }

  #endIn(ms: number): void {
    this.#endsAt = this.clock.monotonic() + ms;
    this.#cancelTimer = this.clock.after(ms, () => this.#controller.abort(new Error('the deadline passed')));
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
