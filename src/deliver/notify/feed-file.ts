import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { SECOND } from '../../model/duration.js';
import { describeFileError } from '../../model/errors.js';
import { makeFolder, replaceFile } from '../../store/files.js';
import type { Tables } from '../../store/store.js';
import { atomFeed } from '../atom.js';
import type { NotifyContext } from './sender.js';

/** Whether a path is free, or holds an empty file or a feed that freshet wrote. */
export function mayHoldFeed(path: string): boolean {
  if (!existsSync(path)) return true;
  const stats = statSync(path);
  return (
    stats.isFile() &&
    (stats.size === 0 || (stats.size < 2 ** 24 && readFileSync(path, 'utf8').includes('<id>urn:freshet:feed:')))
  );
}

/** Keeps an Atom file in step with the stored changes. A reader never sees half of it. */
export class FeedFile {
  /** Set while a write is planned. */
  #cancelTimer: (() => void) | undefined;

  constructor(
    private readonly path: string,
    private readonly store: Tables<'pages' | 'changes'>,
    private readonly context: NotifyContext,
  ) {}

  schedule(): void {
    this.#cancelTimer ??= this.context.clock.after(SECOND, () => this.write());
  }

  write(): void {
    this.#cancelTimer?.();
    this.#cancelTimer = undefined;
    try {
      makeFolder(dirname(this.path));
      replaceFile(this.path, atomFeed(this.store, this.context.clock.now()));
    } catch (error) {
      this.context.notice(`Cannot write the feed ${this.path}: ${describeFileError(error)}.`);
    }
  }

  close(): void {
    if (this.#cancelTimer) this.write();
  }
}
