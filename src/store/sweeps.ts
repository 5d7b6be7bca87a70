import type { PageId, SweepKind } from '../model/page.js';
import type { Database } from './database.js';

export interface SweepRow {
  readonly page: PageId;
  readonly kind: SweepKind;
  /** The place in the crawl of the last visit before the page was swept. */
  readonly afterVisit: number;
}

/** Which pages the linear sweep has brought, and from where. */
export class Sweeps {
  constructor(private readonly db: Database) {}

  /** Returns false if the page has been swept before. */
  add({ page, afterVisit }: Omit<SweepRow, 'kind'>, source: number): boolean {
    if (this.db.get('SELECT 1 FROM sweeps WHERE page_id = ?', page)) return false;
    this.db.run('INSERT INTO sweeps (page_id, source_id, after_visit) VALUES (?, ?, ?)', page, source, afterVisit);
    return true;
  }

  *inOrder(): Generator<SweepRow> {
    yield* this.db.iterate<SweepRow>(
      `SELECT page_id AS page, iif(kind = 'range', 'range', 'listing') AS kind, after_visit AS afterVisit
       FROM sweeps CROSS JOIN sources ON sources.id = source_id ORDER BY sweeps.id`,
    );
  }

  sourceOf(page: PageId): number | undefined {
    return this.db.get<{ id: number }>('SELECT source_id AS id FROM sweeps WHERE page_id = ?', page)?.id;
  }
}
