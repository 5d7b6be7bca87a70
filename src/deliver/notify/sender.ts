import type { Clock } from '../../model/clock.js';
import { counted } from '../../model/counted.js';
import { MINUTE, SECOND } from '../../model/duration.js';
import type { Outbox } from '../../store/outbox.js';
import { attempt } from './attempt.js';
import { backlogOf, messageFor, nextBatch, type Unit } from './backlog.js';
import { isForPeople, keyOf, type Receiver, Refusal } from './receiver.js';

/** Changes are batched until none has come for `quiet`, and for `longest` at most. */
const BATCHING = { quiet: 2 * SECOND, longest: MINUTE };
/** People wait longer for an edit that is turning up on page after page, or for the rest of a move, so that they hear of it once. */
const GROUP_BATCHING = { quiet: 10 * SECOND, longest: 15 * MINUTE };
const LONGEST_BACKOFF = 10 * MINUTE;
/** After so many failures in a row, an unclear one may be the message's fault. */
const FAILURES_BEFORE_DOUBT = 3;
/** How long a run that is done waits for a receiver that has asked for a pause. */
const LAST_WAIT = 10 * SECOND;

export interface NotifyContext {
  /** Fires when the run is stopped. */
  readonly signal: AbortSignal;
  readonly clock: Clock;
  notice(message: string): void;
  /** Ends the run with an unexpected error. */
  fail(error: unknown): void;
}

/** Sends one receiver's notifications in order. Each stays in the outbox until it is accepted or set aside. */
export class Sender {
  readonly key: string;
  /** The longest digest period among its watches. What was queued under a longer one is held no longer than this. */
  longestDigest = 0;
  #cancelTimer = (): void => {};
  #batch: { since: number; hasGroup: boolean } | undefined;
  /** In a row, in this run. */
  #failures = 0;
  #sending: Promise<void> = Promise.resolve();

  constructor(
    public receiver: Receiver,
    private readonly outbox: Outbox,
    private readonly context: NotifyContext,
    /** False while all its watches are paused. */
    private readonly maySend: () => boolean,
  ) {
    this.key = keyOf(receiver);
  }

  /** Plans to send what has just entered the outbox, unless a retry is already planned. */
  schedule(mayGoOn = false): void {
    if (this.#failures > 0) return;
    const now = this.context.clock.monotonic();
    this.#batch ??= { since: now, hasGroup: false };
    this.#batch.hasGroup ||= mayGoOn && isForPeople(this.receiver);
    const { quiet, longest } = this.#batch.hasGroup ? GROUP_BATCHING : BATCHING;
    this.#flushIn(Math.min(quiet, this.#batch.since + longest - now));
  }

  /** Sends now, even if earlier tries have failed, but never within a pause that the receiver has asked for. */
  flush(): Promise<void> {
    this.#cancelTimer();
    this.#batch = undefined;
    this.#sending = this.#sending.then(() => this.#sendAll()).catch(this.context.fail);
    return this.#sending;
  }

  /** The last try of a run. It sits out short pauses, since the next run may be hours away. */
  async finish(): Promise<void> {
    const { clock, signal } = this.context;
    const end = clock.monotonic() + LAST_WAIT;
    await this.flush();
    for (let pause = this.#pause(); pause > 0 && clock.monotonic() + pause <= end; pause = this.#pause()) {
      this.#cancelTimer();
      await clock.sleep(pause, signal);
      await this.flush();
    }
  }

  /** Call it after the run has stopped. It resolves once the outbox is no longer in use. */
  async close(): Promise<void> {
    await this.#sending;
    this.#cancelTimer();
  }

  get #isOpen(): boolean {
    return !this.context.signal.aborted && this.maySend();
  }

  #flushIn(wait: number): void {
    this.#cancelTimer();
    this.#cancelTimer = this.context.clock.after(Math.max(wait, 0), () => this.flush());
  }

  /** What is left of a pause that the receiver has asked for, in this run or an earlier one. */
  #pause(): number {
    return (this.outbox.failing(this.key)?.notBefore ?? 0) - this.context.clock.now();
  }

  async #sendAll(): Promise<void> {
    while (this.#isOpen) {
      const pause = this.#pause();
      if (pause > 0) return this.#flushIn(pause);
      const nextDigest = this.#releaseDigests();
      const backlog = backlogOf(this.outbox, this.receiver);
      if (backlog.length === 0) {
        // A timer stands still while the machine sleeps, so the time is looked at again every minute.
        if (nextDigest < Infinity) this.#flushIn(Math.min(nextDigest, MINUTE));
        return;
      }
      const refusal = await this.#deliver(backlog);
      if (refusal) return this.#retryLater(refusal);
      // A batch that began meanwhile has its own timer.
      if (this.#batch) return;
    }
  }

  /** A period starts with its first change. Releases those that have ended, and returns the time until the next does. */
  #releaseDigests(): number {
    let next = Infinity;
    for (const { digest, since } of this.outbox.digests(this.key)) {
      const left = since + Math.min(digest, this.longestDigest) - this.context.clock.now();
      if (left > 0) next = Math.min(next, left);
      else this.outbox.release(this.key, digest);
    }
    return next;
  }

  /** Halves a refused message until its parts are accepted or one unit is to blame. Returns what stopped it, if anything. */
  async #deliver(backlog: Unit[]): Promise<Refusal | undefined> {
    const doubts = (this.outbox.failing(this.key)?.failures ?? 0) - FAILURES_BEFORE_DOUBT;
    let most = backlog.length;
    while (backlog.length > 0 && this.#isOpen) {
      const batch = nextBatch(backlog, most, this.receiver);
      let refusal = await this.#send(batch.flat());
      if (refusal?.blame === 'receiver' || (refusal?.blame === 'unclear' && doubts < 0)) return refusal;
      if (refusal && batch.length > 1) {
        most = Math.ceil(batch.length / 2);
        continue;
      }
      if (refusal?.blame === 'unclear') {
        // The message is to blame only if the receiver takes a later one, and still keeps refusing this one.
        const [later] = backlog.length > 1 ? backlog.splice(1 + (doubts % (backlog.length - 1)), 1) : [];
        if (!later) return refusal;
        const ofLater = await this.#send(later);
        if (ofLater) return ofLater;
        for (let tries = 0; tries < FAILURES_BEFORE_DOUBT && refusal?.blame === 'unclear'; tries++)
          refusal = await this.#send(batch.flat());
        if (refusal?.blame === 'receiver') return refusal;
      }
      if (refusal) this.#setAside(batch.flat(), refusal);
      else most *= 2;
      backlog.splice(0, batch.length);
    }
    return undefined;
  }

  async #send(notifications: Unit): Promise<Refusal | undefined> {
    const answer = await attempt(this.receiver, messageFor(notifications), this.context);
    if (answer instanceof Refusal) return answer;
    this.#failures = 0;
    this.outbox.delivered(this.key, idsOf(notifications));
    return undefined;
  }

  #setAside(unit: Unit, { message: reason }: Refusal): void {
    const { name } = this.receiver;
    this.#failures = 0;
    this.outbox.setAside({ receiver: this.key, name, reason }, idsOf(unit), this.context.clock.now());
    this.context.notice(
      `${name} will not take ${counted(unit.length, 'notification')}: ${reason}. "freshet status" shows what is set aside.`,
    );
  }

  #retryLater({ message: reason, retryAfter }: Refusal): void {
    const { signal, clock, notice } = this.context;
    if (signal.aborted) return;
    const { name } = this.receiver;
    if (this.#failures === 0) notice(`${name} failed: ${reason}. Its notifications are kept, and sent later.`);
    const wait = Math.max(Math.min(SECOND * 2 ** this.#failures++, LONGEST_BACKOFF), retryAfter ?? 0);
    const failures = (this.outbox.failing(this.key)?.failures ?? 0) + 1;
    const notBefore = retryAfter === undefined ? 0 : clock.now() + wait;
    this.outbox.failed({ receiver: this.key, name, reason, failures, notBefore });
    this.#flushIn(wait);
  }
}

function idsOf(notifications: Unit): number[] {
  return notifications.map(({ id }) => id);
}
