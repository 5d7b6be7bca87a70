import type { Snapshot, SnapshotElement } from '../../model/snapshot.js';
import { collapseSpace } from '../../model/text.js';
import { findAll, isElement, visibleText } from '../tree.js';

/** What is known of a page beside its blocks, and helps to tell churn from an edit. */
export interface Evidence {
  /** The texts that the markup calls a time. */
  readonly timeElements: ReadonlySet<string>;
  /** The texts that are set apart in an element of their own, without emphasis. */
  readonly labels: ReadonlySet<string>;
  /** The origins that mean the page's own site: the one that served it, and the one that it calls canonical. */
  readonly ownOrigins: ReadonlySet<string>;
  /** Hashes of the stored entries whose figure has moved as a counter before. */
  readonly counters: ReadonlySet<string>;
}

const NONE: ReadonlySet<string> = new Set();
export const NO_EVIDENCE: Evidence = { timeElements: NONE, labels: NONE, ownOrigins: NONE, counters: NONE };

export function evidenceIn(snapshots: readonly Snapshot[]): Omit<Evidence, 'counters'> {
  const textsOf = (test: (element: SnapshotElement) => boolean): Set<string> =>
    new Set(snapshots.flatMap(({ body }) => findAll(body, test)).map((one) => collapseSpace(visibleText(one)).trim()));
  const urls = snapshots.flatMap(({ url, canonical }) => [url, canonical ?? url]).filter((url) => URL.canParse(url));
  return {
    timeElements: textsOf(({ tag, attrs }) => tag === 'time' || attrs?.datetime !== undefined),
    labels: textsOf(({ tag, children }) => (tag === 'span' || tag === 'small') && !children?.some(isElement)),
    ownOrigins: new Set(urls.map((url) => new URL(url).origin.replace(/^http:/, 'https:'))),
  };
}
