import type { Database } from './database.js';
import { pack, unpack } from './packing.js';

/** The text of pages that a topic has learned from, but that have no version: examples, and pages below the floor. */
export class Excerpts {
  constructor(private readonly db: Database) {}

  get(url: string): string | undefined {
    const row = this.db.get<{ text: Uint8Array }>('SELECT text FROM excerpts WHERE url = ?', url);
    return row && unpack(row.text);
  }

  set(url: string, text: string): void {
    this.db.run('INSERT OR REPLACE INTO excerpts (url, text) VALUES (?, ?)', url, pack(text));
  }
}
