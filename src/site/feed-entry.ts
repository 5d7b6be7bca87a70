/** An element directly inside a feed's entry or a sitemap's `url`. */
export interface Field {
  /** Without its prefix, in lower case. */
  readonly name: string;
  /** It has another prefix than its entry, so it belongs to an extension such as Media RSS. */
  readonly isForeign: boolean;
  readonly attributes: Readonly<Record<string, string | undefined>>;
  readonly text: string;
  /** Applies the `xml:base` that holds for it. */
  resolve(url: string): string;
}

/** The time of the last change comes before that of publication. `date` and `modified` are Dublin Core's. */
const DATES = ['lastmod', 'updated', 'modified', 'date', 'pubdate', 'published'];
const ALTERNATE = /^(http:\/\/www\.iana\.org\/assignments\/relation\/)?alternate$/i;

/** The page that an entry stands for, with a rank: the lowest is best. */
function linkIn({ name, isForeign, attributes, text }: Field): [url: string, rank: number] | undefined {
  const { href, rel, type, hreflang, ispermalink = 'true' } = attributes;
  if (name === 'guid')
    return !isForeign && ispermalink.toLowerCase() === 'true' && /^https?:/.test(text) ? [text, 4] : undefined;
  if (name !== 'link') return undefined;
  if (!href?.trim()) return !isForeign && text ? [text, 0] : undefined;
  if (!ALTERNATE.test(rel?.trim() || 'alternate')) return undefined;
  // Atom allows one alternate for each type and language. One that names a language is likely a translation.
  const rank = type && !/html/i.test(type) ? 5 : hreflang ? 2 : 1;
  return [href.trim(), isForeign ? rank + 5 : rank];
}

/** Picks an entry's link and date from its fields, in whatever order they come. */
export class FeedEntry {
  link: string | undefined;
  date: string | undefined;
  #linkRank = Infinity;
  #dateRank = Infinity;

  add(field: Field): void {
    const [url, rank = Infinity] = linkIn(field) ?? [];
    if (url && rank < this.#linkRank) [this.link, this.#linkRank] = [field.resolve(url), rank];
    const dateRank = field.text ? DATES.indexOf(field.name) : -1;
    if (dateRank >= 0 && dateRank < this.#dateRank) [this.date, this.#dateRank] = [field.text, dateRank];
  }
}
