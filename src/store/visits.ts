import { LIMITS } from '../model/limits.js';
import type { Observation, Outcome, PageId, Via } from '../model/page.js';
import type { Among } from '../model/watch.js';
import { Repository } from './database.js';
import { among } from './holders.js';
import { WITH_CONTENT } from './pages.js';

export interface VisitRow {
  readonly at: number;
  readonly outcome: Outcome;
  readonly via: Via;
  readonly interval: number | null;
}

/** The tables and the first condition of a query. It takes the value that `among` gives. */
const visitsAmong = (sets: Among): string =>
  `${sets ? 'pages CROSS JOIN visits ON page_id = pages.id' : 'visits'} WHERE ${among(sets)[0]}`;

export class VisitRows extends Repository {
  add(page: PageId, { at, outcome, via, interval }: VisitRow): void {
    this.db.put('visits', { pageId: page, at, outcome, via, interval });
    const lastDropped = 'SELECT id FROM visits WHERE page_id = ?1 ORDER BY id DESC LIMIT 1 OFFSET ?2';
    this.db.run(`DELETE FROM visits WHERE page_id = ?1 AND id <= (${lastDropped})`, page, LIMITS.visitsKeptPerPage);
  }

  /** What the page's revisits saw, oldest first. Failed visits teach nothing. */
  observationsOf(page: PageId): Observation[] {
    const sql = 'SELECT at, outcome, interval FROM visits WHERE page_id = ? AND interval IS NOT NULL ORDER BY id';
    const rows = this.db.all<VisitRow & { interval: number }>(sql, page);
    return rows.map(({ at, outcome, interval }) => ({ at, interval, changed: outcome !== 'same' }));
  }

  /** What the revisits among the latest visits to any page saw, oldest first. */
  *latestObservations(count: number, sets?: Among): Generator<Observation & { page: PageId }> {
    const rows = this.db.iterate<VisitRow & { page: PageId; interval: number }>(
      `SELECT page_id AS page, at, outcome, interval FROM ${visitsAmong(sets)}
        AND visits.id > (SELECT max(id) FROM visits) - ? AND interval IS NOT NULL ORDER BY visits.id`,
      among(sets)[1],
      count,
    );
    for (const { page, at, outcome, interval } of rows) yield { page, at, interval, changed: outcome !== 'same' };
  }

  /** Newest first. */
  of(page: PageId): VisitRow[] {
    return this.db.all('SELECT at, outcome, via, interval FROM visits WHERE page_id = ? ORDER BY id DESC', page);
  }

  /** The pages and documents that have content, or had some until they went. One is born if it appeared after the first crawl. */
  pagesWithContent(): Iterable<{ id: PageId; url: string; isGone: 0 | 1; isBorn: 0 | 1 }> {
    return this.db.iterate(
      `SELECT id, url, state = 'gone' AS isGone,
         EXISTS (SELECT 1 FROM changes WHERE page_id = pages.id AND kind = 'added') AS isBorn
       FROM pages WHERE version > 0 AND (${WITH_CONTENT} OR state = 'gone') ORDER BY id`,
    );
  }

  hasObservations(sets?: Among): boolean {
    return this.db.has(`SELECT 1 FROM ${visitsAmong(sets)} AND interval IS NOT NULL`, among(sets)[1]);
  }

  /** The times of the latest visits to any page, newest first. */
  latestTimes(count: number, sets?: Among): number[] {
    return this.db.column(`SELECT at FROM ${visitsAmong(sets)} ORDER BY visits.id DESC LIMIT ?`, among(sets)[1], count);
  }
}
