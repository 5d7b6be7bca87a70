import { LIMITS } from '../../model/limits.js';
import type { ChangeMessage, Message } from '../../model/messages.js';
import type { Notification, Outbox } from '../../store/outbox.js';
import { entriesOf } from '../entries.js';
import { isForPeople, keyOf, type Receiver } from './receiver.js';

/** A program gets fewer changes than this one by one. */
const LEAST_FOR_DIGEST = 5;
const MOST_IN_DIGEST = 100;

/** Notifications that are never parted: one, or for people all the changes of one entry. */
export type Unit = readonly Notification[];

/** What waits for a receiver, in the order of sending. People hear of health first, and then of all changes at once. */
export function backlogOf(outbox: Outbox, receiver: Receiver): Unit[] {
  if (!isForPeople(receiver)) return outbox.waiting(keyOf(receiver), MOST_IN_DIGEST).map((one) => [one]);
  const waiting = outbox.waiting(keyOf(receiver), LIMITS.changesPerMessage);
  const changes = waiting.flatMap((one) => (one.message.type === 'change' ? { ...one.message, source: one } : []));
  return [
    ...waiting.filter(({ message }) => message.type === 'health').map((one) => [one]),
    ...entriesOf(changes).map((entry) => entry.changes.map(({ source }) => source)),
  ];
}

/** The first units that go as one message, `most` at most. A health event always goes alone. */
export function nextBatch(backlog: readonly Unit[], most: number, receiver: Receiver): Unit[] {
  const first = backlog.slice(0, most);
  const health = first.findIndex(([one]) => one?.message.type === 'health');
  const length = health < 0 ? first.length : health;
  return first.slice(0, length >= (isForPeople(receiver) ? 1 : LEAST_FOR_DIGEST) ? length : 1);
}

export function messageFor(notifications: readonly Notification[]): Message {
  const [first, second] = notifications;
  if (first && !second) return first.message;
  return { type: 'digest', changes: notifications.map(({ message }) => message as ChangeMessage) };
}
