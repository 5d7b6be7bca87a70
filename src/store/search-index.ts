import { type Content, textOf } from '../model/block.js';
import type { PageId } from '../model/page.js';
import { indexable } from '../model/search.js';
import type { Among } from '../model/watch.js';
import { type DeferredWrites, Repository } from './database.js';
import { among } from './holders.js';
import { WITH_CONTENT } from './pages.js';

export interface Hit {
  readonly page: PageId;
  readonly score: number;
}

/** A word in the title counts four times. Importance counts by its eighth root, so it only decides near ties. */
const RANKED = `SELECT pages.id AS page, -bm25(search, 4, 1) * pow(coalesce(importance, 1), 0.125) AS score
  FROM search CROSS JOIN pages ON pages.id = search.rowid LEFT JOIN ranks ON ranks.page_id = pages.id
  WHERE search MATCH ? AND ${WITH_CONTENT}`;

/** The most database pages that one merge writes. It does nothing until a tenth of a level's rows are deleted. */
const MERGED_PAGES = 200;

/** Phrases hold only letters, digits and spaces, so none can be read as FTS5's syntax. */
export const expression = (phrases: readonly string[], joiner: string): string =>
  phrases.map((phrase) => `"${indexable(phrase)}"`).join(joiner);

/** The full-text index of each page's latest version. */
export class SearchIndex extends Repository implements DeferredWrites {
  /** FTS5 ends a segment at most writes to other tables, and at each lower row id. So a transaction's pages go in last, and in order. */
  readonly #pending = new Map<PageId, Content>();

  set(page: PageId, content: Content): void {
    this.#pending.set(page, content);
    this.db.defer(this);
  }

  flush(): void {
    const pending = [...this.#pending].sort(([one], [other]) => one - other);
    this.#pending.clear();
    for (const [page] of pending) {
      if (!this.db.has('SELECT 1 FROM search WHERE rowid = ?', page)) continue;
      this.db.run('DELETE FROM search WHERE rowid = ?', page);
      // FTS5 only marks a row as deleted. Merging first frees its room, or each edit would cost a whole page's words.
      this.db.run(`INSERT INTO search (search, rank) VALUES ('merge', ${MERGED_PAGES})`);
    }
    const sql = 'INSERT INTO search (rowid, title, text) VALUES (?, ?, ?)';
    for (const [page, { title, blocks }] of pending)
      this.db.run(sql, page, indexable(title), indexable(textOf(blocks)));
  }

  protected override dropCaches(): void {
    this.#pending.clear();
  }

  /** The pages that have all the phrases or, if none does, any of them. Best first. */
  find(phrases: readonly string[], limit: number, sets?: Among): Hit[] {
    if (phrases.length === 0) return [];
    this.flush();
    const [isHeld, held] = among(sets);
    const sql = `${RANKED} AND ${isHeld} ORDER BY score DESC, pages.id LIMIT ?`;
    const hits = this.db.all<Hit>(sql, expression(phrases, ' AND '), held, limit);
    return hits.length > 0 || phrases.length === 1 ? hits : this.db.all(sql, expression(phrases, ' OR '), held, limit);
  }

  hasAll(page: PageId, phrases: readonly string[]): boolean {
    this.flush();
    const sql = 'SELECT 1 FROM search WHERE search MATCH ? AND rowid = ?';
    return phrases.length > 0 && this.db.has(sql, expression(phrases, ' AND '), page);
  }
}
