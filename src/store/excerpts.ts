import { Repository } from './database.js';
import { pack, unpack } from './packing.js';

/** The text of pages that a topic has learned from, but that have no version: examples, and pages below the floor. */
export class Excerpts extends Repository {
  get(url: string): string | undefined {
    const packed = this.db.value<Uint8Array | undefined>('SELECT text FROM excerpts WHERE url = ?', url);
    return packed && unpack(packed);
  }

  set(url: string, text: string): void {
    this.db.put('excerpts', { url, text: pack(text) });
  }
}
