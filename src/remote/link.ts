import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import { SECOND } from '../model/duration.js';
import { VERSION } from '../model/product.js';
import { type CallMessage, Calls, type Handlers } from './calls.js';
import { checkInbox, collect, post } from './inbox.js';
import type { Card } from './protocol.js';
import { connect, type RedisAddress } from './redis.js';
import { clearAway, renew } from './roster.js';

/** Peers are the members of the other role. */
export interface Party<Own> extends Pick<Card, 'role' | 'tabs'> {
  readonly handlers: Handlers<Own>;
  peerCame(peer: Card): void;
  peerWent(peer: Card): void;
  /** A peer of another version, which is never called. It may be told of more than once. */
  strangerCame(peer: Card): void;
}

/** A member that comes or goes sends its card, so that nobody waits for the next beat to learn of it. */
type Message = CallMessage | { readonly card: Card };

const BEAT = SECOND;
const TIME_TO_LEAVE = SECOND;

/**
 * One member's stay on a Redis, from its connection to the first fault.
 * Invariant: nothing outlasts a link. Its peers go with it, and the next link has another id, so no message is ever late.
 */
export class Link<Own, Other> {
  readonly card: Card;
  readonly calls: Calls<Own, Other>;
  /** Resolves to the cause. */
  readonly ended: Promise<unknown>;
  /** Of any version. */
  others: readonly Card[] = [];
  readonly #peers = new Map<string, Card>();
  readonly #end = new AbortController();
  #isLeaving = false;

  private constructor(
    readonly redis: Redis,
    private readonly reader: Redis,
    private readonly party: Party<Own>,
  ) {
    const { role, tabs, handlers } = party;
    this.card = { id: randomUUID(), role, name: `${hostname()}/${process.pid}`, version: VERSION, tabs };
    this.calls = new Calls(this.card.id, handlers, (to, message) => this.#post(to, message));
    this.ended = once(this.#end.signal, 'abort').then(() => this.#end.signal.reason);
    for (const connection of [redis, reader])
      connection.on('error', this.fail).on('end', () => this.fail(new Error('Connection is closed.')));
  }

  /** The party hears of nobody before `start`. */
  static async open<Own, Other>(
    address: RedisAddress,
    party: Party<Own>,
    signal: AbortSignal,
  ): Promise<Link<Own, Other>> {
    const redis = await connect(address, signal);
    try {
      return new Link(redis, await connect(address, signal), party);
    } catch (error) {
      redis.disconnect();
      throw error;
    }
  }

  get isUp(): boolean {
    return !this.#end.signal.aborted;
  }

  /** Takes the card of the link before, which Redis may still list. */
  async start(before: Card | undefined): Promise<void> {
    try {
      await checkInbox(this.redis, this.card.id);
      if (before) await clearAway(this.redis, before);
      await this.#beat('first');
    } catch (error) {
      this.fail(error);
      throw this.#end.signal.reason;
    }
    this.#announce();
    this.#listen().catch(this.fail);
    this.#keepBeating().catch(this.fail);
  }

  /** Asks Redis about an id that is not known, which may have joined a moment ago. */
  async findPeer(id: string): Promise<Card | undefined> {
    if (!this.#peers.has(id)) await this.#beat('again').catch(this.fail);
    return this.#peers.get(id);
  }

  readonly fail = (error: unknown): void => {
    if (!this.isUp) return;
    this.#end.abort(error);
    this.redis.disconnect();
    this.reader.disconnect();
    this.#meet([]);
  };

  /** Leaves nothing behind, unless Redis does not answer. */
  async close(): Promise<void> {
    const leave = async (): Promise<void> => {
      this.#isLeaving = true;
      await clearAway(this.redis, this.card);
      this.#announce();
      await this.redis.ping();
    };
    if (this.isUp) await Promise.race([leave(), sleep(TIME_TO_LEAVE, undefined, { ref: false })]).catch(() => {});
    this.fail(new Error('it was left'));
  }

  async #keepBeating(): Promise<void> {
    for (;;) {
      await sleep(BEAT, undefined, { signal: this.#end.signal });
      await this.#beat('again');
    }
  }

  async #beat(time: 'first' | 'again'): Promise<void> {
    if (this.#isLeaving) return;
    const others = await renew(this.redis, this.card, time);
    if (this.isUp) this.#meet(others);
  }

  #meet(others: readonly Card[]): void {
    this.others = others;
    const ids = new Set(others.map(({ id }) => id));
    for (const [id, peer] of this.#peers) {
      if (ids.has(id)) continue;
      this.#peers.delete(id);
      this.calls.abandon(id);
      this.party.peerWent(peer);
    }
    for (const other of others) {
      if (other.version !== VERSION) this.party.strangerCame(other);
      else if (!this.#peers.has(other.id)) {
        this.#peers.set(other.id, other);
        this.party.peerCame(other);
      }
    }
  }

  async #listen(): Promise<void> {
    while (this.isUp) {
      for (const message of (await collect(this.reader, this.card.id)) as Message[]) {
        if (!this.isUp) return;
        if (!('card' in message)) this.calls.receive(message);
        else if (message.card.version !== VERSION) this.party.strangerCame(message.card);
        else this.#beat('again').catch(this.fail);
      }
    }
  }

  #announce(): void {
    for (const { id } of this.others) this.#post(id, { card: this.card });
  }

  async #post(to: string, message: Message): Promise<boolean> {
    try {
      return !this.isUp || (await post(this.redis, to, message));
    } catch (error) {
      this.fail(error);
      return true;
    }
  }
}
