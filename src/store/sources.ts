import type { HostId } from '../model/page.js';
import type { Database } from './database.js';

/** `robots` stands for the sitemaps that an origin's robots.txt names. */
export type SourceKind = 'range' | 'robots' | 'sitemap' | 'feed';

export interface NewSource {
  readonly url: string;
  readonly kind: SourceKind;
  readonly hostId: HostId;
  /** Nothing names it, so it is no fault if it is not there. */
  readonly isGuess: 0 | 1;
  /** The user gave it, or an index that lists it, as a seed. */
  readonly isSeed: 0 | 1;
  /** Indexes and redirects between it and a source that a page or robots.txt names. */
  readonly nesting: number;
}

export interface SourceRow extends NewSource {
  readonly id: number;
  readonly readAt: number | null;
}

const COLUMNS = 'id, url, kind, host_id AS hostId, is_guess AS isGuess, is_seed AS isSeed, nesting, read_at AS readAt';

/** Where the linear sweep gets its pages. A source that is not yet read is work that a resumed crawl takes up. */
export class Sources {
  constructor(private readonly db: Database) {}

  get(id: number): SourceRow {
    return this.db.get(`SELECT ${COLUMNS} FROM sources WHERE id = ?`, id) as SourceRow;
  }

  find(url: string): SourceRow | undefined {
    return this.db.get(`SELECT ${COLUMNS} FROM sources WHERE url = ?`, url);
  }

  /** A source that is there already keeps its row, and is read again if it has become a seed. */
  add({ url, kind, hostId, isGuess, isSeed, nesting }: NewSource): SourceRow {
    this.db.run(
      `INSERT INTO sources (url, kind, host_id, is_guess, is_seed, nesting) VALUES (?, ?, ?, ?, ?, ?)
       ON CONFLICT (url) DO UPDATE SET is_guess = min(is_guess, excluded.is_guess), is_seed = max(is_seed, excluded.is_seed),
         read_at = iif(excluded.is_seed > is_seed, NULL, read_at)`,
      url,
      kind,
      hostId,
      isGuess,
      isSeed,
      nesting,
    );
    return this.find(url) as SourceRow;
  }

  hasAtLeast(count: number, host: HostId, kind: SourceKind): boolean {
    // Ids are dense, so most hosts need no counting.
    if (this.db.value<number>('SELECT coalesce(max(id), 0) FROM sources') < count) return false;
    return this.db.value<number>('SELECT count(*) FROM sources WHERE host_id = ? AND kind = ?', host, kind) >= count;
  }

  ranges(): SourceRow[] {
    return this.db.all(`SELECT ${COLUMNS} FROM sources WHERE kind = 'range' ORDER BY id`);
  }

  /** The first unread sitemap or feed on none of the given hosts. */
  nextUnread(busyHosts: readonly HostId[], { onlySeeds }: { onlySeeds: boolean }): SourceRow | undefined {
    return this.db.get(
      `SELECT ${COLUMNS} FROM sources WHERE read_at IS NULL AND kind != 'range' AND is_seed >= ?
         AND host_id NOT IN (SELECT value FROM json_each(?)) ORDER BY id LIMIT 1`,
      Number(onlySeeds),
      JSON.stringify(busyHosts),
    );
  }

  setRead(id: number, { hasFailed }: { hasFailed: boolean }): void {
    this.db.run('UPDATE sources SET read_at = ?, has_failed = ? WHERE id = ?', Date.now(), Number(hasFailed), id);
  }

  setUnread(id: number): void {
    this.db.run('UPDATE sources SET read_at = NULL WHERE id = ?', id);
  }

  retryFailed(): void {
    this.db.run('UPDATE sources SET read_at = NULL, has_failed = 0 WHERE has_failed');
  }

  /** Marks as unread what was read up to a time, and returns whether there was any. An index names its sitemaps again itself. */
  expire(until: number): boolean {
    const sql = "UPDATE sources SET read_at = NULL WHERE nesting = 0 AND kind != 'range' AND read_at <= ? RETURNING id";
    return this.db.all(sql, until).length > 0;
  }
}
