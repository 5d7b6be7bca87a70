import { UNLINKED } from '../model/page.js';
import { siteOf } from '../model/url.js';
import type { LiveWatch, LiveWatches } from '../settings/live-watches.js';
import type { SourceRow } from '../store/sources.js';
import type { Tables } from '../store/store.js';
import type { Holdings } from './holdings.js';
import type { Offer } from './intake.js';

/** Says which watches a range, sitemap or feed is read for. */
export class SourceOffers {
  constructor(
    private readonly store: Tables<'watches'>,
    private readonly watches: LiveWatches,
    private readonly holdings: Holdings,
  ) {}

  /** Gives the offer for each URL that a source lists. */
  by(source: SourceRow): (url: string) => Offer {
    const readers = this.#readersOf(source);
    const countsAsLink = source.isSeed || readers.some(({ scope }) => scope.limitsDepth);
    const depth = source.kind === 'range' ? 0 : countsAsLink ? 1 : UNLINKED + 1;
    const bySite = new Map<string, Offer>();
    return (url) => {
      const site = siteOf(url);
      const offer = bySite.get(site) ?? {
        holders: this.holdings.offerBy(
          // A watch that only has a few pages on the source's host does not take in all of it.
          readers.filter(
            ({ scope }) => source.kind === 'range' || scope.isOnSeedSite(url) || scope.isOnSeedSite(source.url),
          ),
          Math.min(depth, 1),
        ),
        depth,
      };
      bySite.set(site, offer);
      return offer;
    };
  }

  #readersOf({ url, kind, hostId, isSeed, nesting }: SourceRow): LiveWatch[] {
    const seeded = this.store.watches.seededWith(url).flatMap((id) => this.watches.get(id) ?? []);
    if (kind === 'range') return seeded;
    const wantsAll = isSeed && (nesting > 0 || seeded.length === 0);
    return this.watches.on(hostId).filter((watch) => watch.settings.sitemaps || wantsAll || seeded.includes(watch));
  }
}
