import type { PageState } from '../model/page.js';
import type { Settings } from '../model/settings.js';
import type { CrawlOrder } from '../planning/crawl-order.js';
import { excerptOf } from '../planning/ordering.js';
import type { Scheduler } from '../planning/scheduler.js';
import type { ContentReading } from '../reading/extracted.js';
import type { PageRow } from '../store/pages.js';
import type { Store } from '../store/store.js';
import { Duplicates } from './duplicates.js';
import type { FirstCrawl } from './first-crawl.js';
import { absent, CLEAN, type Verdict } from './page-update.js';
import type { Traps } from './traps.js';
import type { Versioner } from './version-writer.js';

export interface AdmissionParts {
  readonly store: Store;
  readonly settings: Settings;
  readonly order: CrawlOrder;
  readonly firstCrawl: FirstCrawl;
  readonly duplicates: Duplicates;
  readonly traps: Traps;
  readonly scheduler: Scheduler;
  readonly versioner: Versioner;
}

/** Decides whether a page that has content for the first time, or again, is stored: not if it is a trap, a duplicate, off the topic or past the limit. */
export class Admission {
  #okPages: number;

  constructor(private readonly parts: AdmissionParts) {
    this.#okPages = parts.store.stats.pages().pages.ok;
  }

  /** How many more pages may be stored. */
  get room(): number {
    return this.parts.settings.maxPages - this.#okPages;
  }

  moved(from: PageState, to: PageState): void {
    this.#okPages += Number(to === 'ok') - Number(from === 'ok');
  }

  /** Within the recorder's transaction. */
  admit(page: PageRow, reading: ContentReading): Verdict {
    const { store, duplicates, traps, versioner } = this.parts;
    const detail = traps.saw(page, reading.content);
    if (detail) return absent(page, { state: 'skipped', skipReason: 'trap', detail });
    const canonical = Duplicates.canonicalOf(page.url, reading.snapshot);
    const fingerprint = Duplicates.fingerprint(page.url, reading.content, canonical);
    const twin = fingerprint === null ? undefined : store.pages.findByFingerprint(fingerprint);
    if (twin && twin.url !== canonical && this.#mayGiveWay(twin, page, canonical)) {
      duplicates.sawDuplicate(twin, page);
      store.pages.update(twin.id, {
        ...CLEAN,
        state: 'skipped',
        skipReason: 'duplicate',
        sameAs: page.id,
        changedAt: null,
      });
      this.parts.scheduler.visited(twin.id);
      this.#okPages--;
    } else if (twin && !page.isSeed) {
      duplicates.sawDuplicate(page, twin);
      return absent(page, { state: 'skipped', skipReason: 'duplicate', sameAs: twin.id });
    } else if (!twin) duplicates.sawDistinct(page);

    const offTopic = page.isSeed || page.version > 0 ? undefined : this.#belowFloor(page, reading);
    if (offTopic) return offTopic;
    if (this.room <= 0)
      return { outcome: 'error', fields: { lastError: 'not stored, because the page limit is reached' } };
    return versioner.entered(page, reading, fingerprint, (other) => this.parts.firstCrawl.hasStored(other));
  }

  /** The text is kept, because the strategy learns from this page too, and must do so again after a restart. */
  #belowFloor(page: PageRow, { content }: ContentReading): Verdict | undefined {
    const { store, order, settings } = this.parts;
    if (settings.minRelevance === 0) return undefined;
    const excerpt = excerptOf(content);
    const relevance = order.relevanceOf(excerpt);
    if (relevance >= settings.minRelevance) return undefined;
    store.excerpts.set(page.url, excerpt);
    const detail = `its relevance of ${Math.floor(100 * relevance) / 100} is below the floor of ${settings.minRelevance}`;
    return absent(page, { state: 'skipped', skipReason: 'off-topic', detail });
  }

  /** Of two spellings the canonical or else the plainer is kept, unless users may already rely on the other. */
  #mayGiveWay(twin: PageRow, page: PageRow, canonical: string | undefined): boolean {
    if (!this.parts.firstCrawl.hasStored(twin) || twin.isSeed) return false;
    const named = canonical ?? Duplicates.canonicalOf(twin.url, this.parts.store.snapshots.get(twin.id));
    return page.isSeed === 1 || named === page.url || (named !== twin.url && page.url.length < twin.url.length);
  }
}
