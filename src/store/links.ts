import type { PageId } from '../model/page.js';
import type { Database } from './database.js';
import { type PageStub, STUB_COLUMNS } from './pages.js';

export class Links {
  constructor(private readonly db: Database) {}

  /** Returns whether they differ from those stored before. */
  set(page: PageId, targets: readonly PageId[], followed: boolean): boolean {
    const values = [page, JSON.stringify(targets), Number(followed)];
    if (this.db.get('SELECT 1 FROM links WHERE page_id = ? AND targets = ? AND followed = ?', ...values)) return false;
    this.db.run('INSERT OR REPLACE INTO links (page_id, targets, followed) VALUES (?, ?, ?)', ...values);
    return true;
  }

  /** In document order. */
  from(page: PageId, { onlyFollowed }: { onlyFollowed: boolean }): PageStub[] {
    return this.db.all(
      `SELECT ${STUB_COLUMNS} FROM links, json_each(targets) AS target JOIN pages ON pages.id = target.value
       WHERE page_id = ? AND followed >= ? ORDER BY target.key`,
      page,
      Number(onlyFollowed),
    );
  }

  /** Every visited page with the links that may be followed, in the order of the crawl. */
  *inVisitOrder(): Generator<{ page: PageId; targets: PageId[] }> {
    const rows = this.db.iterate<{ page: PageId; targets: string | null }>(
      `SELECT id AS page, targets FROM pages LEFT JOIN links ON page_id = id AND followed
       WHERE visit_order IS NOT NULL ORDER BY visit_order`,
    );
    for (const { page, targets } of rows) yield { page, targets: JSON.parse(targets ?? '[]') as PageId[] };
  }
}
