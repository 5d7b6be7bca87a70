import { headlineOf } from '../model/block.js';
import type { Noise } from '../model/change.js';
import type { Clock } from '../model/clock.js';
import { hashOf } from '../model/hash.js';
import type { PageId } from '../model/page.js';
import type { Settings, SettingsFor } from '../model/settings.js';
import { trimTemplate } from '../reading/site-template.js';
import type { PageRow } from '../store/pages.js';
import type { Tables } from '../store/store.js';
import type { Comparison, ExtractedContent } from '../visit/results.js';
import type { FirstCrawl } from './first-crawl.js';
import { CLEAN, type PageUpdate } from './page-update.js';

const OK = { ...CLEAN, state: 'ok' } as const;

/** Keeps a page's versions. Unchanged content adds no copy. */
export class VersionWriter {
  constructor(
    private readonly store: Tables<'pages' | 'versions' | 'snapshots' | 'templates' | 'changes'>,
    private readonly settingsFor: SettingsFor,
    private readonly firstCrawl: FirstCrawl,
    private readonly clock: Clock,
  ) {}

  /** A page has content for the first time or, with a `restoration`, again. */
  entered(page: PageRow, extracted: ExtractedContent, restoration: Comparison | undefined): PageUpdate {
    const { store } = this;
    // This page may show that a region of other pages is template. It is cut only from those that this very crawl
    // has stored, since any other page must not change without a new version.
    for (const other of this.#noteTemplate(page, extracted).map((id) => store.pages.get(id))) {
      const version = this.firstCrawl.hasStored(other) && store.versions.get(other.id, other.version);
      if (version)
        store.versions.put(other.id, { ...version, content: trimTemplate(store, other.hostId, version.content) });
    }
    if (restoration) return { ...this.revisited(page, extracted, restoration), outcome: 'new', change: 'restored' };
    return { outcome: 'new', change: 'added', fields: this.#add(page, extracted) };
  }

  revisited(page: PageRow, extracted: ExtractedContent, comparison: Comparison): PageUpdate {
    const { diff, ignored } = comparison;
    this.#noteTemplate(page, extracted);
    const update: PageUpdate = diff
      ? { outcome: 'changed', change: 'changed', diff, fields: this.#add(page, extracted, comparison) }
      : { outcome: 'same', ignored, fields: this.#keep(page, extracted, comparison) };
    this.dropExpired(page);
    return update;
  }

  /** Puts other content in the latest version's place. */
  replaced(page: PageRow, extracted: ExtractedContent): PageUpdate['fields'] {
    this.#noteTemplate(page, extracted);
    return this.#add({ ...page, version: page.version - 1 }, extracted);
  }

  dropExpired(page: PageRow): void {
    applyRetention(this.store, this.settingsFor(page), this.clock.now(), page.id);
  }

  #keep(page: PageRow, extracted: ExtractedContent, { baseline, isExact, noise }: Comparison): PageUpdate['fields'] {
    const { snapshots, versions } = this.store;
    snapshots.setHarmlessFaults(page.id, extracted.snapshot);
    snapshots.setNoise(page.id, noise);
    // Otherwise a later rule that takes in more of the page would report what changed there before the rule was made.
    if (isExact) snapshots.replace(page.id, extracted);
    if (baseline.reextracted) versions.put(page.id, baseline);
    return { ...OK, title: extracted.content.title, ...baseline.reextracted };
  }

  #add(page: PageRow, extracted: ExtractedContent, comparison?: Comparison): PageUpdate['fields'] {
    const { snapshots, versions } = this.store;
    const { extractor, fingerprint } = extracted;
    const number = page.version + 1;
    const noise: Noise = comparison?.noise ?? { unsteady: [] };
    const content = trimTemplate(this.store, page.hostId, extracted.content, comparison?.baseline.content);
    versions.put(page.id, { number, seenAt: this.clock.now(), extractor, content });
    snapshots.set(page.id, extracted, noise);
    snapshots.setHarmlessFaults(page.id, extracted.snapshot);
    return { ...OK, title: content.title, version: number, fingerprint };
  }

  #noteTemplate(page: PageRow, { content: { title, blocks, margins = [] } }: ExtractedContent): PageId[] {
    const hashes = margins.map(({ hash }) => hash);
    return this.store.templates.set(page.id, page.hostId, hashOf(headlineOf(blocks) ?? title), hashes);
  }
}

/** Drops the history that is past its limits, of one page or of all. A latest version always stays. */
export function applyRetention(
  store: Tables<'versions' | 'changes'>,
  { keepVersions, keepFor }: Pick<Settings, 'keepVersions' | 'keepFor'>,
  now: number,
  page?: PageId,
): void {
  if (keepVersions !== undefined) store.versions.keepLatest(keepVersions, page);
  if (keepFor === undefined) return;
  store.versions.dropReplacedBefore(now - keepFor, page);
  store.changes.dropBefore(now - keepFor, page);
}
