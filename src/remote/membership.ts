import { setTimeout as sleep } from 'node:timers/promises';
import { VERSION } from '../model/product.js';
import { Link, type Party } from './link.js';
import type { Card } from './protocol.js';
import { cannotUse, describeRedisError, type RedisAddress } from './redis.js';

export interface Member<Own, Other> extends Omit<Party<Own>, 'strangerCame'> {
  /** A new link is about to start. */
  linked?(link: Link<Own, Other>): void;
  notice(message: string): void;
}

const PAUSE_BEFORE_RETRY = 500;

export function describeStranger({ role, name, version }: Card): string {
  return `The ${role} ${name} runs freshet ${version}, and this is ${VERSION}; only equal versions work together`;
}

/** Keeps a worker or a coordinator on a Redis, with one link after another. */
export class Membership<Own, Other> {
  /** The latest, which may have ended. */
  link!: Link<Own, Other>;
  /** What ended the latest link, or keeps the next from opening. */
  trouble = '';
  readonly #stop = new AbortController();
  readonly #strangers = new Set<string>();
  #staying: Promise<void> | undefined;

  constructor(
    readonly address: RedisAddress,
    private readonly member: Member<Own, Other>,
  ) {}

  /** Only the first link must open at once, since a wrong URL is likelier than an outage. */
  async join(signal: AbortSignal): Promise<void> {
    await this.#link(signal).catch((error: unknown) => {
      signal.throwIfAborted();
      throw cannotUse(this.address, error);
    });
    this.#staying = this.#stay().catch(() => {});
  }

  async leave(): Promise<void> {
    this.#stop.abort();
    await this.link?.close();
    await this.#staying;
  }

  async #stay(): Promise<void> {
    const { signal } = this.#stop;
    const { label } = this.address;
    for (;;) {
      this.trouble = describeRedisError(await this.link.ended);
      signal.throwIfAborted();
      this.member.notice(`Lost Redis at ${label} (${this.trouble}); trying again.`);
      while (!this.link.isUp) {
        await sleep(PAUSE_BEFORE_RETRY, undefined, { signal });
        await this.#link(signal).catch((error: unknown) => {
          signal.throwIfAborted();
          const trouble = describeRedisError(error);
          if (trouble !== this.trouble) this.member.notice(cannotUse(this.address, error).message);
          this.trouble = trouble;
        });
      }
      this.member.notice(`Redis at ${label} is back.`);
    }
  }

  async #link(signal: AbortSignal): Promise<void> {
    const { member } = this;
    const strangerCame = (stranger: Card): void => {
      const sentence = `${describeStranger(stranger)}.`;
      if (!this.#strangers.has(sentence)) member.notice(sentence);
      this.#strangers.add(sentence);
    };
    const link = await Link.open<Own, Other>(this.address, { ...member, strangerCame }, signal);
    if (signal.aborted) return link.close();
    const before = this.link?.card;
    this.link = link;
    member.linked?.(link);
    await link.start(before);
  }
}
