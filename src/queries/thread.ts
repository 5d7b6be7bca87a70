import { Worker } from 'node:worker_threads';
import { FreshetError } from '../model/errors.js';
import type { Views } from './views.js';

export interface Question {
  readonly id: number;
  readonly name: keyof Views;
  readonly values: readonly unknown[];
}

export type Answer = { readonly id: number } & (
  | { value: unknown }
  | { error: string; kind: FreshetError['kind'] | undefined }
);

type Values<Name extends keyof Views> = Parameters<Views[Name]> extends [string, ...infer Rest] ? Rest : never;

/** Reads a storage on another thread, so that a long query holds up neither the server nor a crawl beside it. */
export class ViewThread {
  readonly #waiting = new Map<number, (answer: Answer) => void>();
  /** Those who ask the same at the same time share an answer. */
  readonly #underWay = new Map<string, Promise<unknown>>();
  #worker: Worker | undefined;
  #lastId = 0;

  constructor(private readonly storage: string) {}

  get backlog(): number {
    return this.#waiting.size;
  }

  ask<Name extends keyof Views>(name: Name, ...values: Values<Name>): Promise<Awaited<ReturnType<Views[Name]>>> {
    const key = JSON.stringify([name, values]);
    const answer = this.#underWay.get(key) ?? this.#send(name, values).finally(() => this.#underWay.delete(key));
    this.#underWay.set(key, answer);
    return answer as Promise<Awaited<ReturnType<Views[Name]>>>;
  }

  async close(): Promise<void> {
    await this.#worker?.terminate();
  }

  async #send(name: keyof Views, values: readonly unknown[]): Promise<unknown> {
    const question: Question = { id: ++this.#lastId, name, values: [this.storage, ...values] };
    this.#worker ??= this.#start();
    this.#worker.postMessage(question);
    const answer = await new Promise<Answer>((resolve) => this.#waiting.set(question.id, resolve));
    this.#waiting.delete(question.id);
    if ('value' in answer) return answer.value;
    throw answer.kind ? new FreshetError(answer.kind, answer.error) : new Error(answer.error);
  }

  #start(): Worker {
    let error = 'the server is stopping';
    return new Worker(new URL('thread-main.js', import.meta.url))
      .on('message', (answer: Answer) => this.#waiting.get(answer.id)?.(answer))
      .on('error', ({ message }) => {
        error = message;
      })
      .on('exit', () => {
        this.#worker = undefined;
        for (const [id, resolve] of this.#waiting) resolve({ id, error, kind: undefined });
      });
  }
}
