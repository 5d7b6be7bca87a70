import { diffBlocks } from '../content/diff.js';
import { extract, extractorKey } from '../content/extract.js';
import type { Rules } from '../content/regions.js';
import type { PageRow } from '../store/pages.js';
import type { Version, Versions } from '../store/versions.js';
import { Duplicates } from './duplicates.js';
import type { ContentReading } from './reading.js';
import { CLEAN, type Verdict } from './verdict.js';

/** A page's latest version as today's rules read it. */
export interface Baseline extends Version {
  /** It was stored under other rules. */
  readonly isReextracted: boolean;
}

const OK = { ...CLEAN, state: 'ok' } as const;

/** Keeps a page's versions, and sees to it that old and new are always read under the same rules. */
export class Versioner {
  constructor(
    private readonly versions: Versions,
    private readonly rules: Rules,
  ) {}

  baselineOf(page: PageRow): Baseline | undefined {
    const version = this.versions.get(page.id, page.version);
    const extractor = extractorKey(this.rules);
    if (!version || version.extractor === extractor) return version && { ...version, isReextracted: false };
    return {
      ...version,
      extractor,
      content: extract(this.versions.latestSnapshot(page.id), this.rules),
      isReextracted: true,
    };
  }

  /** Unchanged content adds no copy. */
  keep(page: PageRow, { content, snapshot }: ContentReading, baseline: Baseline): Verdict {
    this.versions.setHarmlessFaults(page.id, snapshot);
    const fields = { ...OK, title: content.title };
    if (!baseline.isReextracted) return { outcome: 'same', fields };
    this.versions.reextract(page.id, baseline);
    return { outcome: 'same', fields: { ...fields, fingerprint: Duplicates.fingerprint(page.url, baseline.content) } };
  }

  /** A caller that already has the content's fingerprint passes it on. */
  add(
    page: PageRow,
    { content, snapshot }: ContentReading,
    baseline: Baseline | undefined,
    fingerprint: string | null = Duplicates.fingerprint(page.url, content),
  ): Verdict {
    const version = page.version + 1;
    this.versions.add(
      page.id,
      { number: version, seenAt: Date.now(), extractor: extractorKey(this.rules), content },
      snapshot,
    );
    return {
      outcome: 'changed',
      change: 'changed',
      diff: baseline && diffBlocks(baseline.content.blocks, content.blocks),
      fields: { ...OK, title: content.title, version, fingerprint },
    };
  }
}
