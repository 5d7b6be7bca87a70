import { recordOf } from '../deliver/records.js';
import { isoTime, type Outcome, type PageRecord, type Via } from '../model/page.js';
import type { PageRow } from '../store/pages.js';
import type { Tables } from '../store/store.js';

export interface PageHistory extends PageRecord {
  /** Those that are kept, oldest first. */
  readonly versions: readonly { readonly version: number; readonly at: string }[];
  /** Newest first, each with the version that it left the page at, if that is still kept. */
  readonly visits: readonly {
    readonly at: string;
    readonly outcome: Outcome;
    readonly via: Via;
    readonly version: number | null;
  }[];
}

export function historyOf(
  store: Parameters<typeof recordOf>[0] & Tables<'versions' | 'visits'>,
  page: PageRow,
  version: number | undefined,
): PageHistory {
  const kept = store.versions.list(page.id);
  return {
    ...recordOf(store, page, version),
    versions: kept.map(({ number, seenAt }) => ({ version: number, at: isoTime(seenAt) })),
    visits: store.visits.of(page.id).map(({ at, outcome, via }) => ({
      at: isoTime(at),
      outcome,
      via,
      version: kept.findLast(({ seenAt }) => seenAt <= at)?.number ?? null,
    })),
  };
}
