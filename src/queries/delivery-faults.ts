import { isoTime } from '../model/page.js';
import type { Tables } from '../store/store.js';

export interface DeliveryFaults {
  /** Those whose latest try failed. `notBefore` is set while one has asked for a pause. */
  readonly failingReceivers: readonly {
    readonly receiver: string;
    readonly reason: string;
    readonly notBefore: string | null;
  }[];
  /** What a receiver will never accept, by reason. `example` is the latest one's page or site, and `at` its time. */
  readonly setAside: readonly {
    readonly receiver: string;
    readonly reason: string;
    readonly count: number;
    readonly example: string;
    readonly at: string;
  }[];
}

export function deliveryFaultsIn(
  { outbox, notes, watches }: Tables<'outbox' | 'notes' | 'watches'>,
  now: number,
  watch?: string,
): DeliveryFaults {
  const own = watch === undefined ? undefined : (notes.of(watches.find(watch)?.id ?? 0).get('receivers') ?? []);
  const isShown = ({ receiver }: { receiver: string }): boolean => !Array.isArray(own) || own.includes(receiver);
  return {
    failingReceivers: outbox
      .allFailing()
      .filter(isShown)
      .map(({ name, reason, notBefore }) => ({
        receiver: name,
        reason,
        notBefore: notBefore > now ? isoTime(notBefore) : null,
      })),
    setAside: outbox
      .allSetAside()
      .filter(isShown)
      .map(({ name, reason, count, message, at }) => ({
        receiver: name,
        reason,
        count,
        example: message.type === 'change' ? message.url : message.site,
        at: isoTime(at),
      })),
  };
}
