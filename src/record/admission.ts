import type { SettingsFor } from '../model/settings.js';
import type { CrawlOrder } from '../planning/crawl-order.js';
import { excerptOf } from '../planning/ordering.js';
import type { Scheduler } from '../planning/scheduler.js';
import { canonicalOf } from '../site/aliases.js';
import type { PageRow } from '../store/pages.js';
import type { Tables } from '../store/store.js';
import type { ExtractedContent } from '../visit/results.js';
import type { Duplicates } from './duplicates.js';
import type { FirstCrawl } from './first-crawl.js';
import type { PageLimit } from './page-limit.js';
import { absent, CLEAN, type PageUpdate } from './page-update.js';
import type { Traps } from './traps.js';

/** Refuses a page that has content for the first time, or again, if it is a trap, a duplicate, off the topic or past the limit. */
export class Admission {
  constructor(
    private readonly deps: {
      store: Tables<'pages' | 'snapshots' | 'excerpts'>;
      settingsFor: SettingsFor;
      order: Pick<CrawlOrder, 'relevanceOf'>;
      limit: PageLimit;
      firstCrawl: FirstCrawl;
      duplicates: Duplicates;
      traps: Traps;
      scheduler: Scheduler;
    },
  ) {}

  /** Undefined if the page may be stored. Runs within the recorder's transaction. */
  refusal(page: PageRow, extracted: ExtractedContent): PageUpdate | undefined {
    const { traps, limit } = this.deps;
    const detail = traps.saw(page, extracted.content);
    if (detail) return absent(page, { state: 'skipped', skipReason: 'trap', detail });
    const refusal = this.#asDuplicate(page, extracted) ?? this.#asOffTopic(page, extracted);
    if (refusal || limit.room > 0) return refusal;
    return { outcome: 'error', fields: { lastError: 'not stored, because the page limit is reached' } };
  }

  #asDuplicate(page: PageRow, { snapshot, fingerprint }: ExtractedContent): PageUpdate | undefined {
    const { store, duplicates, scheduler, limit } = this.deps;
    const twin = fingerprint === null ? undefined : store.pages.findByFingerprint(fingerprint);
    if (!twin) duplicates.sawDistinct(page);
    else if (this.#givesWay(twin, page, canonicalOf(page.url, snapshot))) {
      duplicates.sawDuplicate(twin, page);
      const fields = { ...CLEAN, state: 'skipped', skipReason: 'duplicate', sameAs: page.id, changedAt: null } as const;
      store.pages.update(twin.id, fields);
      scheduler.visited(twin.id);
      limit.moved('ok', 'skipped');
    } else if (!page.isSeed) {
      duplicates.sawDuplicate(page, twin);
      return absent(page, { state: 'skipped', skipReason: 'duplicate', sameAs: twin.id });
    }
    return undefined;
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
