import { factsOf } from '../content/facts/find.js';
import { markdownOf, textOf } from '../model/block.js';
import { metadataOf } from '../model/fact.js';
import { isoTime, type PageRecord, SKIP_REASONS, shownDepth } from '../model/page.js';
import type { Among } from '../model/watch.js';
import type { PageRow } from '../store/pages.js';
import type { Tables } from '../store/store.js';
import type { Version } from '../store/versions.js';

type RecordTables = Tables<'pages' | 'hosts' | 'links' | 'watches'>;

/** Gives a page's latest version under today's rules, if it has one. */
export type ViewOf = (page: PageRow) => Version | undefined;

export interface RecordFilter {
  /** Every record, whatever its state. */
  readonly all?: boolean | undefined;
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
export function records(
  store: RecordTables & Tables<'transaction'>,
  filter: RecordFilter,
  viewOf: ViewOf,
): Generator<PageRecord> {
  return wantedPages(store, filter, (page) => recordOf(store, page, viewOf(page)));
}

/** Reads each page in a transaction of its own: a crawl may be writing, and a page must agree with its content and links. */
export function* wantedPages<Item>(
  store: Tables<'pages' | 'transaction'>,
  filter: RecordFilter,
  read: (page: PageRow) => Item,
): Generator<Item> {
  const { all = false, everStored = false, since, among } = filter;
  const isWanted = ({ state, version, changedAt }: PageRow): boolean =>
    since === undefined
      ? all || state === 'ok' || (everStored && version > 0)
      : changedAt !== null && changedAt >= since && (all || version > 0);
  for (const pages of all ? [store.pages.visited(among), store.pages.unvisited(among)] : [store.pages.visited(among)])
    for (const page of pages) if (isWanted(page)) yield store.transaction(() => read(store.pages.get(page.id)));
}
