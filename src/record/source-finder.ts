import { LIMITS } from '../model/limits.js';
import type { HostId } from '../model/page.js';
import { addressOf, siteOf } from '../model/url.js';
import type { LiveWatches } from '../settings/live-watches.js';
import { folderOf } from '../site/scope.js';
import type { PageRow } from '../store/pages.js';
import type { NewSource, SourceRow } from '../store/sources.js';
import type { Tables } from '../store/store.js';
import type { Extracted } from '../visit/results.js';

const MAY_BE_LISTING = /xml|gzip|json|text\/plain|octet-stream/;
const NAMED_AS_LISTING = /sitemap|\b(feed|rss|atom)\b/i;

/** Notes the sitemaps and feeds that are worth reading. Only the seeds' sites are swept, whatever the scope. */
export class SourceFinder {
  /** What has been noted in this run, since every page of a site names the same feeds. */
  readonly #seen = new Set<string>();
  #revision = 0;

  constructor(
    private readonly store: Tables<'sources' | 'hosts'>,
    private readonly watches: LiveWatches,
  ) {}

  /** Takes a visit that ended at the page's own URL, within its transaction. */
  sawPage(page: PageRow, extracted: Extracted): void {
    const holders = this.watches.holdersOf(page);
    if (!holders.some(({ scope }) => scope.isOnSeedSite(page.url))) return;
    if (this.#revision !== this.watches.revision) this.#seen.clear();
    this.#revision = this.watches.revision;
    const { origin, protocol } = new URL(page.url);
    this.#note(page, `${origin}/robots.txt`, { kind: 'robots' });
    // A site that lives in a folder keeps its sitemap there.
    if (page.isSeed && holders.some(({ settings }) => settings.scope === 'prefix') && !page.url.includes('#'))
      this.#note(page, `${protocol}//${folderOf(page.url)}sitemap.xml`, { kind: 'sitemap', isGuess: 1 });

    const file =
      extracted.kind === 'content' ? extracted.snapshot.file : extracted.kind === 'file' ? extracted : undefined;
    if (file && MAY_BE_LISTING.test(file.mediaType)) {
      const isNamed = NAMED_AS_LISTING.test(`${new URL(page.url).pathname} ${file.mediaType}`);
      const kind = /sitemap/i.test(page.url) ? 'sitemap' : 'feed';
      if (page.isSeed || isNamed) this.#note(page, page.requestUrl, { kind, isGuess: 1, isSeed: page.isSeed });
    } else if (extracted.kind === 'content') {
      // Some servers send a sitemap as HTML.
      if (page.isSeed && /\.xml$/i.test(new URL(page.url).pathname))
        this.#note(page, page.requestUrl, { kind: 'sitemap', isGuess: 1, isSeed: 1 });
      for (const { url, kind } of extracted.snapshot.listings ?? [])
        if (addressOf(url) && siteOf(url) === siteOf(page.url)) this.#note(page, url, { kind });
    }
  }

  /** Notes a sitemap that another source names, to be read whenever that one is. Returns the limit that it exceeds, if any. */
  sawChild(parent: SourceRow, url: string, isGuess: 0 | 1): string | undefined {
    const nesting = parent.nesting + 1;
    if (nesting > LIMITS.sitemapNesting) return `${LIMITS.sitemapNesting} indexes and redirects in a row`;
    const kind = parent.kind === 'feed' ? 'feed' : 'sitemap';
    const child = this.#add(parent.hostId, url, { kind, isGuess, isSeed: parent.isSeed, nesting });
    if (!child) return `${LIMITS.sitemapsPerHost.toLocaleString('en')} sitemaps or ${LIMITS.feedsPerHost} feeds a host`;
    this.store.sources.follow(child.id, parent);
    return undefined;
  }

  #note({ hostId }: PageRow, url: string, source: Pick<NewSource, 'kind'> & Partial<NewSource>): void {
    const key = `${source.isSeed ?? 0} ${url}`;
    if (this.#seen.has(key)) return;
    if (this.#add(hostId, url, { isGuess: 0, isSeed: 0, nesting: 0, ...source })) this.#seen.add(key);
  }

  #add(
    namedOn: HostId,
    spelling: string,
    source: Omit<NewSource, 'url' | 'hostId' | 'isVouched'>,
  ): SourceRow | undefined {
    const { sources, hosts } = this.store;
    const url = addressOf(spelling)?.requestUrl ?? spelling;
    const hostId = hosts.idFor(url);
    // A sitemap on another host, such as a CDN, is read for the watches of the host that names it.
    for (const watch of this.watches.on(namedOn)) this.watches.noteHost(watch, hostId);
    // Some blogs name a feed of comments on every page.
    const limit = source.kind === 'feed' && !source.isSeed ? LIMITS.feedsPerHost : LIMITS.sitemapsPerHost;
    if (!sources.find(url) && sources.hasAtLeast(limit, hostId, source.kind)) return undefined;
    return sources.add({ ...source, url, hostId, isVouched: hosts.get(namedOn).isPrivate });
  }
}
