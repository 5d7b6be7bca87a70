import { MINUTE, SECOND } from '../../model/duration.js';
import { messageOf } from '../../model/errors.js';
import { hashOf } from '../../model/hash.js';
import type { Outbox } from '../../store/outbox.js';
import type { Receiver } from './receiver.js';

/** Changes are gathered until none has come for a while, but no longer than the second time. */
const QUIET = 2 * SECOND;
const LONGEST_GATHERING = MINUTE;
const LEAST_FOR_DIGEST = 5;
const MOST_IN_DIGEST = 100;
const LONGEST_PAUSE = 10 * MINUTE;

export interface CourierParts {
  readonly outbox: Outbox;
  readonly signal: AbortSignal;
  notice(message: string): void;
  fail(error: unknown): void;
}

/** A webhook's URL is a secret, which the database need not hold. */
export function keyOf({ kind, address }: Receiver): string {
  return `${kind} ${hashOf(address)}`;
}

/** Delivers one receiver's notifications, in order. One leaves the outbox only once it has been taken. */
export class Courier {
  #timer: NodeJS.Timeout | undefined;
  #gatheringSince: number | undefined;
  #failures = 0;
  #round: Promise<void> = Promise.resolve();

  constructor(
    readonly receiver: Receiver,
    private readonly parts: CourierParts,
  ) {}

  /** There is something new in the outbox. */
  nudge(): void {
    if (this.#failures > 0) return;
    this.#gatheringSince ??= performance.now();
    this.#deliverIn(Math.min(QUIET, this.#gatheringSince + LONGEST_GATHERING - performance.now()));
  }

  /** Tries now, whatever has failed before. */
  deliver(): Promise<void> {
    clearTimeout(this.#timer);
    this.#gatheringSince = undefined;
    this.#round = this.#round.then(() => this.#sendAll()).catch(this.parts.fail);
    return this.#round;
  }

  /** Resolves once nothing more will be written. The run has been stopped. */
  async close(): Promise<void> {
    await this.#round;
    clearTimeout(this.#timer);
  }

  #deliverIn(wait: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.deliver(), Math.max(wait, 0));
  }

  async #sendAll(): Promise<void> {
    const { outbox, signal, notice } = this.parts;
    const key = keyOf(this.receiver);
    while (!signal.aborted) {
      const waiting = outbox.waiting(key, MOST_IN_DIGEST);
      const [first] = waiting;
      if (!first) return;
      const isDigest = waiting.length >= LEAST_FOR_DIGEST;
      try {
        await this.receiver.send(
          isDigest ? { type: 'digest', changes: waiting.map(({ message }) => message) } : first.message,
          signal,
        );
      } catch (error) {
        if (signal.aborted) return;
        if (this.#failures === 0)
          notice(`${this.receiver.name} failed: ${messageOf(error)}. Its notifications are kept, and sent later.`);
        return this.#deliverIn(Math.min(SECOND * 2 ** this.#failures++, LONGEST_PAUSE));
      }
      this.#failures = 0;
      outbox.removeUpTo(key, (isDigest ? (waiting.at(-1) ?? first) : first).id);
    }
  }
}
