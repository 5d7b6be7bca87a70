import type { SettingsFor } from '../model/settings.js';
import type { WatchDirectory } from '../model/watch.js';
import type { CrawlOrder } from '../planning/crawl-order.js';
import { excerptOf } from '../planning/ordering.js';
import type { Schedulers } from '../planning/schedulers.js';
import { canonicalOf } from '../site/aliases.js';
import type { PageRow } from '../store/pages.js';
import type { Tables } from '../store/store.js';
import type { ExtractedContent } from '../visit/results.js';
import type { Duplicates } from './duplicates.js';
import type { FirstCrawl } from './first-crawl.js';
import type { Holdings } from './holdings.js';
import type { PageLimit } from './page-limit.js';
import { absent, CLEAN, type PageUpdate } from './page-update.js';
import type { Traps } from './traps.js';

/** Refuses a page that has content for the first time, or again, if it is a trap, a duplicate, off the topic or past the limit. */
export class Admission {
  constructor(
    private readonly deps: {
      store: Tables<'pages' | 'snapshots' | 'excerpts' | 'holders'>;
      settingsFor: SettingsFor;
      order: Pick<CrawlOrder, 'relevanceOf'>;
      watches: WatchDirectory;
      holdings: Holdings;
      limit: PageLimit;
      firstCrawl: FirstCrawl;
      duplicates: Duplicates;
      traps: Traps;
      scheduler: Schedulers;
    },
  ) {}

  /** Undefined if the page may be stored. Runs within the recorder's transaction. */
  refusal(page: PageRow, extracted: ExtractedContent): PageUpdate | undefined {
    const { traps } = this.deps;
    const detail = traps.saw(page, extracted.content);
    if (detail) return absent(page, { state: 'skipped', skipReason: 'trap', detail });
    const refusal = this.#asDuplicate(page, extracted) ?? this.#asOffTopic(page, extracted);
    if (refusal || this.#makeRoom(page)) return refusal;
    return { outcome: 'error', fields: { lastError: 'not stored, because the page limit is reached' } };
  }

  /** Takes a page from the watches that are at their limits, if another has room for it. Returns whether one has. */
  #makeRoom(page: PageRow): boolean {
    const { store, watches, holdings, limit } = this.deps;
    const holders = watches.holdersOf(page);
    const full = holders.filter((watch) => limit.roomOf(watch) <= 0);
    if (full.length === holders.length) return false;
    if (!page.isSeed)
      holdings.set(
        page,
        full.reduce((rest, { id }) => store.holders.without(rest, id), page.holders),
      );
    return true;
  }

  #asDuplicate(page: PageRow, { snapshot, fingerprint }: ExtractedContent): PageUpdate | undefined {
    const { store, duplicates, scheduler, limit } = this.deps;
    const twin = fingerprint === null ? undefined : store.pages.findByFingerprint(fingerprint);
    // A copy of a page that this page's watches do not hold would go unwatched.
    if (twin && !this.#holdsAll(twin, page)) return undefined;
    if (!twin) duplicates.sawDistinct(page);
    else if (this.#holdsAll(page, twin) && this.#givesWay(twin, page, canonicalOf(page.url, snapshot))) {
      duplicates.sawDuplicate(twin, page);
      const fields = { ...CLEAN, state: 'skipped', skipReason: 'duplicate', sameAs: page.id, changedAt: null } as const;
      store.pages.update(twin.id, fields);
      scheduler.visited(twin);
      limit.moved(twin, 'ok', 'skipped');
    } else if (!page.isSeed) {
      duplicates.sawDuplicate(page, twin);
      return absent(page, { state: 'skipped', skipReason: 'duplicate', sameAs: twin.id });
    }
    return undefined;
  }

  #holdsAll(kept: PageRow, dropped: PageRow): boolean {
    const { watches } = this.deps;
    return watches.holdersOf(dropped).every((watch) => watches.holdersOf(kept).includes(watch));
  }

  /** Of two URLs for one page, the canonical or else the shorter is kept, unless users may already rely on the stored one. */
  #givesWay(twin: PageRow, page: PageRow, canonical: string | undefined): boolean {
    if (twin.url === canonical || twin.isSeed || !this.deps.firstCrawl.hasStored(twin)) return false;
    const named = canonical ?? canonicalOf(twin.url, this.deps.store.snapshots.get(twin.id));
    return page.isSeed === 1 || named === page.url || (named !== twin.url && page.url.length < twin.url.length);
  }

  #asOffTopic(page: PageRow, { content }: ExtractedContent): PageUpdate | undefined {
    const { store, order, settingsFor } = this.deps;
    const floor = page.isSeed || page.version > 0 ? 0 : settingsFor(page).minRelevance;
    if (floor === 0) return undefined;
    const excerpt = excerptOf(content);
    const relevance = order.relevanceOf(excerpt);
    if (relevance >= floor) return undefined;
    // The text is kept, because the strategy learns from this page too, and must do so again after a restart.
    store.excerpts.set(page.url, excerpt);
    const detail = `its relevance of ${Math.floor(100 * relevance) / 100} is below the floor of ${floor}`;
    return absent(page, { state: 'skipped', skipReason: 'off-topic', detail });
  }
}
