import { Piscina } from 'piscina';
import { FreshetError } from '../model/errors.js';
import type { Answer, Question } from './thread-main.js';
import type { Views } from './views.js';

type Values<Name extends keyof Views> = Parameters<Views[Name]> extends [string, ...infer Rest] ? Rest : never;

/** Reads a storage on another thread, so that a long query holds up neither the server nor a crawl beside it. */
export class ViewThread {
  readonly #pool = new Piscina<Question, Answer>({
    filename: new URL('thread-main.js', import.meta.url).href,
    minThreads: 0,
    maxThreads: 1,
    idleTimeout: Infinity,
  });
  /** Callers who ask the same at the same time share one answer. */
  readonly #underWay = new Map<string, Promise<unknown>>();

  constructor(private readonly storage: string) {}

  get backlog(): number {
    return this.#underWay.size;
  }

  ask<Name extends keyof Views>(name: Name, ...values: Values<Name>): Promise<Awaited<ReturnType<Views[Name]>>> {
    const key = JSON.stringify([name, values]);
    const answer = this.#underWay.get(key) ?? this.#send(name, values).finally(() => this.#underWay.delete(key));
    this.#underWay.set(key, answer);
    return answer as Promise<Awaited<ReturnType<Views[Name]>>>;
  }

  close(): Promise<void> {
    return this.#pool.destroy();
  }

  async #send(name: keyof Views, values: readonly unknown[]): Promise<unknown> {
    const answer = await this.#pool.run({ name, values: [this.storage, ...values] });
    if ('value' in answer) return answer.value;
    throw new FreshetError(answer.kind, answer.message);
  }
}
