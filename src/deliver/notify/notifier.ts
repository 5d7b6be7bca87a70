import { randomUUID } from 'node:crypto';
import { abridgedDiff } from '../../model/abridged-diff.js';
import type { Diff } from '../../model/change.js';
import type { ChangeMessage } from '../../model/messages.js';
import { isoTime } from '../../model/page.js';
import type { Settings } from '../../model/settings.js';
import type { ChangeRow } from '../../store/changes.js';
import type { Tables } from '../../store/store.js';
import { changeHeadline } from '../headline.js';
import { summaryOf } from '../summary.js';
import { command } from './command.js';
import { FeedFile } from './feed-file.js';
import { type NotifyContext, Sender } from './sender.js';
import { slack, webhook, webhookSecret } from './webhook.js';

/** Tells the receivers of a run about each change. */
export class Notifier {
  readonly #senders: Sender[];
  readonly #feed: FeedFile | undefined;

  constructor(
    private readonly store: Tables<'folder' | 'pages' | 'changes' | 'outbox' | 'notes'>,
    settings: Pick<Settings, 'webhooks' | 'slack' | 'onChange' | 'feed'>,
    private readonly context: NotifyContext,
  ) {
    this.#senders = [
      ...settings.webhooks.map((url) => webhook(url, webhookSecret(store.folder), context.clock)),
      ...settings.slack.map(slack),
      ...(settings.onChange ? [command(settings.onChange)] : []),
    ].map((receiver) => new Sender(receiver, store.outbox, context));
    this.#feed = settings.feed === undefined ? undefined : new FeedFile(settings.feed, store, context);
  }

  /** Sends what earlier runs left undelivered. If a receiver has been replaced, the new one gets its backlog. */
  start(): void {
    const { store, context } = this;
    const keys = this.#senders.map(({ key }) => key);
    const earlier = (store.notes.get('receivers') ?? []) as string[];
    store.notes.whenChanged('receivers', keys, () => {
      for (const { receiver, count } of store.outbox.counts().filter(({ receiver }) => !keys.includes(receiver))) {
        const kind = receiver.split(' ')[0];
        const successor = keys.find((key) => key.startsWith(`${kind} `) && !earlier.includes(key));
        if (successor) store.outbox.readdress(receiver, successor);
        else {
          store.outbox.removeUpTo(receiver, Number.MAX_SAFE_INTEGER);
          context.notice(`The ${kind} that was removed had ${count} undelivered; "freshet changes" still lists them.`);
        }
      }
    });
    for (const sender of this.#senders) void sender.flush();
    this.#feed?.write();
  }

  /** Queues a change. Call it within the change's transaction, so that a crash loses no notification. */
  changed({ at, diff, ...change }: ChangeRow & { readonly diff: Diff | null }): void {
    this.#feed?.schedule();
    if (this.#senders.length === 0) return;
    const message: ChangeMessage = {
      type: 'change',
      id: randomUUID(),
      ...change,
      at: isoTime(at),
      headline: changeHeadline({ ...change, diff }),
      summary: summaryOf(diff),
      diff: diff && abridgedDiff(diff),
    };
    for (const sender of this.#senders) {
      this.store.outbox.add(sender.key, message);
      sender.schedule();
    }
  }

  /** Gives each receiver one more try, at the end of a run. */
  async flush(): Promise<void> {
    await Promise.all(this.#senders.map((sender) => sender.flush()));
  }

  async close(): Promise<void> {
    await Promise.all(this.#senders.map((sender) => sender.close()));
    this.#feed?.close();
  }
}
