import { hashOf } from '../../model/hash.js';
import type { Message } from '../../model/messages.js';

export interface Receiver {
  readonly kind: 'webhook' | 'command' | 'slack' | 'discord' | 'ntfy' | 'email';
  /** Its URL, command line or e-mail address. */
  readonly address: string;
  /** What is printed and stored, since an address may be a secret. */
  readonly name: string;
  /** Milliseconds after which the signal given to `send` fires. */
  readonly timeout: number;
  /** Resolves to its answer, in a few words. Rejects if it has not accepted the message, with a `Refusal` if it said why. */
  send(message: Message, signal: AbortSignal): Promise<string>;
}

/**
 * - `receiver`: it takes nothing just now, whatever the message.
 * - `message`: it will never take this message, which may be too large.
 * - `unclear`: it could be either.
 */
export type Blame = 'receiver' | 'message' | 'unclear';

/** Why a message was not accepted. Its text is printed and stored, so it holds no secret. */
export class Refusal extends Error {
  constructor(
    reason: string,
    readonly blame: Blame,
    /** Milliseconds that the receiver asked to be left alone. */
    readonly retryAfter?: number,
  ) {
    super(reason);
  }
}

/** Names a receiver in the outbox. It is a hash, so that the database holds no secret URL. */
export function keyOf({ kind, address }: Receiver): string {
  return `${kind} ${hashOf(address)}`;
}

/** People read entries, and may ask for digests. A program gets every change as JSON. */
export function isForPeople({ kind }: Receiver): boolean {
  return kind !== 'webhook' && kind !== 'command';
}
