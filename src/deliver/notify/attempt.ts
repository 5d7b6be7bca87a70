import type { Clock } from '../../model/clock.js';
import { Deadline } from '../../model/deadline.js';
import { messageOf } from '../../model/errors.js';
import type { Message } from '../../model/messages.js';
import { type Receiver, Refusal } from './receiver.js';

/** One try, within the receiver's time limit. Gives its answer, or why it has not accepted the message. */
export async function attempt(
  receiver: Receiver,
  message: Message,
  { signal, clock }: { readonly signal: AbortSignal; readonly clock: Clock },
): Promise<string | Refusal> {
  const deadline = new Deadline(receiver.timeout, signal, clock);
  try {
    signal.throwIfAborted();
    return await receiver.send(message, deadline.signal);
  } catch (error) {
    const isAnswer = error instanceof Refusal && !signal.aborted;
    return isAnswer ? error : new Refusal(messageOf(error).replace(/\.$/, ''), 'receiver');
  } finally {
    deadline.end();
  }
}
