import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { SECOND } from '../../model/duration.js';
import { describeFileError } from '../../model/errors.js';
import { makeFolder, replaceFile } from '../../store/files.js';
import type { Store } from '../../store/store.js';
import { atomFeed } from '../atom.js';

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
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly path: string,
    private readonly store: Store,
    private readonly notice: (message: string) => void,
  ) {}

  nudge(): void {
    this.#timer ??= setTimeout(() => this.write(), SECOND);
  }

  write(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    try {
      makeFolder(dirname(this.path));
      replaceFile(this.path, atomFeed(this.store));
    } catch (error) {
      this.notice(`Cannot write the feed ${this.path}: ${describeFileError(error)}.`);
    }
  }

  close(): void {
    if (this.#timer) this.write();
  }
}
