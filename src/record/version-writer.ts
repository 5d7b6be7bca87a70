import { comparingKey } from '../content/extractor-key.js';
import { headlineOf } from '../model/block.js';
import type { Clock } from '../model/clock.js';
import { hashOf } from '../model/hash.js';
import type { PageId } from '../model/page.js';
import type { PageRules, Selectors } from '../model/rules.js';
import type { Settings, SettingsFor } from '../model/settings.js';
import { trimTemplate } from '../reading/site-template.js';
import type { PageRow } from '../store/pages.js';
import type { BaselineSnapshot } from '../store/snapshots.js';
import type { Tables } from '../store/store.js';
import type { Version } from '../store/versions.js';
import type { ExtractedContent, Settled } from '../visit/results.js';
import type { FirstCrawl } from './first-crawl.js';
import { CLEAN, type PageUpdate } from './page-update.js';

const OK = { ...CLEAN, state: 'ok' } as const;

/** Keeps a page's versions. Unchanged content adds no copy. */
export class VersionWriter {
  constructor(
    private readonly store: Tables<'pages' | 'versions' | 'snapshots' | 'templates' | 'changes' | 'lostRules'>,
    private readonly settingsFor: SettingsFor,
    private readonly firstCrawl: FirstCrawl,
    private readonly clock: Clock,
  ) {}

  /** A page has content for the first time or, with a `restoration`, again. */
  entered(page: PageRow, extracted: ExtractedContent, restoration: Settled | undefined): PageUpdate {
    // This page may show that a region of other pages is template. It is cut only from those that this very crawl
    // has stored, since any other page must not change without a new version.
    for (const other of this.#noteTemplate(page, extracted).map((id) => this.store.pages.get(id)))
      if (this.firstCrawl.hasStored(other)) this.#trim(other);
    if (restoration) return { ...this.revisited(page, extracted, restoration), outcome: 'new', change: 'restored' };
    return { outcome: 'new', change: 'added', fields: this.#add(page, extracted) };
  }

  revisited(page: PageRow, extracted: ExtractedContent, comparison: Settled): PageUpdate {
    const { diff, ignored } = comparison;
    this.#noteTemplate(page, extracted);
    const update: PageUpdate = diff
      ? { outcome: 'changed', change: 'changed', diff, fields: this.#add(page, extracted, comparison) }
      : { outcome: 'same', ignored, fields: this.#keep(page, extracted, comparison) };
    this.dropExpired(page);
    return update;
  }

  /** Corrects a first version that a route got wrong. */
  replaced(page: PageRow, extracted: ExtractedContent): PageUpdate['fields'] {
    this.#noteTemplate(page, extracted);
    return this.#add({ ...page, version: page.version - 1 }, extracted);
  }

  dropExpired(page: PageRow): void {
    applyRetention(this.store, this.settingsFor(page), this.clock.now(), page.id);
  }

  #keep(page: PageRow, extracted: ExtractedContent, settled: Settled): PageUpdate['fields'] {
    const {
      extractor,
      fingerprint,
      content: { title },
    } = extracted;
    this.#keepLoad(page, extracted, settled);
    if (!settled.isTakenIn) {
      // Structured data is not compared, so the view must take it in for records to stay current.
      const [{ baseline }, { data }] = [settled, extracted.content];
      if (settled.isExact && JSON.stringify(data) !== JSON.stringify(baseline.content.data))
        this.store.versions.setView(page.id, { ...baseline, content: { ...baseline.content, data } });
      return { ...OK, title };
    }
    const content = trimTemplate(this.store, page.hostId, extracted.content, settled.baseline.content);
    this.store.versions.setView(page.id, { number: page.version, extractor, content });
    return { ...OK, title, fingerprint };
  }

  #add(page: PageRow, extracted: ExtractedContent, settled?: Settled): PageUpdate['fields'] {
    const { snapshots, versions } = this.store;
    const { extractor, fingerprint, rules } = extracted;
    const number = page.version + 1;
    const content = trimTemplate(this.store, page.hostId, extracted.content, settled?.baseline.content);
    const isTrimmed = content.margins?.some(({ isTemplate }) => isTemplate);
    const packed = isTrimmed ? undefined : extracted.packedContent;
    versions.put(page.id, { number, seenAt: this.clock.now(), extractor, content }, selectorsIn(rules), packed);
    if (settled) this.#keepLoad(page, extracted, settled);
    else {
      snapshots.start(page.id, baselineSnapshotOf(extracted));
      snapshots.setHarmlessFaults(page.id, extracted.snapshot);
    }
    return { ...OK, title: content.title, version: number, fingerprint };
  }

  #keepLoad(page: PageRow, extracted: ExtractedContent, { keeping, noise, lostRules, diff }: Settled): void {
    const { snapshots } = this.store;
    if (keeping.as === 'baseline')
      snapshots.advance(page.id, baselineSnapshotOf(extracted), page.version, keeping.original);
    else if (keeping.as === 'last seen') snapshots.setLastSeen(page.id, keeping.delta);
    if (diff) snapshots.forgetHarmlessFaults(page.id);
    snapshots.setHarmlessFaults(page.id, extracted.snapshot);
    snapshots.setNoise(page.id, noise);
    this.store.lostRules.set(page.id, lostRules, this.clock.now());
  }

  /** Cuts the site's template from a page's first version, while the crawl that stored it is still under way. */
  #trim({ id, hostId }: PageRow): void {
    const { versions } = this.store;
    const trimmed = (version: Version): Version => ({
      ...version,
      content: trimTemplate(this.store, hostId, version.content),
    });
    const [fact, view] = [versions.get(id, 1), versions.view(id, 1)];
    if (!fact || !view) return;
    versions.put(id, trimmed(fact), versions.selectors(id, 1));
    versions.setView(id, trimmed(view));
  }

  #noteTemplate(page: PageRow, { content: { title, blocks, margins = [] } }: ExtractedContent): PageId[] {
    const hashes = margins.map(({ hash }) => hash);
    return this.store.templates.set(page.id, page.hostId, hashOf(headlineOf(blocks) ?? title), hashes);
  }
}

function selectorsIn({ content, ignore }: PageRules): Selectors | undefined {
  return content.length + ignore.length > 0 ? { content, ignore } : undefined;
}

function baselineSnapshotOf({ packedSnapshot, snapshot, rules }: ExtractedContent): BaselineSnapshot {
  const { capture = 1, steps = null } = snapshot;
  return { packed: packedSnapshot, capture, rules: comparingKey(rules), waitFor: rules.waitFor ?? null, steps };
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
