import type { Message } from '../../model/messages.js';

export interface Receiver {
  readonly kind: 'webhook' | 'slack' | 'command';
  /** Its URL or command line. */
  readonly address: string;
  /** How notices name it. A webhook's path may be a secret. */
  readonly name: string;
  /** Rejects with the cause if the receiver has not taken the message. */
  send(message: Message, signal: AbortSignal): Promise<void>;
}
