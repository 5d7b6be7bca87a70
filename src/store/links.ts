import type { PageId } from '../model/page.js';
import { Repository } from './database.js';
import { type PageStub, STUB_COLUMNS } from './pages.js';
import type { CrawlPosition } from './progress.js';

const BATCH = 200;
const TARGETS = `SELECT ${STUB_COLUMNS} FROM links, json_each(targets) AS target
  CROSS JOIN pages ON pages.id = target.value WHERE page_id = ?`;

export interface VisitLinks {
  readonly page: PageId;
  readonly visitOrder: number;
  readonly targets: PageId[];
  /** Each target's anchor text. */
  readonly texts: string[];
}

export class Links extends Repository {
  /** Returns whether the targets differ from those stored before. */
  set(page: PageId, targets: readonly PageId[], texts: readonly string[], followed: boolean): boolean {
    const row = { pageId: page, targets: JSON.stringify(targets), followed: Number(followed) };
    const sql = 'SELECT 1 FROM links WHERE page_id = ? AND targets = ? AND followed = ?';
    if (this.db.has(sql, page, row.targets, row.followed)) return false;
    this.db.put('links', { ...row, texts: JSON.stringify(texts) });
    return true;
  }

  forget(page: PageId): void {
    this.db.run('DELETE FROM links WHERE page_id = ?', page);
  }

  /** In document order. */
  from(page: PageId): PageStub[] {
    return this.db.all(`${TARGETS} ORDER BY target.key`, page);
  }

  /** The pages whose links may be followed. */
  followedPages(): Iterable<Pick<PageStub, 'id' | 'state'>> {
    return this.db.iterate('SELECT id, state FROM links CROSS JOIN pages ON id = page_id WHERE followed');
  }

  followedFrom(page: PageId): PageId[] {
    return JSON.parse(this.db.value('SELECT targets FROM links WHERE page_id = ? AND followed', page) ?? '[]');
  }

  /** The pages that a page's followed links lead to, of those that lie deeper than `depth`. */
  deeperThan(page: PageId, depth: number): PageStub[] {
    return this.db.all(`${TARGETS} AND followed AND depth > ?`, page, depth);
  }

  /** The other pages with a followed link to a page, in the order that their links were stored. It reads every row. */
  to(target: PageId): PageId[] {
    // The first pattern only rules most rows out quickly.
    return this.db.json(
      `SELECT json_group_array(page_id) FROM links
       WHERE targets GLOB ? AND (targets GLOB ? OR targets GLOB ?) AND followed AND page_id != ?`,
      ...[`*${target}*`, `*,${target}[],]*`, `?${target}[],]*`, target],
    );
  }

  textOf(page: PageId, target: PageId): string | undefined {
    const sql = 'SELECT texts ->> key FROM links, json_each(targets) WHERE page_id = ? AND value = ?';
    return this.db.value(sql, page, target);
  }

  /** Every visited page with the links that may be followed, in the order of the crawl. */
  *inVisitOrder(withTexts = true): Generator<VisitLinks> {
    for (const batch of this.visitsAfter(0, withTexts)) yield* batch;
  }

  /** The same in batches, for the pages that were first visited after some place in the crawl. */
  visitsAfter(visitOrder: number, withTexts: boolean): Generator<VisitLinks[]> {
    return this.#inBatches('pages LEFT JOIN links ON page_id = id WHERE', 'visit_order', visitOrder, withTexts);
  }

  /** In batches, the pages that had been visited by some position, and that have been given other links since. */
  rewrittenSince({ visitOrder, linkWrites }: CrawlPosition, withTexts: boolean): Generator<VisitLinks[]> {
    const from = `links CROSS JOIN pages ON id = page_id WHERE visit_order <= ${visitOrder} AND`;
    return this.#inBatches(from, 'links.rowid', linkWrites, withTexts);
  }

  *#inBatches(from: string, key: string, after: number, withTexts: boolean): Generator<VisitLinks[]> {
    // The lists are JSON already, so they are joined as text rather than parsed and written again.
    const list = (column: string): string => `iif(followed, ${column}, '[]')`;
    const sql = `SELECT '[' || coalesce(group_concat(row), '') || ']' FROM (
      SELECT '[' || concat_ws(',', ${key}, id, visit_order, ${list('targets')}, ${withTexts ? list('texts') : "'[]'"}) || ']' AS row
      FROM ${from} ${key} > ? ORDER BY ${key} LIMIT ${BATCH})`;
    for (let last: number | undefined = after; last !== undefined; ) {
      const rows: [number, PageId, number, PageId[], string[]][] = this.db.json(sql, last);
      yield rows.map(([, page, visitOrder, targets, texts]) => ({ page, visitOrder, targets, texts }));
      last = rows.at(-1)?.[0];
    }
  }
}
