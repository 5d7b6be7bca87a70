import type { PageId, SweepKind } from '../model/page.js';

/** A site or a web whose links are all known beforehand. */
export interface RecordedGraph {
  readonly seeds: readonly PageId[];
  /** The pages that a sitemap, a feed or a range gave. */
  readonly swept: readonly { readonly page: PageId; readonly kind: SweepKind }[];
  find(url: string): PageId | undefined;
  urlOf(page: PageId): string;
  /** Distinct, in document order, without the page itself. */
  linksOf(page: PageId): readonly PageId[];
  /** The anchor text of each of those links. */
  textsOf(page: PageId): readonly string[];
  /** As a strategy's `textOf`. */
  textOf(page: PageId): string;
}
