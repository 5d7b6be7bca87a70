import { setTimeout as sleep } from 'node:timers/promises';
import { VERSION } from '../model/product.js';
import { Channel, type ChannelOptions } from './channel.js';
import type { Member } from './protocol.js';
import { cannotUse, describeRedisError, type RedisAddress } from './redis.js';

export interface MembershipOptions<Own, Other> extends Omit<ChannelOptions<Own>, 'onMismatch'> {
  /** Called for each new channel, before it starts. */
  onChannel?(channel: Channel<Own, Other>): void;
  notice(message: string): void;
}

const PAUSE_BEFORE_RETRY = 500;

export function describeMismatch({ role, name, version }: Member): string {
  return `The ${role} ${name} runs freshet ${version}, and this is ${VERSION}; only equal versions work together`;
}

/** Keeps a worker or a coordinator connected to Redis, by opening a new channel whenever one ends. */
export class Membership<Own, Other> {
  /** The latest channel, which may have ended. */
  channel!: Channel<Own, Other>;
  /** Why the latest channel ended, or why the next does not open. */
  lastError = '';
  readonly #stop = new AbortController();
  readonly #mismatches = new Set<string>();
  #reconnecting: Promise<void> | undefined;

  constructor(
    readonly address: RedisAddress,
    private readonly options: MembershipOptions<Own, Other>,
  ) {}

  /** The first connection is not retried, since a wrong URL is likelier than an outage. */
  async join(signal: AbortSignal): Promise<void> {
    await this.#connect(signal).catch((error: unknown) => {
      signal.throwIfAborted();
      throw cannotUse(this.address, error);
    });
    this.#reconnecting = this.#reconnect().catch(() => {});
  }

  async leave(): Promise<void> {
    this.#stop.abort();
    await this.channel?.close();
    await this.#reconnecting;
  }

  async #reconnect(): Promise<void> {
    const { signal } = this.#stop;
    const { label } = this.address;
    for (;;) {
      this.lastError = describeRedisError(await this.channel.ended);
      signal.throwIfAborted();
      this.options.notice(`Lost Redis at ${label} (${this.lastError}); trying again.`);
      while (!this.channel.isUp) {
        await sleep(PAUSE_BEFORE_RETRY, undefined, { signal });
        await this.#connect(signal).catch((error: unknown) => {
          signal.throwIfAborted();
          const cause = describeRedisError(error);
          if (cause !== this.lastError) this.options.notice(cannotUse(this.address, error).message);
          this.lastError = cause;
        });
      }
      this.options.notice(`Redis at ${label} is back.`);
    }
  }

  async #connect(signal: AbortSignal): Promise<void> {
    const { options } = this;
    const onMismatch = (peer: Member): void => {
      const sentence = `${describeMismatch(peer)}.`;
      if (!this.#mismatches.has(sentence)) options.notice(sentence);
      this.#mismatches.add(sentence);
    };
    const channel = await Channel.open<Own, Other>(this.address, { ...options, onMismatch }, signal);
    if (signal.aborted) return channel.close();
    const before = this.channel?.self;
    this.channel = channel;
    options.onChannel?.(channel);
    await channel.start(before);
  }
}
