import { factsOf } from '../content/facts/find.js';
import { markdownOf, textOf } from '../model/block.js';
import { downloadName, formatOf } from '../model/document.js';
import { metadataOf } from '../model/fact.js';
import { isoTime, type PageRecord, SKIP_REASONS, shownDepth } from '../model/page.js';
import type { Among } from '../model/watch.js';
import type { PageRow } from '../store/pages.js';
import type { Tables } from '../store/store.js';
import type { Version } from '../store/versions.js';

type RecordTables = Tables<'pages' | 'hosts' | 'links' | 'watches'>;
export type ListTables = Tables<'pages' | 'versions' | 'changes' | 'transaction'>;

/** Gives a page's latest version under today's rules, if it has one. */
export type ViewOf = (page: PageRow) => Version | undefined;

export interface RecordFilter {
  /** Every record, whatever its state. */
  readonly all?: boolean | undefined;
  /** Also the documents: PDF, Word, JSON, XML, CSV and text files. */
  readonly files?: boolean | undefined;
  /** Also the pages that have been stored, and no longer are. */
  readonly everStored?: boolean;
  /** Only pages that were added, changed or removed from this time on. */
  readonly since?: number | undefined;
  /** Only the pages of one watch. */
  readonly among?: Among;
}

/** Why a page is not `ok`. */
export function reasonOf(store: Tables<'pages' | 'hosts'>, page: PageRow): string | null {
  const other = page.sameAs === null ? undefined : store.pages.get(page.sameAs).url;
  switch (page.state) {
    case 'ok':
      return null;
    case 'queued':
      return store.hosts.get(page.hostId).trouble ?? page.lastError ?? 'not visited yet';
    case 'redirected':
      return `redirects to ${other}`;
    case 'skipped':
      return other ? `duplicate of ${other}` : (page.detail ?? SKIP_REASONS[page.skipReason ?? 'excluded']);
    default:
      return page.detail;
  }
}

/** A page with one of its versions, or with the view of its latest. */
export function recordOf(store: RecordTables, page: PageRow, shown: Version | undefined): PageRecord {
  const { number: version = page.version, content } = shown ?? {};
  return {
    url: page.url,
    state: page.state,
    reason: reasonOf(store, page),
    redirectTo: page.state === 'redirected' && page.sameAs !== null ? store.pages.get(page.sameAs).url : null,
    lastError: page.lastError,
    httpStatus: page.httpStatus,
    contentType: page.state === 'file' ? page.contentType : null,
    title: version === page.version ? page.title : (content?.title ?? null),
    markdown: content ? markdownOf(content.blocks) : null,
    text: content ? textOf(content.blocks) : null,
    links: store.links.from(page.id).map(({ url }) => url),
    depth: shownDepth(page.depth),
    order: page.visitOrder,
    version,
    visitedAt: isoTime(page.visitedAt),
    changedAt: isoTime(page.changedAt),
    nextVisitAt: isoTime(page.nextVisitAt),
    watches: store.watches.namesOf(page),
    facts: content ? factsOf(content) : [],
    metadata: metadataOf(content?.data),
  };
}

/** One record at a time, in the order of the crawl. */
export function records(store: RecordTables & ListTables, filter: RecordFilter, viewOf: ViewOf): Generator<PageRecord> {
  return wantedPages(store, filter, (page) => recordOf(store, page, viewOf(page)));
}

/** Reads each page in a transaction of its own: a crawl may be writing, and a page must agree with its content and links. */
export function* wantedPages<Item>(
  store: ListTables,
  filter: RecordFilter,
  read: (page: PageRow) => Item,
): Generator<Item> {
  const { all = false, files = false, everStored = false, since, among } = filter;
  // A file that was known only by its hash gains its text without a change.
  const isNews = ({ id, state, version, changedAt }: PageRow, time: number): boolean =>
    (changedAt ?? -Infinity) >= time ||
    (state === 'file' && version === 1 && (store.versions.list(id)[0]?.seenAt ?? -Infinity) >= time);
  const isWanted = (page: PageRow): boolean => {
    const { id, state, version } = page;
    if (since !== undefined && !isNews(page, since)) return false;
    if (all || state === 'ok' || (files && state === 'file' && isDocument(page))) return true;
    if (version === 0 || (since === undefined && !everStored)) return false;
    // A page that has become a file must be seen to go, whether files are wanted or not.
    return state !== 'file' || store.changes.hasSince(id, 'removed', since ?? 0);
  };
  for (const pages of all ? [store.pages.visited(among), store.pages.unvisited(among)] : [store.pages.visited(among)])
    for (const page of pages) if (isWanted(page)) yield store.transaction(() => read(store.pages.get(page.id)));
}

function isDocument({ url, contentType, version }: PageRow): boolean {
  return version > 0 || formatOf(contentType ?? '', downloadName(url)) !== undefined;
}
