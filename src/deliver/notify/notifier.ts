import { randomUUID } from 'node:crypto';
import { LIMITS } from '../../model/limits.js';
import type { ChangeMessage } from '../../model/messages.js';
import { isoTime } from '../../model/page.js';
import type { Settings } from '../../model/settings.js';
import type { ChangeRow } from '../../store/changes.js';
import type { Store } from '../../store/store.js';
import { summaryOf } from '../summary.js';
import { command } from './command.js';
import { Courier, type CourierParts, keyOf } from './courier.js';
import { FeedFile } from './feed-file.js';
import { webhookSecret } from './secret.js';
import { slack, webhook } from './webhook.js';

export interface NotifierParts extends Omit<CourierParts, 'outbox'> {
  readonly store: Store;
  readonly folder: string;
  readonly settings: Pick<Settings, 'webhooks' | 'slack' | 'onChange' | 'feed'>;
}

/** Tells the receivers of a run about each change. */
export class Notifier {
  readonly #couriers: Courier[];
  readonly #feed: FeedFile | undefined;

  constructor(private readonly parts: NotifierParts) {
    const { store, folder, settings, notice } = parts;
    this.#couriers = [
      ...settings.webhooks.map((url) => webhook(url, webhookSecret(folder))),
      ...settings.slack.map(slack),
      ...(settings.onChange ? [command(settings.onChange)] : []),
    ].map((receiver) => new Courier(receiver, { ...parts, outbox: store.outbox }));
    this.#feed = settings.feed === undefined ? undefined : new FeedFile(settings.feed, store, notice);
  }

  /** Sends what earlier runs left. What waited for a receiver that has been replaced goes to its successor. */
  start(): void {
    const { store, notice } = this.parts;
    const keys = this.#couriers.map(({ receiver }) => keyOf(receiver));
    const earlier = (store.notes.get('receivers') ?? []) as string[];
    store.notes.whenChanged('receivers', keys, () => {
      for (const { receiver, count } of store.outbox.counts().filter(({ receiver }) => !keys.includes(receiver))) {
        const kind = receiver.split(' ')[0];
        const successor = keys.find((key) => key.startsWith(`${kind} `) && !earlier.includes(key));
        if (successor) store.outbox.readdress(receiver, successor);
        else {
          store.outbox.removeUpTo(receiver, Number.MAX_SAFE_INTEGER);
          notice(`The ${kind} that was removed had ${count} undelivered; "freshet changes" still lists them.`);
        }
      }
    });
    for (const courier of this.#couriers) void courier.deliver();
    this.#feed?.write();
  }

  /** Takes a change within its transaction. */
  changed({ at, diff, ...change }: ChangeRow): void {
    this.#feed?.nudge();
    if (this.#couriers.length === 0) return;
    const isVast = JSON.stringify(diff).length > LIMITS.notifiedDiffCharacters;
    const message: ChangeMessage = {
      type: 'change',
      id: randomUUID(),
      ...change,
      at: isoTime(at),
      summary: summaryOf(diff),
      diff: diff && isVast ? { ...diff, hunks: [] } : diff,
    };
    for (const courier of this.#couriers) {
      this.parts.store.outbox.add(keyOf(courier.receiver), message);
      courier.nudge();
    }
  }

  /** Gives each receiver one more try, at the end of a run. */
  async flush(): Promise<void> {
    await Promise.all(this.#couriers.map((courier) => courier.deliver()));
  }

  async close(): Promise<void> {
    await Promise.all(this.#couriers.map((courier) => courier.close()));
    this.#feed?.close();
  }
}
