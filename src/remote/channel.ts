import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import { within } from '../model/deadline.js';
import { SECOND } from '../model/duration.js';
import { VERSION } from '../model/product.js';
import { checkInbox, collect, post } from './inbox.js';
import type { Member } from './protocol.js';
import { connect, type RedisAddress } from './redis.js';
import { heartbeat, removeMember } from './roster.js';
import { type Handlers, Rpc, type RpcMessage } from './rpc.js';

/** A peer is a member with the other role: a worker's peers are coordinators. */
export interface ChannelOptions<Own> extends Pick<Member, 'role' | 'tabs'> {
  readonly handlers: Handlers<Own>;
  onJoin(peer: Member): void;
  onLeave(peer: Member): void;
  /** Reports a peer of another version, perhaps more than once. No calls pass to or from it. */
  onMismatch(peer: Member): void;
}

/** A member announces when it joins or leaves, so that peers need not wait for a heartbeat. Other versions read `card` too. */
type Message = RpcMessage | { readonly card: Member };

const HEARTBEAT = SECOND;
const LEAVE_TIMEOUT = SECOND;

/**
 * One member's connection to Redis, which ends at the first error.
 * Its peers and pending calls end with it, and the next channel has a new id, so a late message is never delivered.
 */
export class Channel<Own, Other> {
  readonly self: Member;
  readonly rpc: Rpc<Own, Other>;
  /** Resolves to the error that ended the channel. */
  readonly ended: Promise<unknown>;
  /** All peers, including those of another version. */
  others: readonly Member[] = [];
  readonly #peers = new Map<string, Member>();
  readonly #end = new AbortController();
  #isLeaving = false;

  private constructor(
    readonly redis: Redis,
    private readonly reader: Redis,
    private readonly options: ChannelOptions<Own>,
  ) {
    const { role, tabs, handlers } = options;
    this.self = { id: randomUUID(), role, name: `${hostname()}/${process.pid}`, version: VERSION, tabs };
    this.rpc = new Rpc(this.self.id, handlers, (to, message) => this.#post(to, message));
    this.ended = once(this.#end.signal, 'abort').then(() => this.#end.signal.reason);
    for (const connection of [redis, reader])
      connection.on('error', this.fail).on('end', () => this.fail(new Error('Connection is closed.')));
  }

  /** No peer is reported before `start`. */
  static async open<Own, Other>(
    address: RedisAddress,
    options: ChannelOptions<Own>,
    signal: AbortSignal,
  ): Promise<Channel<Own, Other>> {
    const redis = await connect(address, signal);
    try {
      return new Channel(redis, await connect(address, signal), options);
    } catch (error) {
      redis.disconnect();
      throw error;
    }
  }

  get isUp(): boolean {
    return !this.#end.signal.aborted;
  }

  /** Takes this process's entry from the previous channel, which Redis may still list. */
  async start(before: Member | undefined): Promise<void> {
    try {
      await checkInbox(this.redis, this.self.id);
      if (before) await removeMember(this.redis, before);
      await this.#beat('first');
    } catch (error) {
      this.fail(error);
      throw this.#end.signal.reason;
    }
    this.#announce();
    this.#listen().catch(this.fail);
    this.#keepBeating().catch(this.fail);
  }

  /** Asks Redis about an unknown id, which may belong to a peer that has just joined. */
  async discover(id: string): Promise<void> {
    if (!this.#peers.has(id)) await this.#beat().catch(this.fail);
  }

  readonly fail = (error: unknown): void => {
    if (!this.isUp) return;
    this.#end.abort(error);
    this.redis.disconnect();
    this.reader.disconnect();
    this.#updatePeers([]);
  };

  /** Deletes this member's keys, unless Redis does not answer in time. */
  async close(): Promise<void> {
    const leave = async (): Promise<void> => {
      this.#isLeaving = true;
      await removeMember(this.redis, this.self);
      this.#announce();
      await this.redis.ping();
    };
    if (this.isUp) await within(LEAVE_TIMEOUT, leave()).catch(() => {});
    this.fail(new Error('the channel was closed'));
  }

  async #keepBeating(): Promise<void> {
    for (;;) {
      await sleep(HEARTBEAT, undefined, { signal: this.#end.signal });
      await this.#beat();
    }
  }

  async #beat(time: 'first' | 'again' = 'again'): Promise<void> {
    if (this.#isLeaving) return;
    const others = await heartbeat(this.redis, this.self, time);
    if (this.isUp) this.#updatePeers(others);
  }

  #updatePeers(others: readonly Member[]): void {
    this.others = others;
    const ids = new Set(others.map(({ id }) => id));
    for (const [id, peer] of this.#peers) {
      if (ids.has(id)) continue;
      this.#peers.delete(id);
      this.rpc.abandon(id);
      this.options.onLeave(peer);
    }
    for (const other of others) {
      if (other.version !== VERSION) this.options.onMismatch(other);
      else if (!this.#peers.has(other.id)) {
        this.#peers.set(other.id, other);
        this.options.onJoin(other);
      }
    }
  }

  async #listen(): Promise<void> {
    while (this.isUp) {
      for (const message of (await collect(this.reader, this.self.id)) as Message[]) {
        if (!this.isUp) return;
        if (!('card' in message)) this.rpc.receive(message);
        else if (message.card.version !== VERSION) this.options.onMismatch(message.card);
        else this.#beat().catch(this.fail);
      }
    }
  }

  #announce(): void {
    for (const { id } of this.others) this.#post(id, { card: this.self });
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
