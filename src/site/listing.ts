import { setImmediate as yieldToLoop } from 'node:timers/promises';
import { constants, gunzipSync } from 'node:zlib';
import { Parser } from 'htmlparser2';
import { decodeText } from '../model/decode.js';
import { LIMITS, mebibytes } from '../model/limits.js';
import { isGzip } from '../model/text.js';
import { FeedEntry, type Field } from './feed-entry.js';

/** What a sitemap or a feed lists. URLs are as written, and may be relative, unless an `xml:base` applies. */
export interface Listing {
  readonly kind: 'sitemap' | 'feed';
  readonly pages: readonly string[];
  readonly sitemaps: readonly string[];
  /** The last change of those pages that have one, as written. */
  readonly dates?: ReadonlyMap<string, string>;
  /** The file ends too soon. Its whole entries are listed. */
  readonly isCutOff: boolean;
}

/** Why a file gives nothing. `isListing` is false for a file of some other kind, such as an app's page. */
export interface Refusal {
  readonly kind: 'refusal';
  readonly reason: string;
  readonly isListing: boolean;
}

const refusal = (reason: string, isListing = true): Refusal => ({ kind: 'refusal', reason, isListing });
const NO_LISTING = refusal('it is no sitemap or feed', false);
const TOO_LARGE = refusal(`it is past the limit of ${mebibytes(LIMITS.sitemapBytes)}, unpacked`);
const TOO_MANY = refusal(`it is past the limit of ${LIMITS.sitemapUrls.toLocaleString('en')} URLs`);
const TOO_DEEP = refusal(`it is past the limit of ${LIMITS.nesting} nested elements`);
/** A declaration that reads as ASCII is not in UTF-16, although .NET often writes that it is. */
const DECLARED = /^\s*<\?xml[^>]*encoding=["'](?!utf)([\w-]+)/i;
const LONGEST_DATE = 60;
const GZIP_LAYERS = 3;
const CHARACTERS_AT_ONCE = 65_536;
const ROOTS: Record<string, Listing['kind']> = {
  urlset: 'sitemap',
  sitemapindex: 'sitemap',
  rss: 'feed',
  rdf: 'feed',
  feed: 'feed',
};

/** Reads a sitemap (XML, an index or plain text) or a feed (RSS, Atom or JSON), gzipped or not. `url` is where it is from. */
export async function readListing(body: Uint8Array, url?: string): Promise<Listing | Refusal> {
  let bytes = body;
  try {
    for (let layer = 0; layer < GZIP_LAYERS && isGzip(bytes) && bytes.length <= LIMITS.sitemapBytes; layer++)
      bytes = gunzipSync(bytes, { maxOutputLength: LIMITS.sitemapBytes, finishFlush: constants.Z_SYNC_FLUSH });
  } catch (error) {
    return error instanceof RangeError ? TOO_LARGE : refusal('its gzip data is damaged');
  }
  if (bytes.length > LIMITS.sitemapBytes) return TOO_LARGE;
  const label = DECLARED.exec(Buffer.from(bytes.subarray(0, 200)).toString('latin1'))?.[1];
  const text = decodeText(bytes, label).trimStart();
  const listing = text.startsWith('<')
    ? await readXml(text, url)
    : text.startsWith('{')
      ? readJson(text)
      : readLines(text);
  return listing.kind !== 'refusal' && listing.pages.length > LIMITS.sitemapUrls ? TOO_MANY : listing;
}

function readLines(text: string): Listing | Refusal {
  const pages: string[] = [];
  for (const [, url = ''] of text.matchAll(/^[ \t]*(https?:\/\/.*)$/gim))
    if (pages.push(url.trim()) > LIMITS.sitemapUrls) break;
  return pages.length > 0 ? { kind: 'sitemap', pages, sitemaps: [], isCutOff: false } : NO_LISTING;
}

function readJson(text: string): Listing | Refusal {
  try {
    const { version, items } = JSON.parse(text) as { version: string; items: Record<string, unknown>[] };
    if (!version.includes('jsonfeed.org')) return NO_LISTING;
    const pages = items.map((item) => item?.url).filter((url) => typeof url === 'string');
    const dated = items.filter((item) => typeof item?.date_modified === 'string');
    const dates = new Map(dated.map((item) => [String(item.url), String(item.date_modified).slice(0, LONGEST_DATE)]));
    return { kind: 'feed', pages, sitemaps: [], dates, isCutOff: false };
  } catch {
    return NO_LISTING;
  }
}

interface OpenElement extends Pick<Field, 'name' | 'attributes'> {
  readonly prefix: string;
  /** Set within an `xml:base`. */
  readonly base: string | undefined;
  /** Set if the element is an entry. */
  readonly entry: FeedEntry | undefined;
}

/** The parser is lenient, since real sitemaps are often malformed. It is fed in pieces, so that visits are not blocked. */
async function readXml(text: string, url: string | undefined): Promise<Listing | Refusal> {
  const pages: string[] = [];
  const sitemaps: string[] = [];
  const path: OpenElement[] = [];
  let root: string | undefined;
  let content = '';
  const dates = new Map<string, string>();

  const parser = new Parser(
    {
      onopentag(tag, attributes): void {
        const [prefix, name] = [tag.slice(0, tag.indexOf(':') + 1), tag.slice(tag.indexOf(':') + 1)];
        root ??= name;
        const [parent, written] = [path.at(-1), attributes['xml:base']];
        const own = written === undefined ? undefined : URL.parse(written, parent?.base ?? url)?.href;
        const base = own && own.length <= LIMITS.urlLength ? own : parent?.base;
        // An extension may have elements of the same names, within an entry.
        const isExtension = parent?.entry !== undefined && parent.prefix !== prefix;
        const isEntry = ROOTS[root] === 'feed' ? name === 'item' || name === 'entry' : name === 'url';
        path.push({ name, prefix, attributes, base, entry: isEntry && !isExtension ? new FeedEntry() : undefined });
        content = '';
      },
      ontext(piece): void {
        if (content.length <= 2 * LIMITS.urlLength) content += piece;
      },
      onclosetag(): void {
        const { name, prefix, attributes, base, entry } = path.pop() as OpenElement;
        const [parent, text] = [path.at(-1), content.trim()];
        const resolve = (link: string): string => (base && URL.parse(link, base)?.href) || link;
        if (entry?.link) {
          if (name !== 'url') pages.push(entry.link);
          if (entry.date) dates.set(entry.link, entry.date.slice(0, LONGEST_DATE));
        } else if (name === 'loc' && text && parent?.name === 'sitemap') sitemaps.push(text);
        else if (name === 'loc' && text && parent?.name === 'url' && parent.entry) {
          pages.push(text);
          parent.entry.link = text;
        } else parent?.entry?.add({ name, isForeign: prefix !== parent.prefix, attributes, text, resolve });
      },
    },
    { xmlMode: true, lowerCaseTags: true, lowerCaseAttributeNames: true },
  );

  // The parser is never told of the end, which would make it close a URL that is cut in half.
  for (let start = 0; start < text.length; start += CHARACTERS_AT_ONCE) {
    parser.write(text.slice(start, start + CHARACTERS_AT_ONCE));
    if (root !== undefined && !Object.hasOwn(ROOTS, root)) return NO_LISTING;
    if (pages.length + sitemaps.length > LIMITS.sitemapUrls) return TOO_MANY;
    if (path.length > LIMITS.nesting) return TOO_DEEP;
    await yieldToLoop();
  }
  const kind = ROOTS[root ?? ''];
  return kind ? { kind, pages, sitemaps, dates, isCutOff: path.length > 0 } : NO_LISTING;
}
