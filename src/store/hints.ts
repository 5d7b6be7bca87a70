import type { HostId, PageId } from '../model/page.js';
import { Repository } from './database.js';

export type HintKind = 'sitemap' | 'feed' | 'bundle';

export interface Hint {
  readonly kind: HintKind;
  /** Set once it has been allowed to bring the page's visit forward. */
  readonly heededAt: number | null;
}

/** With each new outcome of a host's hints, the earlier ones are multiplied by this. */
const FADING = 0.95;

/** What sitemaps, feeds and script bundles say of each page, and how often that has been true. */
export class Hints extends Repository {
  /** Stores a page's date or bundle. Returns undefined if it is the same, or else the earlier one, or null. */
  mark(page: PageId, kind: HintKind, mark: string): string | null | undefined {
    const sql = 'SELECT mark FROM marks WHERE page_id = ? AND kind = ?';
    const before = this.db.value<string | undefined>(sql, page, kind);
    if (before === mark) return undefined;
    this.db.run('INSERT OR REPLACE INTO marks (page_id, kind, mark) VALUES (?, ?, ?)', page, kind, mark);
    return before ?? null;
  }

  hasDates(): boolean {
    return this.db.has("SELECT 1 FROM marks WHERE kind IN ('feed', 'sitemap')");
  }

  raise(page: PageId, host: HostId, kind: HintKind): void {
    this.db.run('INSERT OR IGNORE INTO hints (page_id, host_id, kind) VALUES (?, ?, ?)', page, host, kind);
  }

  /** Raises a hint for each of a host's pages that was last rendered with some bundle. */
  raiseForBundle(host: HostId, bundle: string): void {
    const sql = `INSERT OR IGNORE INTO hints (page_id, host_id, kind) SELECT page_id, host_id, kind
      FROM marks JOIN pages ON id = page_id WHERE kind = 'bundle' AND mark = ? AND host_id = ? AND state = 'ok'`;
    this.db.run(sql, bundle, host);
  }

  get(page: PageId): Hint | undefined {
    return this.db.get('SELECT kind, heeded_at AS heededAt FROM hints WHERE page_id = ?', page);
  }

  drop(page: PageId): void {
    this.db.run('DELETE FROM hints WHERE page_id = ?', page);
  }

  /** Marks a host's hints as heeded, up to `most` in all. Returns the pages whose hints are newly heeded. */
  heed(host: HostId, kind: HintKind, most: number, now: number): PageId[] {
    const OPEN = 'FROM hints WHERE host_id = ?1 AND kind = ?2 AND heeded_at IS';
    const heeded = most === Infinity ? 0 : this.db.value<number>(`SELECT count(*) ${OPEN} NOT NULL`, host, kind);
    if (heeded >= most) return [];
    const sql = `UPDATE hints SET heeded_at = ?3 WHERE page_id IN (SELECT page_id ${OPEN} NULL LIMIT ?4) RETURNING page_id`;
    return this.db.column(sql, host, kind, now, most === Infinity ? -1 : most - heeded);
  }

  addOutcome(host: HostId, kind: HintKind, wasTrue: boolean): void {
    const merge = `hits = ${FADING} * hits + excluded.hits, total = ${FADING} * total + 1`;
    this.db.put('hint_scores', { hostId: host, kind, hits: Number(wasTrue), total: 1 }, merge);
  }

  scoreOf(host: HostId, kind: HintKind): { hits: number; total: number } {
    const sql = 'SELECT hits, total FROM hint_scores WHERE host_id = ? AND kind = ?';
    return this.db.get(sql, host, kind) ?? { hits: 0, total: 0 };
  }
}
