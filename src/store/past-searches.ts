import { appendFileSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LIMITS } from '../model/limits.js';

const MOST_BYTES = 256 * 1024;

/** What people have searched for, one query a line. It is a file rather than a table, because a search only reads the database. */
export class PastSearches {
  readonly #path: string;

  constructor(folder: string) {
    this.#path = join(folder, 'searches.txt');
  }

  add(query: string): void {
    try {
      appendFileSync(this.#path, `${query}\n`);
      if (statSync(this.#path).size > MOST_BYTES) writeFileSync(this.#path, `${this.latest().join('\n')}\n`);
    } catch {
      // A storage that cannot be written can still be searched.
    }
  }

  /** Oldest first, and each once. */
  latest(): string[] {
    try {
      const lines = readFileSync(this.#path, 'utf8').split(/\r?\n/).filter(Boolean);
      return [...new Set(lines.reverse())].slice(0, LIMITS.queries).reverse();
    } catch {
      return [];
    }
  }
}
