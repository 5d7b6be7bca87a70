import { LIMITS } from '../../model/limits.js';
import { isoTime } from '../../model/page.js';
import type { Tables } from '../../store/store.js';
import { escaped } from '../markup.js';
import { type RecordFilter, wantedPages } from '../records.js';

const HEAD = '<?xml version="1.0" encoding="UTF-8"?>\n';
const NAMESPACE = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"';
const ROOM_FOR_HEAD = 1000;

export interface Sitemap {
  readonly xml: string;
  readonly urls: number;
  /** The origin of its first page. */
  readonly origin: string;
  readonly isLast: boolean;
}

/** The stored pages, in as many sitemaps as the protocol's limits ask for. There is always one. */
export function* sitemapsOf(
  store: Tables<'pages' | 'transaction'>,
  { since, among }: RecordFilter,
): Generator<Sitemap> {
  let [entries, bytes, origin] = [[] as string[], ROOM_FOR_HEAD, ''];
  const sitemap = (isLast: boolean): Sitemap => ({
    xml: `${HEAD}<urlset ${NAMESPACE}>\n${entries.join('')}</urlset>\n`,
    urls: entries.length,
    origin,
    isLast,
  });
  for (const { url, state, changedAt } of wantedPages(store, { since, among }, (page) => page)) {
    if (state !== 'ok') continue;
    const entry = `<url><loc>${escaped(url)}</loc><lastmod>${isoTime(changedAt)}</lastmod></url>\n`;
    if (entries.length === LIMITS.sitemapUrls || bytes + entry.length > LIMITS.sitemapBytes) {
      yield sitemap(false);
      [entries, bytes] = [[], ROOM_FOR_HEAD];
    }
    if (entries.length === 0) origin = new URL(url).origin;
    entries.push(entry);
    bytes += entry.length;
  }
  yield sitemap(true);
}

export function sitemapIndex(urls: readonly string[]): string {
  const entries = urls.map((url) => `<sitemap><loc>${escaped(url)}</loc></sitemap>\n`);
  return `${HEAD}<sitemapindex ${NAMESPACE}>\n${entries.join('')}</sitemapindex>\n`;
}
