import { randomUUID } from 'node:crypto';
import { abridgedDiff } from '../../model/abridged-diff.js';
import type { Diff } from '../../model/change.js';
import type { ChangeMessage, HealthMessage } from '../../model/messages.js';
import { isoTime } from '../../model/page.js';
import type { Settings } from '../../model/settings.js';
import type { Watch, WatchDirectory } from '../../model/watch.js';
import type { ChangeRow } from '../../store/changes.js';
import type { Tables } from '../../store/store.js';
import type { FeedSubject } from '../atom.js';
import { changeHeadline } from '../headline.js';
import { summaryOf } from '../summary.js';
import { command } from './command.js';
import { FeedFile } from './feed-file.js';
import { keyOf, type NotifyContext, type Receiver, Sender } from './sender.js';
import { slack, webhook, webhookSecret } from './webhook.js';

/** Tells each watch's receivers about its changes. A receiver that several watches name gets each change once. */
export class Notifier {
  /** By their keys. One that is no longer named stays, idle, until the run ends. */
  readonly #senders = new Map<string, Sender>();
  readonly #feeds = new Map<string, FeedFile>();
  #byWatch = new Map<Watch, readonly Sender[]>();
  /** The senders that some watch names which is not paused. */
  #active = new Set<Sender>();

  constructor(
    private readonly store: Tables<'folder' | 'pages' | 'changes' | 'outbox' | 'notes' | 'transaction' | 'watches'>,
    private readonly watches: Pick<WatchDirectory, 'all' | 'pagesOf'>,
    private readonly context: NotifyContext,
  ) {}

  /** Takes up the watches' receivers as they now are, and sends what has been left undelivered. */
  update(): void {
    const { all } = this.watches;
    const wereActive = this.#active;
    this.#byWatch = new Map(
      all.map((watch) => [watch, this.#receiversOf(watch.settings).map((one) => this.#senderFor(one))]),
    );
    this.#active = new Set(this.#sendersOf(all.filter(({ isPaused }) => !isPaused)));
    this.store.transaction(() => this.#settleBacklogs());
    const served = all.filter(({ isServed }) => isServed);
    for (const sender of this.#sendersOf(served)) if (!wereActive.has(sender)) void sender.flush();
    for (const feed of this.#feedsOf(served)) feed.write();
  }

  /** Queues a change. Call it within the change's transaction, so that a crash loses no notification. */
  changed(
    { at, diff, ...change }: ChangeRow & { readonly diff: Diff | null },
    holders: readonly Watch[],
    id?: number,
  ): void {
    const told = holders.filter(({ isPaused }) => !isPaused);
    for (const feed of this.#feedsOf(told)) feed.schedule();
    // A paused watch's message waits in the outbox, since the page will not show this change again.
    const senders = this.#sendersOf(holders);
    if (senders.length === 0) return;
    const message: ChangeMessage = {
      type: 'change',
      id: randomUUID(),
      ...change,
      at: isoTime(at),
      headline: changeHeadline({ ...change, diff }),
      summary: summaryOf(diff),
      diff: diff && abridgedDiff(diff),
    };
    for (const sender of senders) {
      this.store.outbox.add(sender.key, message, id);
      sender.schedule();
    }
  }

  /** An earlier change has turned out to be part of a group or a move. Its messages say so if they still wait. */
  amend(id: number, change: ChangeRow): void {
    const { group, movedFrom, movedTo } = change;
    const isMove = Boolean(movedFrom ?? movedTo);
    this.store.outbox.amend(id, {
      group,
      movedFrom,
      movedTo,
      ...(isMove && { headline: changeHeadline({ ...change, diff: null }) }),
    });
  }

  /** Queues a move of a site's health, within its transaction. It does not wait for other messages to join it. */
  healthMoved(watch: Watch, message: HealthMessage): void {
    for (const sender of this.#sendersOf([watch])) {
      this.store.outbox.add(sender.key, message);
      void sender.flush();
    }
  }

  /** Gives each receiver one more try, at the end of a run. */
  async flush(): Promise<void> {
    await Promise.all([...this.#active].map((sender) => sender.flush()));
  }

  async close(): Promise<void> {
    await Promise.all([...this.#senders.values()].map((sender) => sender.close()));
    for (const feed of this.#feeds.values()) feed.close();
  }

  #receiversOf({ webhooks, slack: channels, onChange }: Settings): Receiver[] {
    return [
      ...webhooks.map((url) => webhook(url, webhookSecret(this.store.folder), this.context.clock)),
      ...channels.map(slack),
      ...(onChange ? [command(onChange)] : []),
    ];
  }

  #senderFor(receiver: Receiver): Sender {
    const sender: Sender =
      this.#senders.get(keyOf(receiver)) ??
      new Sender(receiver, this.store.outbox, this.context, () => this.#active.has(sender));
    this.#senders.set(sender.key, sender);
    return sender;
  }

  #sendersOf(watches: readonly Watch[]): Sender[] {
    return [...new Set(watches.flatMap((watch) => this.#byWatch.get(watch) ?? []))];
  }

  #feedsOf(watches: readonly Watch[]): FeedFile[] {
    return [...new Set(watches.flatMap(({ settings }) => settings.feed ?? []))].map((path) => {
      const feed = this.#feeds.get(path) ?? new FeedFile(path, this.store, this.context, () => this.#subjectOf(path));
      this.#feeds.set(path, feed);
      return feed;
    });
  }

  #subjectOf(feed: string): FeedSubject {
    const named = this.watches.all.filter(({ settings }) => settings.feed === feed);
    const sets = named.map((watch) => this.watches.pagesOf(watch));
    const [seed] = named[0] ? this.store.watches.seeds(named[0].id) : [];
    return { seed: seed?.url, pages: sets.includes(undefined) ? undefined : sets.flatMap((some) => some ?? []) };
  }

  /** If a watch's receiver has been replaced, the new one gets its backlog. Other backlogs without a receiver are dropped. */
  #settleBacklogs(): void {
    const { outbox, notes } = this.store;
    const named = new Set(this.#sendersOf(this.watches.all).map(({ key }) => key));
    const kindOf = (key: string): string | undefined => key.split(' ')[0];
    for (const [watch, senders] of this.#byWatch) {
      const [keys, own] = [senders.map(({ key }) => key), notes.of(watch.id)];
      const earlier = (own.get('receivers') ?? []) as string[];
      own.whenChanged('receivers', keys, () => {
        for (const gone of earlier.filter((key) => !named.has(key))) {
          const successor = keys.find((key) => kindOf(key) === kindOf(gone) && !earlier.includes(key));
          if (successor) outbox.readdress(gone, successor);
        }
      });
    }
    for (const { receiver, count } of outbox.counts().filter(({ receiver }) => !named.has(receiver))) {
      outbox.removeUpTo(receiver, Number.MAX_SAFE_INTEGER);
      this.context.notice(
        `The ${kindOf(receiver)} that was removed had ${count} undelivered; "freshet changes" still lists them.`,
      );
    }
  }
}
