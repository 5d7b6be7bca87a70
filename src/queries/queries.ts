import { isSent } from '../content/conditions.js';
import { type Entry, streamEntries } from '../deliver/entries.js';
import { judged } from '../deliver/judged.js';
import { type RecordFilter, reasonOf, recordOf, records } from '../deliver/records.js';
import type { Diff } from '../model/change.js';
import type { Condition } from '../model/condition.js';
import { FreshetError } from '../model/errors.js';
import { isoTime, type PageRecord } from '../model/page.js';
import { oneLine } from '../model/printable.js';
import { readTypedUrl } from '../model/url.js';
import type { ChangeRow } from '../store/changes.js';
import type { PageRow } from '../store/pages.js';
import { PastSearches } from '../store/past-searches.js';
import type { Tables } from '../store/store.js';
import type { Version } from '../store/versions.js';
import { ask, stream } from './ask.js';
import { currentViews } from './current-view.js';
import { type ChangeTables, type DescribedChange, describedChange } from './described-change.js';
import type { SearchResult } from './search.js';
import { type Status, statusOf } from './status.js';
import { diffBetween } from './version-diff.js';
import { pagesOfWatch } from './watch-filter.js';
import type { Why } from './why.js';

export { ask, hasCrawl, stream } from './ask.js';

export interface ChangeRecord extends Omit<DescribedChange, 'at'> {
  readonly type: 'change';
  readonly at: string;
}

export interface DiffRecord extends Diff {
  readonly type: 'diff';
  readonly url: string;
  /** Its time is null if the version is no longer kept. */
  readonly from: { readonly version: number; readonly at: string | null };
  readonly to: { readonly version: number; readonly at: string };
}

export function readStatus(storage: string, watch?: string): Status {
  return ask(storage, (store) => statusOf(store, Date.now(), watch));
}

export function readRecords(storage: string, filter: RecordFilter, watch?: string): Generator<PageRecord> {
  return stream(storage, (store) =>
    records(store, { ...filter, among: pagesOfWatch(store, watch) }, currentViews(store)),
  );
}

/** Oldest first. With conditions, only those that they would have sent. */
export function readChanges(
  storage: string,
  since: number,
  watch?: string,
  when: readonly Condition[] = [],
): Generator<ChangeRecord> {
  return stream(storage, (store) => changeRecords(store, store.changes.since(since, pagesOfWatch(store, watch)), when));
}

/** The same changes, with one edit on many pages, or a move, as one entry. */
export function readEntries(
  storage: string,
  since: number,
  watch?: string,
  when: readonly Condition[] = [],
): Generator<Entry<ChangeRecord>> {
  return stream(storage, (store) => {
    const held = pagesOfWatch(store, watch);
    return streamEntries(
      changeRecords(store, store.changes.since(since, held), when),
      changeRecords(store, store.changes.since(since, held, 'joined'), when),
    );
  });
}

function* changeRecords(
  store: ChangeTables,
  rows: Iterable<ChangeRow>,
  when: readonly Condition[],
): Generator<ChangeRecord> {
  for (const row of rows) {
    const change = describedChange(store, row);
    if (isSent(judged(store, change), when)) yield { type: 'change', ...change, at: isoTime(change.at) };
  }
}

/** Undefined for a URL that the storage has not heard of. */
export function readRecord(storage: string, url: string): PageRecord | undefined {
  return ask(storage, (store) => {
    const page = findPage(store, url);
    return page && recordOf(store, page, currentViews(store)(page));
  });
}

/** A page that has content, or the page that it redirects to or repeats. A version that is named comes as it was stored. */
export function readVersion(storage: string, url: string, number: number | undefined): PageRecord {
  return ask(storage, (store) => {
    const page = pageWithContent(store, url);
    return recordOf(store, page, number === undefined ? currentViews(store)(page) : versionOf(store, page, number));
  });
}

/** Between the latest two versions, unless others are named. */
export function readDiff(
  storage: string,
  url: string,
  range: { from?: number | undefined; to?: number | undefined },
): DiffRecord {
  return ask(storage, (store) => {
    const page = pageWithContent(store, url);
    const to = versionOf(store, page, range.to ?? page.version);
    const from = range.from ?? Math.max(to.number - 1, 1);
    const change = from + 1 === to.number ? store.changes.leadingTo(page.id, to.number) : undefined;
    const found = change && describedChange(store, change).diff;
    return {
      type: 'diff',
      url: page.url,
      from: { version: from, at: isoTime(store.versions.get(page.id, from)?.seenAt ?? null) },
      to: { version: to.number, at: isoTime(to.seenAt) },
      ...(found ?? diffBetween(store, page, versionOf(store, page, from), to)),
    };
  });
}

/** Loads the strategies, which no other query needs. */
export async function readWhy(storage: string, url: string): Promise<Why> {
  const { whyOf } = await import('./why.js');
  const { readerIn } = await import('../settings/page-settings.js');
  return ask(storage, (store) => {
    const page = findPage(store, url);
    if (!page) {
      throw new FreshetError(
        'failure',
        `${url} has not been found: it is no seed, no visited page links to it, and no sitemap or feed lists it within the scope. If only a button leads there, crawl with --click.`,
      );
    }
    return whyOf(store, page, readerIn(store, page).settings);
  });
}

/** Best first. The query is remembered, for the `impact` policy. */
export async function readSearch(
  storage: string,
  query: string,
  limit: number,
  watch?: string,
): Promise<SearchResult[]> {
  const { searchIn } = await import('./search.js');
  const results = ask(storage, (store) => searchIn(store, query, limit, pagesOfWatch(store, watch)));
  const words = oneLine(query).slice(0, 200);
  if (/[\p{L}\p{N}]/u.test(words)) new PastSearches(storage).add(words);
  return results;
}

export function findPage(store: Tables<'pages'>, typed: string): PageRow | undefined {
  const pages = readTypedUrl(typed)
    .flatMap(({ url }) => store.pages.find(url) ?? [])
    .map(({ id }) => store.pages.get(id));
  return pages.find((page) => page.version > 0) ?? pages[0];
}

export function pageWithContent(store: Tables<'pages' | 'hosts'>, typed: string): PageRow {
  const asked = findPage(store, typed);
  if (!asked)
    throw new FreshetError('failure', `${typed} is not in this storage; "freshet export --all" lists what is.`);
  const seen = new Set<number>();
  let page = asked;
  while (page.version === 0 && page.sameAs !== null && !seen.has(page.id)) {
    seen.add(page.id);
    page = store.pages.get(page.sameAs);
  }
  if (page.version > 0) return page;
  const state = `${asked.state} (${reasonOf(store, asked)})`;
  throw new FreshetError('failure', `${asked.url} has no stored content; its state is ${state}.`);
}

function versionOf(store: Tables<'versions'>, page: PageRow, number: number): Version {
  const version = store.versions.get(page.id, number);
  if (version) return version;
  const lacks = number < page.version ? `no longer keeps version ${number}` : `has no version ${number}`;
  throw new FreshetError('failure', `${page.url} ${lacks}; its latest is ${page.version}.`);
}
