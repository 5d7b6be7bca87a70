import { extractorKey } from '../content/extractor-key.js';
import type { Content } from '../model/block.js';
import type { Tables } from '../store/store.js';
import type { Version } from '../store/versions.js';
import type { Baseline, ExtractedContent } from '../visit/results.js';
import type { Visit } from '../visit/visit.js';
import { trimTemplate } from './site-template.js';
import { THREAD_POOL } from './thread-pool.js';

/** A visit to a page that has a version. */
export type Revisit = Pick<Visit, 'page' | 'settings' | 'deadline'>;

/** Gives both sides of a comparison, read under the same rules and by the same extractor. */
export class Baselines {
  constructor(private readonly store: Tables<'versions' | 'snapshots' | 'templates'>) {}

  async of({ page, settings: { rules }, deadline }: Revisit): Promise<Baseline> {
    const version = this.store.versions.get(page.id, page.version) as Version;
    const packedSnapshot = this.store.snapshots.packed(page.id);
    if (version.extractor === extractorKey(rules)) return { ...version, packedSnapshot };
    const json = JSON.stringify(this.store.snapshots.get(page.id));
    const input = { url: page.url, json, rules };
    const { extractor, content, fingerprint } = await THREAD_POOL.run('extractPage', input, deadline.signal);
    const trimmed = trimTemplate(this.store, page.hostId, content, version.content);
    return { ...version, packedSnapshot, extractor, content: trimmed, reextracted: { fingerprint } };
  }

  /** A load, as it is held against the baseline. */
  async comparable(_: Revisit, load: ExtractedContent): Promise<Pick<ExtractedContent, 'content' | 'packedSnapshot'>> {
    return load;
  }

  /** The content of an earlier version, if that is still kept. */
  async earlier({ page }: Revisit, number: number): Promise<Content | undefined> {
    return this.store.versions.get(page.id, number)?.content;
  }
}
