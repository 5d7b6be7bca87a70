import { messageOf } from '../model/errors.js';

type Arguments<Call> = Call extends (...given: infer Given) => unknown ? Given : never;
type Answer<Call> = Call extends (...given: never) => infer Result ? Result : never;

/** Each is given the caller's id first. */
export type Handlers<Own> = {
  readonly [Name in keyof Own]: (
    from: string,
    ...given: Arguments<Own[Name]>
  ) => Answer<Own[Name]> | Promise<Answer<Own[Name]>>;
};

/** A call without a ticket gets no answer. */
export type CallMessage =
  | { readonly from: string; readonly name: string; readonly given: unknown[]; readonly ticket?: number }
  | { readonly answers: number; readonly value?: unknown; readonly error?: string };

/** Calls between two processes, over messages that arrive in order. */
export class Calls<Own, Other> {
  readonly #open = new Map<number, { to: string; resolve(value: never): void; reject(error: Error): void }>();
  #tickets = 0;

  constructor(
    private readonly id: string,
    private readonly handlers: Handlers<Own>,
    /** Resolves to false for a message that is too large, and never rejects. */
    private readonly send: (to: string, message: CallMessage) => Promise<boolean>,
  ) {}

  /** Resolves to false if the message was too large to send. */
  tell<Name extends keyof Other & string>(to: string, name: Name, ...given: Arguments<Other[Name]>): Promise<boolean> {
    return this.send(to, { from: this.id, name, given });
  }

  ask<Name extends keyof Other & string>(
    to: string,
    name: Name,
    ...given: Arguments<Other[Name]>
  ): Promise<Answer<Other[Name]>> {
    const ticket = ++this.#tickets;
    this.send(to, { from: this.id, name, given, ticket });
    return new Promise((resolve, reject) => this.#open.set(ticket, { to, resolve, reject }));
  }

  /** Rejects what was asked of a process that has gone. */
  abandon(id: string): void {
    for (const [ticket, { to }] of this.#open) if (to === id) this.receive({ answers: ticket, error: 'it has gone' });
  }

  receive(message: CallMessage): void {
    if ('answers' in message) {
      const call = this.#open.get(message.answers);
      this.#open.delete(message.answers);
      if (message.error === undefined) call?.resolve(message.value as never);
      else call?.reject(new Error(message.error));
      return;
    }
    const { from, name, given, ticket } = message;
    const handle = this.handlers[name as keyof Own] as (from: string, ...given: unknown[]) => unknown;
    const answer = async (outcome: { value: unknown } | { error: string }): Promise<void> => {
      if (ticket !== undefined && !(await this.send(from, { answers: ticket, ...outcome })))
        await answer({ error: 'the answer is too large' });
    };
    new Promise((resolve) => resolve(handle(from, ...given))).then(
      (value) => answer({ value }),
      (error: unknown) => answer({ error: messageOf(error) }),
    );
  }
}
