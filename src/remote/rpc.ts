import { messageOf } from '../model/errors.js';

type Args<Method> = Method extends (...args: infer List) => unknown ? List : never;
type Result<Method> = Method extends (...args: never) => infer Value ? Value : never;

/** Each handler gets the caller's id before the call's own arguments. */
export type Handlers<Own> = {
  readonly [Name in keyof Own]: (
    from: string,
    ...args: Args<Own[Name]>
  ) => Result<Own[Name]> | Promise<Result<Own[Name]>>;
};

/** A call, or the reply to one. A call without an id gets no reply. Its attachments are its last arguments. */
export type RpcMessage =
  | {
      readonly from: string;
      readonly name: string;
      readonly args: unknown[];
      readonly id?: number;
      readonly attachments?: readonly Uint8Array[];
    }
  | { readonly replyTo: number; readonly value?: unknown; readonly error?: string };

/** Remote procedure calls between two processes, over messages that arrive in order. */
export class Rpc<Own, Other> {
  readonly #pending = new Map<number, { to: string; resolve(value: never): void; reject(error: Error): void }>();
  #lastId = 0;

  constructor(
    private readonly from: string,
    private readonly handlers: Handlers<Own>,
    /** Resolves to false for a message that is too large, and never rejects. */
    private readonly send: (to: string, message: RpcMessage) => Promise<boolean>,
  ) {}

  /** Calls without waiting for a reply. Resolves to false if the message was too large to send. */
  notify<Name extends keyof Other & string>(to: string, name: Name, ...args: Args<Other[Name]>): Promise<boolean> {
    const plain = args.findLastIndex((arg) => !(arg instanceof Uint8Array)) + 1;
    const attachments = args.slice(plain) as Uint8Array[];
    return this.send(to, { from: this.from, name, args: args.slice(0, plain), attachments });
  }

  call<Name extends keyof Other & string>(
    to: string,
    name: Name,
    ...args: Args<Other[Name]>
  ): Promise<Result<Other[Name]>> {
    const id = ++this.#lastId;
    this.send(to, { from: this.from, name, args, id });
    return new Promise((resolve, reject) => this.#pending.set(id, { to, resolve, reject }));
  }

  /** Rejects the pending calls to a process that has left. */
  abandon(peer: string): void {
    for (const [id, { to }] of this.#pending)
      if (to === peer) this.receive({ replyTo: id, error: 'the peer has left' });
  }

  async receive(message: RpcMessage): Promise<void> {
    if ('replyTo' in message) {
      const call = this.#pending.get(message.replyTo);
      this.#pending.delete(message.replyTo);
      return message.error === undefined
        ? call?.resolve(message.value as never)
        : call?.reject(new Error(message.error));
    }
    const { from, name, args, attachments = [], id } = message;
    const reply = async (outcome: object): Promise<boolean> =>
      id === undefined || this.send(from, { replyTo: id, ...outcome });
    try {
      const handler = this.handlers[name as keyof Own] as (from: string, ...args: unknown[]) => unknown;
      if (!(await reply({ value: await handler(from, ...args, ...attachments) })))
        throw new Error('the reply is too large');
    } catch (error) {
      await reply({ error: messageOf(error) });
    }
  }
}
