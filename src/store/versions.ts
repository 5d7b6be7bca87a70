import type { Content } from '../model/block.js';
import type { PageId } from '../model/page.js';
import type { Snapshot } from '../model/snapshot.js';
import type { Database } from './database.js';
import { pack, unpack } from './packing.js';

export interface Version {
  readonly number: number;
  readonly seenAt: number;
  /** The key of the extractor and rules that gave the content. */
  readonly extractor: string;
  readonly content: Content;
}

export class Versions {
  constructor(private readonly db: Database) {}

  get(page: PageId, number: number): Version | undefined {
    const row = this.db.get<Omit<Version, 'content'> & { content: Uint8Array }>(
      'SELECT number, seen_at AS seenAt, extractor, content FROM versions WHERE page_id = ? AND number = ?',
      page,
      number,
    );
    return row && { ...row, content: unpack(row.content) };
  }

  latestContent(page: PageId): Content | undefined {
    const sql = 'SELECT content FROM versions WHERE page_id = ? ORDER BY number DESC LIMIT 1';
    const row = this.db.get<{ content: Uint8Array }>(sql, page);
    return row && unpack(row.content);
  }

  add(page: PageId, { number, seenAt, extractor, content }: Version, snapshot: Snapshot): void {
    this.db.run(
      'INSERT INTO versions (page_id, number, seen_at, extractor, content) VALUES (?, ?, ?, ?, ?)',
      page,
      number,
      seenAt,
      extractor,
      pack(content),
    );
    // The links have a table of their own, and extraction does not read them.
    this.db.run(
      'INSERT OR REPLACE INTO snapshots (page_id, snapshot) VALUES (?, ?)',
      page,
      pack({ ...snapshot, links: [] }),
    );
    this.setHarmlessFaults(page, snapshot);
  }

  /** Puts the same version, read under other rules, in its place. */
  reextract(page: PageId, { number, extractor, content }: Version): void {
    this.db.run(
      'UPDATE versions SET extractor = ?, content = ? WHERE page_id = ? AND number = ?',
      extractor,
      pack(content),
      page,
      number,
    );
  }

  harmlessFaults(page: PageId): string[] {
    return JSON.parse(this.db.value('SELECT harmless_faults FROM snapshots WHERE page_id = ?', page)) as string[];
  }

  /** Notes the inputs that failed in a snapshot that reads as the latest version. */
  setHarmlessFaults(page: PageId, { failedInputs }: Snapshot): void {
    if (failedInputs.length === 0) return;
    const endpoints = JSON.stringify(failedInputs.map(({ endpoint }) => endpoint).sort());
    this.db.run(
      'UPDATE snapshots SET harmless_faults = ?1 WHERE page_id = ?2 AND harmless_faults != ?1',
      endpoints,
      page,
    );
  }

  /** Takes a page that has a version. */
  latestSnapshot(page: PageId): Snapshot {
    return unpack(this.db.value('SELECT snapshot FROM snapshots WHERE page_id = ?', page));
  }
}
