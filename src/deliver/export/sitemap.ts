import { LIMITS } from '../../model/limits.js';
import { isoTime } from '../../model/page.js';
import { escaped } from '../markup.js';
import { type ListTables, type RecordFilter, wantedPages } from '../records.js';

const HEAD = '<?xml version="1.0" encoding="UTF-8"?>\n';
const NAMESPACE = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"';
const ROOM_FOR_HEAD = 1000;

export interface Sitemap {
  readonly xml: string;
  readonly urls: number;
  /** The origin of its pages. */
  readonly origin: string;
  /** No further sitemap has that origin. */
  readonly isLast: boolean;
}

/** The stored pages, in as many sitemaps as the protocol asks for: each is of one origin, and within the limits. There is always one. */
export function* sitemapsOf(
  store: ListTables,
  { since, among, files }: RecordFilter,
  mayMix = false,
): Generator<Sitemap> {
  const open = new Map<string, { entries: string[]; bytes: number }>();
  const sitemap = (origin: string, entries: readonly string[], isLast: boolean): Sitemap => ({
    xml: `${HEAD}<urlset ${NAMESPACE}>\n${entries.join('')}</urlset>\n`,
    urls: entries.length,
    origin,
    isLast,
  });
  for (const { url, state, changedAt } of wantedPages(store, { since, among, files }, (page) => page)) {
    if (state !== 'ok' && !(files && state === 'file')) continue;
    const origin = mayMix ? '' : new URL(url).origin;
    const entry = `<url><loc>${escaped(url)}</loc><lastmod>${isoTime(changedAt)}</lastmod></url>\n`;
    const part = open.get(origin) ?? { entries: [], bytes: ROOM_FOR_HEAD };
    open.set(origin, part);
    if (part.entries.length === LIMITS.sitemapUrls || part.bytes + entry.length > LIMITS.sitemapBytes) {
      yield sitemap(origin, part.entries.splice(0), false);
      part.bytes = ROOM_FOR_HEAD;
    }
    part.entries.push(entry);
    part.bytes += entry.length;
  }
  if (open.size === 0) yield sitemap('', [], true);
  for (const [origin, { entries }] of open) yield sitemap(origin, entries, true);
}

export function sitemapIndex(urls: readonly string[]): string {
  const entries = urls.map((url) => `<sitemap><loc>${escaped(url)}</loc></sitemap>\n`);
  return `${HEAD}<sitemapindex ${NAMESPACE}>\n${entries.join('')}</sitemapindex>\n`;
}
