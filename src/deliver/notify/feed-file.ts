import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { SECOND } from '../../model/duration.js';
import { describeFileError, FreshetError } from '../../model/errors.js';
import type { WatchSettings } from '../../model/watch.js';
import { makeFolder, replaceFile } from '../../store/files.js';
import type { Tables } from '../../store/store.js';
import { atomFeed, type FeedSubject } from '../atom.js';
import type { NotifyContext } from './sender.js';

/** Whether a path is free, or holds an empty file or a feed that freshet wrote. */
function mayHoldFeed(path: string): boolean {
  if (!existsSync(path)) return true;
  const stats = statSync(path);
  return (
    stats.isFile() &&
    (stats.size === 0 || (stats.size < 2 ** 24 && readFileSync(path, 'utf8').includes('<id>urn:freshet:feed:')))
  );
}

/** The path is made absolute, since a later run may start in another folder. */
export function withCheckedFeed<Given extends Pick<WatchSettings, 'feed'>>(settings: Given): Given {
  if (!settings.feed) return settings;
  const feed = resolve(settings.feed);
  if (!mayHoldFeed(feed))
    throw new FreshetError(
      'usage',
      `The feed would overwrite ${settings.feed}, which is something else; name a new one.`,
    );
  return { ...settings, feed };
}

/** Keeps an Atom file in step with the stored changes. A reader never sees half of it. */
export class FeedFile {
  /** Set while a write is planned. */
  #cancelTimer: (() => void) | undefined;

  constructor(
    private readonly path: string,
    private readonly store: Tables<'changes'>,
    private readonly context: NotifyContext,
    private readonly subject: () => FeedSubject,
  ) {}

  schedule(): void {
    this.#cancelTimer ??= this.context.clock.after(SECOND, () => this.write());
  }

  write(): void {
    this.#cancelTimer?.();
    this.#cancelTimer = undefined;
    try {
      makeFolder(dirname(this.path));
      replaceFile(this.path, atomFeed(this.store, this.subject(), this.context.clock.now()));
    } catch (error) {
      this.context.notice(`Cannot write the feed ${this.path}: ${describeFileError(error)}.`);
    }
  }

  close(): void {
    if (this.#cancelTimer) this.write();
  }
}
