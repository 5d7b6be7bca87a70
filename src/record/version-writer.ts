import { diffContents } from '../content/compare/diff.js';
import { extractorKey } from '../content/extract.js';
import { pageHash } from '../content/tree.js';
import type { Noise } from '../model/change.js';
import { hashOf } from '../model/hash.js';
import type { PageId } from '../model/page.js';
import type { ContentReading } from '../reading/extracted.js';
import type { Baseline, Judge, Judgement } from '../reading/version-comparer.js';
import type { PageRow } from '../store/pages.js';
import type { Store } from '../store/store.js';
import { Duplicates } from './duplicates.js';
import { CLEAN, type Verdict } from './page-update.js';
import { applyRetention, type Retention } from './retention.js';

const OK = { ...CLEAN, state: 'ok' } as const;
const NO_NOISE: Noise = { unsteady: [] };

/** Keeps a page's versions. Unchanged content adds no copy. */
export class Versioner {
  constructor(
    private readonly store: Store,
    private readonly judge: Judge,
    private readonly retention: Retention,
  ) {}

  /**
   * A page has content for the first time, or again. It may show a margin of other pages to be template.
   * Their stored content loses it only where `isUnseen`, so that no page changes without a version.
   */
  entered(
    page: PageRow,
    reading: ContentReading,
    fingerprint: string | null,
    isUnseen: (other: PageRow) => boolean,
  ): Verdict {
    for (const other of this.#noteMargins(page, reading).map((id) => this.store.pages.get(id))) {
      const version = isUnseen(other) && this.store.versions.get(other.id, other.version);
      if (version) this.store.versions.put(other.id, { ...version, content: this.judge.trim(other, version.content) });
    }
    if (page.version === 0)
      return { outcome: 'new', change: 'added', fields: this.#add(page, reading, undefined, NO_NOISE, fingerprint) };

    const baseline = this.judge.baselineOf(page, reading.rules);
    const diff = diffContents(
      this.judge.trim(page, baseline.content),
      this.judge.trim(page, reading.content, baseline.content),
    );
    const judgement = { kind: 'judgement', baseline, noise: NO_NOISE, ...(diff.size > 0 && { diff }) } as const;
    return { ...this.revisited(page, reading, judgement), outcome: 'new', change: 'restored' };
  }

  revisited(page: PageRow, reading: ContentReading, judgement: Judgement): Verdict {
    const { baseline, diff, ignored, noise } = judgement;
    this.#noteMargins(page, reading);
    const verdict: Verdict = diff
      ? { outcome: 'changed', change: 'changed', diff, fields: this.#add(page, reading, baseline, noise) }
      : { outcome: 'same', ignored, fields: this.#keep(page, reading, judgement) };
    applyRetention(this.store, this.retention, page.id);
    return verdict;
  }

  /** Puts another reading in the latest version's place. */
  replaced(page: PageRow, reading: ContentReading): Verdict['fields'] {
    this.#noteMargins(page, reading);
    return this.#add({ ...page, version: page.version - 1 }, reading, undefined, NO_NOISE);
  }

  #keep(
    page: PageRow,
    { content, snapshot }: ContentReading,
    { baseline, isExact, noise }: Judgement,
  ): Verdict['fields'] {
    const { snapshots, versions } = this.store;
    snapshots.setHarmlessFaults(page.id, snapshot);
    snapshots.setNoise(page.id, noise);
    // A rule that takes in more of the page must not find there what changed before the rule was made.
    if (isExact) snapshots.replace(page.id, snapshot, pageHash(snapshot.body));
    const fields = { ...OK, title: content.title };
    if (!baseline.isReextracted) return fields;
    versions.put(page.id, baseline);
    const canonical = Duplicates.canonicalOf(page.url, snapshot);
    return { ...fields, fingerprint: Duplicates.fingerprint(page.url, baseline.content, canonical) };
  }

  #add(
    page: PageRow,
    { content: whole, snapshot, rules }: ContentReading,
    baseline: Baseline | undefined,
    noise: Noise,
    fingerprint: string | null = Duplicates.fingerprint(page.url, whole, Duplicates.canonicalOf(page.url, snapshot)),
  ): Verdict['fields'] {
    const version = page.version + 1;
    const content = this.judge.trim(page, whole, baseline?.content);
    this.store.versions.put(page.id, { number: version, seenAt: Date.now(), extractor: extractorKey(rules), content });
    this.store.snapshots.set(page.id, snapshot, pageHash(snapshot.body), noise);
    return { ...OK, title: content.title, version, fingerprint };
  }

  #noteMargins(page: PageRow, { content: { title, blocks, margins = [] } }: ContentReading): PageId[] {
    const headline = blocks.find(({ kind, margin }) => kind === 'heading' && !margin)?.text ?? title;
    const hashes = margins.map(({ hash }) => hash);
    return this.store.templates.set(page.id, page.hostId, hashOf(headline), hashes);
  }
}
