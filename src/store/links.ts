import type { PageId } from '../model/page.js';
import type { Database } from './database.js';
import { type PageStub, STUB_COLUMNS } from './pages.js';

export interface VisitLinks {
  readonly page: PageId;
  readonly visitOrder: number;
  readonly targets: PageId[];
  /** Each target's anchor text. */
  readonly texts: string[];
}

export class Links {
  constructor(private readonly db: Database) {}

  /** Returns whether the targets differ from those stored before. */
  set(page: PageId, targets: readonly PageId[], texts: readonly string[], followed: boolean): boolean {
    const values = [page, JSON.stringify(targets), Number(followed)];
    if (this.db.get('SELECT 1 FROM links WHERE page_id = ? AND targets = ? AND followed = ?', ...values)) return false;
    this.db.run(
      'INSERT OR REPLACE INTO links (page_id, targets, followed, texts) VALUES (?, ?, ?, ?)',
      ...values,
      JSON.stringify(texts),
    );
    return true;
  }

  /** Grows as pages get links or other links. */
  writes(): number {
    return this.db.value('SELECT coalesce(max(rowid), 0) FROM links');
  }

  forget(page: PageId): void {
    this.db.run('DELETE FROM links WHERE page_id = ?', page);
  }

  /** In document order. */
  from(page: PageId): PageStub[] {
    return this.db.all(
      `SELECT ${STUB_COLUMNS} FROM links, json_each(targets) AS target JOIN pages ON pages.id = target.value
       WHERE page_id = ? ORDER BY target.key`,
      page,
    );
  }

  followedFrom(page: PageId): PageId[] {
    const row = this.db.get<{ targets: string }>('SELECT targets FROM links WHERE page_id = ? AND followed', page);
    return JSON.parse(row?.targets ?? '[]');
  }

  /** The pages that a page's followed links lead to, of those that lie deeper than `depth`. */
  deeperThan(page: PageId, depth: number): PageStub[] {
    return this.db.all(
      `SELECT ${STUB_COLUMNS} FROM links, json_each(targets) AS target CROSS JOIN pages ON pages.id = target.value
       WHERE page_id = ? AND followed AND depth > ?`,
      page,
      depth,
    );
  }

  /** The visited pages with a followed link to a page, in the order of the crawl. It reads every row. */
  to(target: PageId): PageId[] {
    return this.db
      .all<{ id: PageId }>(
        `SELECT id FROM links CROSS JOIN pages ON id = page_id
         WHERE followed AND id != ?1 AND instr(',' || trim(targets, '[]') || ',', ?2) AND visit_order IS NOT NULL
         ORDER BY visit_order`,
        target,
        `,${target},`,
      )
      .map(({ id }) => id);
  }

  textOf(page: PageId, target: PageId): string | undefined {
    return this.db.get<{ text: string }>(
      'SELECT texts ->> target.key AS text FROM links, json_each(targets) AS target WHERE page_id = ? AND target.value = ?',
      page,
      target,
    )?.text;
  }

  /** Every visited page with the links that may be followed, in the order of the crawl. */
  *inVisitOrder(): Generator<VisitLinks> {
    const rows = this.db.iterate<{ page: PageId; visitOrder: number; targets: string | null; texts: string | null }>(
      `SELECT id AS page, visit_order AS visitOrder, targets, texts FROM pages LEFT JOIN links ON page_id = id AND followed
       WHERE visit_order IS NOT NULL ORDER BY visit_order`,
    );
    for (const { page, visitOrder, targets, texts } of rows)
      yield { page, visitOrder, targets: JSON.parse(targets ?? '[]'), texts: JSON.parse(texts ?? '[]') };
  }
}
