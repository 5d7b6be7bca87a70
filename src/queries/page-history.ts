import { recordOf } from '../deliver/records.js';
import { FreshetError } from '../model/errors.js';
import { isCurrent, isoTime, type Outcome, type PageRecord, type Via } from '../model/page.js';
import type { Tables } from '../store/store.js';
import { currentViews, type ViewTables } from './current-view.js';
import { type LastIgnored, lastIgnoredOn } from './last-ignored.js';
import { findPage } from './queries.js';

export interface PageHistory extends PageRecord {
  /** Its latest version is what the site had at the last visit. */
  readonly isCurrent: boolean;
  /** Those that are kept, oldest first. */
  readonly versions: readonly { readonly version: number; readonly at: string }[];
  /** Newest first, each with the version that it left the page at, if that is still kept. */
  readonly visits: readonly {
    readonly at: string;
    readonly outcome: Outcome;
    /** The page had been removed, and this visit found it again. */
    readonly isRestored: boolean;
    readonly via: Via;
    readonly version: number | null;
  }[];
  readonly lastIgnored: LastIgnored | null;
}

export function historyOf(
  store: ViewTables & Tables<'changes' | 'hosts' | 'links' | 'pages' | 'visits'>,
  url: string,
  version: number | undefined,
): PageHistory {
  const page = findPage(store, url);
  if (!page) throw new FreshetError('failure', `${url} is not in this storage.`);
  const shown = version === undefined ? currentViews(store)(page) : store.versions.get(page.id, version);
  if (version !== undefined && !shown) throw new FreshetError('failure', `${page.url} has no version ${version}.`);
  const kept = store.versions.list(page.id);
  const restorations = new Set(store.changes.restorationsOf(page.id));
  const record = recordOf(store, page, shown);
  return {
    ...record,
    isCurrent: isCurrent(record),
    versions: kept.map(({ number, seenAt }) => ({ version: number, at: isoTime(seenAt) })),
    visits: store.visits.of(page.id).map(({ at, outcome, via }) => ({
      at: isoTime(at),
      outcome,
      isRestored: restorations.has(at),
      via,
      version: kept.findLast(({ seenAt }) => seenAt <= at)?.number ?? null,
    })),
    lastIgnored: lastIgnoredOn(store, page),
  };
}
