import { comparingKey, extractorKey } from '../content/extractor-key.js';
import type { Content } from '../model/block.js';
import type { LostRule } from '../model/rules.js';
import { type Revision, staysWhole } from '../store/deltas.js';
import { unpackJson } from '../store/packing.js';
import type { LatestSnapshots } from '../store/snapshots.js';
import type { Tables } from '../store/store.js';
import type { Version } from '../store/versions.js';
import type { Baseline, Comparison, ExtractedContent, Keeping, Settled } from '../visit/results.js';
import type { Visit } from '../visit/visit.js';
import { trimTemplate } from './site-template.js';
import type { Extraction } from './tasks.js';
import { THREAD_POOL } from './thread-pool.js';

/** A visit to a page that has a version. */
export type Revisit = Pick<Visit, 'page' | 'settings' | 'deadline'>;

type Comparable = Pick<ExtractedContent, 'content' | 'packedSnapshot'>;

/** Gives both sides of a comparison, read under the same rules, by the same extractor, and from equal captures. */
export class Baselines {
  readonly #comparables = new WeakMap<ExtractedContent, Promise<Comparable>>();

  constructor(
    private readonly store: Tables<'lostRules' | 'pages' | 'snapshots' | 'templates' | 'transaction' | 'versions'>,
  ) {}

  /** Reads the latest version again if the rules or the extractor have changed, and stores that as its view. */
  async update(visit: Revisit): Promise<void> {
    const { store } = this;
    const { page, settings, deadline } = visit;
    const rules = comparingKey(settings.rules);
    const keys = store.snapshots.keys(page.id, page.version);
    const hasNewRules = keys.rules !== null && keys.rules !== rules;
    if (!hasNewRules && keys.extractor === extractorKey(settings.rules)) return;

    const latest = store.snapshots.latest(page.id, page.version);
    const { packed: baseline, lastSeen } = latest;
    const next =
      hasNewRules && lastSeen
        ? await THREAD_POOL.run('nextBaseline', { baseline, lastSeen, rules: settings.rules }, deadline.signal)
        : undefined;
    const packed = next ?? baseline;
    const original = await this.#originalUnder(visit, latest, packed);
    const { extractor, content, fingerprint } = await this.extract(visit, packed);
    store.transaction(() => {
      const trimmed = trimTemplate(store, page.hostId, content, store.versions.templateHolder(page.id, page.version));
      store.versions.setView(page.id, { number: page.version, extractor, content: trimmed });
      // A file's fingerprint is the hash of its latest bytes, which may be newer than the baseline.
      if (page.state !== 'file') store.pages.update(page.id, { fingerprint });
      if (hasNewRules) store.snapshots.advance(page.id, { ...latest, packed, rules }, page.version, original);
      if (lastSeen && !next) store.snapshots.setLastSeen(page.id, lastSeen);
    });
  }

  /** It is under today's rules once `update` has run. */
  async of({ page }: Revisit): Promise<Baseline> {
    const version = this.store.versions.view(page.id, page.version) as Version;
    return { ...version, packedSnapshot: this.store.snapshots.latest(page.id, page.version).packed };
  }

  /** A load, without what the baseline's capture could not see. */
  comparable(visit: Revisit, load: ExtractedContent): Promise<Comparable> {
    const { page, deadline } = visit;
    const narrowed = async (): Promise<Comparable> => {
      const input = { older: this.store.snapshots.latest(page.id, page.version).packed, snapshot: load.packedSnapshot };
      return this.extract(visit, await THREAD_POOL.run('narrow', input, deadline.signal));
    };
    const comparable =
      this.#comparables.get(load) ??
      (seesMore(load, this.store.snapshots.keys(page.id, page.version)) ? narrowed() : Promise.resolve(load));
    this.#comparables.set(load, comparable);
    return comparable;
  }

  /** The content of an earlier version, if that is still kept. */
  async earlier({ page }: Revisit, number: number): Promise<Content | undefined> {
    return this.store.versions.view(page.id, number)?.content;
  }

  /** Does the work of storing a comparison's last load ahead of the visit's transaction, and off the main thread. */
  async settle(visit: Revisit, load: ExtractedContent, comparison: Comparison): Promise<Settled> {
    const { page, settings, deadline } = visit;
    const { diff, isExact, ignored } = comparison;
    const latest = this.store.snapshots.latest(page.id, page.version);
    // A flip that is held back may yet be reported, so nothing may take it for the page as it was last seen.
    const isHeldBack = ignored === 'flapping';
    const isLoadedOtherwise =
      (settings.rules.waitFor ?? null) !== latest.waitFor || (load.snapshot.steps ?? null) !== latest.steps;
    const isTakenIn = !diff && !isHeldBack && (seesMore(load, latest) || isLoadedOtherwise);
    const keepingOf = async (): Promise<Keeping> => {
      const { packedSnapshot: target } = load;
      if (diff || isExact || isTakenIn)
        return { as: 'baseline', original: await this.#originalUnder(visit, latest, target, diff !== undefined) };
      if (isHeldBack) return { as: 'nothing' };
      return {
        as: 'last seen',
        delta: await THREAD_POOL.run('deltaBetween', { base: latest.packed, target }, deadline.signal),
      };
    };
    const lostRules = await this.#lostRules(visit, comparison.baseline, load);
    return { ...comparison, keeping: await keepingOf(), isTakenIn, lostRules };
  }

  /** The latest version's own snapshot, to be stored with a new baseline. Undefined if what is stored still holds. */
  async #originalUnder(
    { page, deadline }: Revisit,
    { packed: baseline, original }: LatestSnapshots,
    next: Uint8Array,
    isReplaced = false,
  ): Promise<Revision | undefined> {
    if (!isReplaced && Buffer.compare(baseline, next) === 0) return undefined;
    const onto = isReplaced && staysWhole(page.version) ? undefined : next;
    return THREAD_POOL.run('rebase', { baseline, original, onto }, deadline.signal);
  }

  async #lostRules(
    { page, settings: { rules }, deadline }: Revisit,
    before: Comparable,
    load: Comparable,
  ): Promise<LostRule[]> {
    if (rules.content.length + rules.ignore.length + rules.ignoreText.length === 0) return [];
    const after = { content: load.content, packedSnapshot: load.packedSnapshot };
    const known = this.store.lostRules.of(page.id);
    return THREAD_POOL.run('checkRules', { rules, before, after, known }, deadline.signal);
  }

  /** Reads a snapshot under a visit's rules. */
  extract({ page, settings: { rules }, deadline }: Revisit, packed: Uint8Array): Promise<Extraction> {
    return THREAD_POOL.run('extractPage', { url: page.url, json: unpackJson(packed), rules }, deadline.signal);
  }
}

function seesMore(
  { snapshot: { capture = 1 } }: ExtractedContent,
  baseline: Pick<LatestSnapshots, 'capture'>,
): boolean {
  return capture > baseline.capture;
}
