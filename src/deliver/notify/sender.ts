import type { Clock } from '../../model/clock.js';
import { Deadline } from '../../model/deadline.js';
import { MINUTE, SECOND } from '../../model/duration.js';
import { messageOf } from '../../model/errors.js';
import { hashOf } from '../../model/hash.js';
import type { ChangeMessage, Message } from '../../model/messages.js';
import type { Outbox } from '../../store/outbox.js';

/** Changes are batched until none has come for `QUIET`, and for `LONGEST_BATCHING` at most. */
const QUIET = 2 * SECOND;
const LONGEST_BATCHING = MINUTE;
const LEAST_FOR_DIGEST = 5;
const MOST_IN_DIGEST = 100;
const LONGEST_BACKOFF = 10 * MINUTE;

export interface Receiver {
  readonly kind: 'webhook' | 'slack' | 'command';
  /** Its URL or command line. */
  readonly address: string;
  /** Notices use this name, since a webhook's path may be a secret. */
  readonly name: string;
  /** Milliseconds after which the signal given to `send` fires. */
  readonly timeout: number;
  /** Rejects with the cause if the receiver has not accepted the message. */
  send(message: Message, signal: AbortSignal): Promise<void>;
}

export interface NotifyContext {
  /** Fires when the run is stopped. */
  readonly signal: AbortSignal;
  readonly clock: Clock;
  notice(message: string): void;
  /** Ends the run with an unexpected error. */
  fail(error: unknown): void;
}

/** Names a receiver in the outbox. It is a hash, so that the database holds no secret URL. */
export function keyOf({ kind, address }: Receiver): string {
  return `${kind} ${hashOf(address)}`;
}

/** Sends one receiver's notifications in order. Each stays in the outbox until the receiver has accepted it. */
export class Sender {
  readonly key: string;
  #cancelTimer = (): void => {};
  #batchingSince: number | undefined;
  #failures = 0;
  #sending: Promise<void> = Promise.resolve();

  constructor(
    private readonly receiver: Receiver,
    private readonly outbox: Outbox,
    private readonly context: NotifyContext,
    /** False while all its watches are paused. */
    private readonly maySend: () => boolean,
  ) {
    this.key = keyOf(receiver);
  }

  /** Plans to send what has just entered the outbox, unless a retry is already planned. */
  schedule(): void {
    if (this.#failures > 0) return;
    const now = this.context.clock.monotonic();
    this.#batchingSince ??= now;
    this.#flushIn(Math.min(QUIET, this.#batchingSince + LONGEST_BATCHING - now));
  }

  /** Sends now, even if earlier tries have failed. */
  flush(): Promise<void> {
    this.#cancelTimer();
    this.#batchingSince = undefined;
    this.#sending = this.#sending.then(() => this.#sendAll()).catch(this.context.fail);
    return this.#sending;
  }

  /** Call it after the run has stopped. It resolves once the outbox is no longer in use. */
  async close(): Promise<void> {
    await this.#sending;
    this.#cancelTimer();
  }

  #flushIn(wait: number): void {
    this.#cancelTimer();
    this.#cancelTimer = this.context.clock.after(Math.max(wait, 0), () => this.flush());
  }

  async #sendAll(): Promise<void> {
    const { receiver, outbox, key } = this;
    const { signal, clock, notice } = this.context;
    while (!signal.aborted && this.maySend()) {
      const waiting = outbox.waiting(key, MOST_IN_DIGEST);
      const [first] = waiting;
      if (!first) return;
      // A digest holds changes alone, so it ends before the first health event.
      const end = waiting.findIndex(({ message }) => message.type !== 'change');
      const batch = end < 0 ? waiting : waiting.slice(0, end);
      const isDigest = batch.length >= LEAST_FOR_DIGEST;
      const deadline = new Deadline(receiver.timeout, signal, clock);
      try {
        await receiver.send(
          isDigest ? { type: 'digest', changes: batch.map(({ message }) => message as ChangeMessage) } : first.message,
          deadline.signal,
        );
      } catch (error) {
        if (signal.aborted) return;
        if (this.#failures === 0)
          notice(`${receiver.name} failed: ${messageOf(error)}. Its notifications are kept, and sent later.`);
        return this.#flushIn(Math.min(SECOND * 2 ** this.#failures++, LONGEST_BACKOFF));
      } finally {
        deadline.end();
      }
      this.#failures = 0;
      outbox.removeUpTo(key, (isDigest ? (batch.at(-1) ?? first) : first).id);
    }
  }
}
