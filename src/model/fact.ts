// These are stored in versions and diffs, so fields may be added but never renamed.

export type Stock = 'in' | 'out';

interface Subject {
  /** An item's title, or null for the page itself. */
  readonly item: string | null;
  /** An ISO 4217 code. Null for a stock state, and where the page leaves it in doubt. */
  readonly currency: string | null;
}

export type Fact = Subject &
  ({ readonly kind: 'price'; readonly value: number } | { readonly kind: 'stock'; readonly value: Stock });

export type FactChange = Subject &
  (
    | { readonly kind: 'price'; readonly before: number; readonly after: number }
    | { readonly kind: 'stock'; readonly before: Stock; readonly after: Stock }
  );

/** What a page's structured data says of a product. It may be stale. */
export interface Offer {
  readonly name?: string | undefined;
  readonly price?: number | undefined;
  readonly currency?: string | undefined;
  readonly stock?: Stock | undefined;
}

/** What a page says about itself. Times are ISO 8601 in UTC, and URLs are absolute. */
export interface Metadata {
  readonly description: string | null;
  readonly language: string | null;
  readonly author: string | null;
  readonly published: string | null;
  readonly modified: string | null;
  readonly canonical: string | null;
  readonly image: string | null;
}

/** What a page tells machines. Nobody sees it, so a difference in it alone is no change. */
export interface StructuredData extends Partial<Metadata> {
  readonly offers?: readonly Offer[] | undefined;
  /** The country of the page's domain, which tells one dollar or crown from another. */
  readonly country?: string | undefined;
}

export function metadataOf(data: StructuredData = {}): Metadata {
  const { description = null, language = null, author = null, published = null, modified = null } = data;
  return {
    description,
    language,
    author,
    published,
    modified,
    canonical: data.canonical ?? null,
    image: data.image ?? null,
  };
}
