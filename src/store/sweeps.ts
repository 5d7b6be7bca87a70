import type { PageId, SweepKind } from '../model/page.js';
import { Repository } from './database.js';

export interface SweepRow {
  readonly page: PageId;
  readonly kind: SweepKind;
  /** The place in the crawl of the last visit before the page was swept. */
  readonly afterVisit: number;
}

/** Which pages the linear sweep has found, and from where. */
export class Sweeps extends Repository {
  /** Returns false if the page has been swept before. */
  add({ page, afterVisit }: Omit<SweepRow, 'kind'>, source: number): boolean {
    if (this.db.has('SELECT 1 FROM sweeps WHERE page_id = ?', page)) return false;
    this.db.run('INSERT INTO sweeps (page_id, source_id, after_visit) VALUES (?, ?, ?)', page, source, afterVisit);
    return true;
  }

  /** The rows after the given one. */
  inOrder(after = 0): SweepRow[] {
    return this.db.json(
      `SELECT json_group_array(json_object('page', page_id, 'kind', iif(kind = 'range', kind, 'listing'), 'afterVisit', after_visit))
       FROM (SELECT * FROM sweeps CROSS JOIN sources ON sources.id = source_id WHERE sweeps.id > ? ORDER BY sweeps.id)`,
      after,
    );
  }

  sourceOf(page: PageId): number | undefined {
    return this.db.value('SELECT source_id FROM sweeps WHERE page_id = ?', page);
  }
}
