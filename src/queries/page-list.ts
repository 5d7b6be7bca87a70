import { reasonOf } from '../deliver/records.js';
import type { PageSort } from '../model/choices.js';
import { isoTime, type PageRecord } from '../model/page.js';
import { phrasesOf } from '../model/search.js';
import type { PageQuery } from '../store/catalogue.js';
import type { PageRow } from '../store/pages.js';
import type { Tables } from '../store/store.js';
import { pagesOfWatch, type WatchTables } from './watch-filter.js';

export type ListTables = Tables<'catalogue' | 'hosts' | 'pages' | 'ranks'> & WatchTables;

export interface PageSummary
  extends Omit<
    PageRecord,
    | 'redirectTo'
    | 'httpStatus'
    | 'contentType'
    | 'markdown'
    | 'text'
    | 'links'
    | 'depth'
    | 'order'
    | 'facts'
    | 'metadata'
  > {
  /** PageRank, where the mean stored page has 1. */
  readonly importance: number | null;
}

export interface PageFilter extends Pick<PageQuery, 'state' | 'site' | 'problem' | 'limit'> {
  readonly watch?: string | undefined;
  readonly q?: string | undefined;
  readonly sort: PageSort;
  readonly order: 'asc' | 'desc';
  readonly offset?: number;
}

export interface PageList {
  readonly total: number;
  readonly pages: readonly PageSummary[];
}

export function listPages(store: ListTables, { q = '', order, offset = 0, watch, ...filter }: PageFilter): PageList {
  const search = q.trim() === '' ? undefined : { text: q.trim(), phrases: phrasesOf(q) };
  const { total, ids } = store.catalogue.find({
    ...filter,
    sets: pagesOfWatch(store, watch),
    search,
    offset,
    isDescending: order === 'desc',
  });
  return { total, pages: ids.map((id) => summaryOf(store, store.pages.get(id))) };
}

function summaryOf(store: ListTables, page: PageRow): PageSummary {
  const { url, title, state, lastError, version } = page;
  return {
    url,
    title,
    state,
    reason: reasonOf(store, page),
    lastError,
    version,
    importance: state === 'ok' ? store.ranks.importanceOf(page.id) : null,
    visitedAt: isoTime(page.visitedAt),
    changedAt: isoTime(page.changedAt),
    nextVisitAt: isoTime(page.nextVisitAt),
    watches: store.watches.namesOf(page),
  };
}
