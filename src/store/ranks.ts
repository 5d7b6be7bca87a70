import type { PageId } from '../model/page.js';
import { Repository } from './database.js';

export interface PageRank {
  /** PageRank, where the mean stored page has 1. */
  readonly importance: number;
  readonly linksIn: number;
  readonly linksOut: number;
}

/** Each stored page's place in the link graph, now and when it was first ranked. */
export class Ranks extends Repository {
  set(page: PageId, { importance, linksIn, linksOut }: PageRank): void {
    const sql = `INSERT INTO ranks VALUES (?1, ?2, ?3, ?4, ?2, ?3, ?4)
      ON CONFLICT DO UPDATE SET importance = ?2, links_in = ?3, links_out = ?4`;
    this.db.run(sql, page, importance, linksIn, linksOut);
  }

  /** A page that has not been ranked yet counts as average. */
  importanceOf(page: PageId): number {
    return this.db.value('SELECT importance FROM ranks WHERE page_id = ?', page) ?? 1;
  }

  /** A page's first rank and its latest. */
  span(page: PageId): [PageRank, PageRank] {
    const read = (prefix: string): PageRank =>
      this.db.get(
        `SELECT ${prefix}importance AS importance, ${prefix}links_in AS linksIn, ${prefix}links_out AS linksOut FROM ranks WHERE page_id = ?`,
        page,
      ) ?? { importance: 1, linksIn: 0, linksOut: 0 };
    return [read('first_'), read('')];
  }

  /** The titles of the most important pages. */
  titles(count: number): string[] {
    const sql = `SELECT title FROM pages LEFT JOIN ranks ON page_id = id WHERE state = 'ok' ORDER BY importance DESC, id LIMIT ?`;
    return this.db.column(sql, count);
  }
}
