import { randomUUID } from 'node:crypto';
import { abridgedDiff } from '../../model/abridged-diff.js';
import type { Diff } from '../../model/change.js';
import { DAY } from '../../model/duration.js';
import { LIMITS } from '../../model/limits.js';
import { smtpOf } from '../../model/mail.js';
import type { ChangeMessage, HealthMessage } from '../../model/messages.js';
import { isoTime } from '../../model/page.js';
import type { Watch, WatchDirectory } from '../../model/watch.js';
import type { ChangeRow } from '../../store/changes.js';
import { CredentialsFile } from '../../store/credentials-file.js';
import type { Tables } from '../../store/store.js';
import type { FeedSubject } from '../atom.js';
import { changeHeadline } from '../headline.js';
import { summaryOf } from '../summary.js';
import { FeedFile } from './feed-file.js';
import { isForPeople, keyOf, type Receiver } from './receiver.js';
import { receiversOf } from './receivers.js';
import { type NotifyContext, Sender } from './sender.js';

/** Tells each watch's receivers about its changes. A receiver that several watches name gets each change once. */
export class Notifier {
  /** By their keys. One that is no longer named stays, idle, until the run ends. */
  readonly #senders = new Map<string, Sender>();
  readonly #feeds = new Map<string, FeedFile>();
  readonly #credentials: CredentialsFile;
  #byWatch = new Map<Watch, readonly Sender[]>();
  /** The senders that some watch names which is not paused. */
  #active = new Set<Sender>();

  constructor(
    private readonly store: Tables<'folder' | 'pages' | 'changes' | 'outbox' | 'notes' | 'transaction' | 'watches'>,
    private readonly watches: Pick<WatchDirectory, 'all' | 'pagesOf'>,
    private readonly context: NotifyContext,
  ) {
    this.#credentials = new CredentialsFile(store.folder);
  }

  /** Takes up the watches' receivers as they now are, and sends what has been left undelivered. */
  update(): void {
    const { all } = this.watches;
    const wereActive = this.#active;
    this.#takeReceivers();
    this.#active = new Set(this.#sendersOf(all.filter(({ isPaused }) => !isPaused)));
    this.store.transaction(() => this.#settleBacklogs());
    const served = all.filter(({ isServed }) => isServed);
    for (const sender of this.#sendersOf(served))
      if (wereActive.has(sender)) sender.schedule();
      else void sender.flush();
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
    const { outbox } = this.store;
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
      // Pages are revisited one by one, so an edit to them all would otherwise be news again and again.
      const group = isForPeople(sender.receiver) && message.group;
      if (group && outbox.hasTold(sender.key, group)) continue;
      outbox.add(sender.key, message, this.context.clock.now(), this.#digestOf(sender, holders), id);
      if (group) outbox.noteGroup(sender.key, group);
      // A page that came or went may be one half of a move.
      sender.schedule(Boolean(group) || message.kind === 'added' || message.kind === 'removed');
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
      this.store.outbox.add(sender.key, message, this.context.clock.now());
      void sender.flush();
    }
  }

  /** Gives each receiver one more try, at the end of a run. */
  async flush(): Promise<void> {
    await Promise.all([...this.#active].map((sender) => sender.finish()));
  }

  async close(): Promise<void> {
    await Promise.all([...this.#senders.values()].map((sender) => sender.close()));
    for (const feed of this.#feeds.values()) feed.close();
  }

  /** Of the watches that share a receiver, the oldest that has a mail server says how it is reached. */
  #takeReceivers(): void {
    const { store, context } = this;
    const taken = new Map<Sender, { hasServer: boolean }>();
    this.#byWatch = new Map();
    for (const watch of this.watches.all) {
      const { name, settings } = watch;
      const smtp = settings.emails.length > 0 ? smtpOf(this.#credentials.read(name)) : undefined;
      const senders = receiversOf(settings, smtp, store.folder, context.clock).map((receiver) => {
        const sender = this.#senderFor(receiver);
        const earlier = taken.get(sender);
        if (!earlier || (smtp && !earlier.hasServer)) {
          sender.receiver = receiver;
          taken.set(sender, { hasServer: smtp !== undefined });
        }
        sender.longestDigest = Math.max(earlier ? sender.longestDigest : 0, settings.digest);
        return sender;
      });
      this.#byWatch.set(watch, senders);
      const isNew = senders.some((sender) => !this.#active.has(sender));
      if (watch.isServed && isNew && settings.emails.length > 0 && !smtp)
        context.notice(`The watch "${name}" has --email but no mail server; give --smtp, or set FRESHET_SMTP_URL.`);
    }
  }

  #senderFor(receiver: Receiver): Sender {
    const sender: Sender =
      this.#senders.get(keyOf(receiver)) ??
      new Sender(receiver, this.store.outbox, this.context, () => this.#active.has(sender));
    this.#senders.set(sender.key, sender);
    return sender;
  }

  /** How long a change is held for a receiver: the shortest digest period among the told watches that name it. */
  #digestOf(sender: Sender, told: readonly Watch[]): number {
    const naming = told.filter((watch) => this.#byWatch.get(watch)?.includes(sender));
    return isForPeople(sender.receiver) ? Math.min(...naming.map(({ settings }) => settings.digest)) : 0;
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
    outbox.dropSetAsideBefore(this.context.clock.now() - LIMITS.setAsideDays * DAY);
    const dropped = outbox.counts().filter(({ receiver }) => !named.has(receiver));
    for (const receiver of outbox.receivers()) if (!named.has(receiver)) outbox.forget(receiver);
    for (const { receiver, count } of dropped) {
      this.context.notice(
        `The ${kindOf(receiver)} receiver that was removed had ${count} undelivered; "freshet changes" still lists them.`,
      );
    }
  }
}
