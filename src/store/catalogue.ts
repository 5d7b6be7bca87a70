import type { PageSort } from '../model/choices.js';
import type { PageId, PageState } from '../model/page.js';
import type { Among } from '../model/watch.js';
import { Repository, type SqlValue } from './database.js';
import { among } from './holders.js';
import { WITH_CONTENT } from './pages.js';
import { expression } from './search-index.js';

export interface PageQuery {
  /** Matches if the URL or title holds `text`, or the content has all `phrases`. */
  readonly search?: { readonly text: string; readonly phrases: readonly string[] } | undefined;
  readonly state?: PageState | undefined;
  readonly site?: string | undefined;
  /** A cause, as `problems` gives it, or `*` for any. */
  readonly problem?: string | undefined;
  readonly sets?: Among;
  readonly sort: PageSort;
  readonly isDescending: boolean;
  readonly offset: number;
  readonly limit: number;
}

const COLUMNS: Record<PageSort, string> = {
  importance: '(SELECT importance FROM ranks WHERE page_id = pages.id)',
  title: "nullif(title, '') COLLATE NOCASE",
  url: 'url',
  state: 'state',
  order: 'visit_order',
  version: 'version',
  visitedAt: 'visited_at',
  changedAt: 'changed_at',
  nextVisitAt: 'next_visit_at',
};

/**
 * An SQL expression for a page's problem, or null. The query must join `hosts`.
 * A host is given up after a few of its pages have failed, and its trouble is then that of all which await a visit.
 */
export const PROBLEM = `CASE state WHEN 'failed' THEN detail WHEN 'queued' THEN coalesce(trouble, last_error)
  ELSE coalesce(last_error, iif(next_visit_at IS NULL, NULL, trouble)) END`;

/** Lists of pages for people to look through. */
export class Catalogue extends Repository {
  find(query: PageQuery): { total: number; ids: PageId[] } {
    const { search, state, site, problem, sort, isDescending, offset, limit } = query;
    const conditions: [sql: string, ...values: SqlValue[]][] = [among(query.sets)];
    if (state) conditions.push(['state = ?', state]);
    if (site) conditions.push(['site = ?', site]);
    if (problem) conditions.push(problem === '*' ? [`${PROBLEM} IS NOT NULL`] : [`${PROBLEM} = ?`, problem]);
    if (search) {
      const like = `%${search.text.replace(/[\\%_]/g, '\\$&')}%`;
      const words = search.phrases.length > 0 ? [expression(search.phrases, ' AND ')] : [];
      const inText = words.map(() => ' OR pages.id IN (SELECT rowid FROM search WHERE search MATCH ?)').join('');
      conditions.push([`(url LIKE ? ESCAPE '\\' OR title LIKE ? ESCAPE '\\'${inText})`, like, like, ...words]);
    }
    const tables = site || problem ? 'pages CROSS JOIN hosts ON hosts.id = host_id' : 'pages';
    const from = `FROM ${tables} WHERE ${conditions.map(([sql]) => sql).join(' AND ')}`;
    const values = conditions.flatMap(([, ...own]) => own);
    const order = `${COLUMNS[sort]} ${isDescending ? 'DESC' : 'ASC'} NULLS LAST, version = 0, pages.id`;
    const sql = `SELECT pages.id ${from} ORDER BY ${order} LIMIT ? OFFSET ?`;
    const ids = this.db.column<PageId>(sql, ...values, limit, offset);
    return { total: this.db.value(`SELECT count(*) ${from}`, ...values), ids };
  }

  *storedUrls(sets: Among): Generator<string> {
    const [isHeld, held] = among(sets);
    for (const { url } of this.db.iterate<{ url: string }>(
      `SELECT url FROM pages WHERE ${WITH_CONTENT} AND ${isHeld}`,
      held,
    ))
      yield url;
  }
}
