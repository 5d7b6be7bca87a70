import { Repository } from './database.js';

/** How far a crawl had come at some moment, as the last row of each table that the order depends on. */
export interface CrawlPosition {
  readonly pages: number;
  readonly visitOrder: number;
  readonly linkWrites: number;
  readonly sweeps: number;
}

export class Progress extends Repository {
  position(): CrawlPosition {
    const last = (column: string, table: string): number =>
      this.db.value(`SELECT coalesce(max(${column}), 0) FROM ${table} WHERE ${column} IS NOT NULL`);
    return {
      pages: last('id', 'pages'),
      visitOrder: last('visit_order', 'pages'),
      linkWrites: last('rowid', 'links'),
      sweeps: last('id', 'sweeps'),
    };
  }

  /** Samples the rows up to a position. A database that never passed through that position gives another text. */
  fingerprintAt({ pages = 0, visitOrder = 0, sweeps = 0 }: Partial<CrawlPosition>): string {
    const sql = `SELECT json_array(
      (SELECT json_group_array(json_array(id, host_id, url)) FROM pages WHERE id IN (?1, ?1 / 2, ?1 / 3)),
      (SELECT json_group_array(id) FROM pages WHERE visit_order IN (?2, ?2 / 2, ?2 / 3)),
      (SELECT page_id FROM sweeps WHERE id = ?3))`;
    return this.db.value(sql, pages, visitOrder, sweeps);
  }

  visitedPages(): number {
    return this.db.value('SELECT count(*) FROM pages WHERE visit_order IS NOT NULL');
  }
}
