import { conclude } from '../content/compare/conclude.js';
import type { Content } from '../model/block.js';
import type { Diff, Noise } from '../model/change.js';
import type { Clock } from '../model/clock.js';
import type { Failure } from '../model/failure.js';
import type { Tables } from '../store/store.js';
import { type Comparison, type Extracted, type ExtractedContent, isContentAt } from '../visit/results.js';
import type { Visit } from '../visit/visit.js';
import type { Baselines, Revisit } from './baselines.js';
import { EMPTY_PAGE } from './classify.js';
import type { SiteEdits } from './site-edits.js';
import { trimTemplate } from './site-template.js';
import { THREAD_POOL } from './thread-pool.js';

/** The loads so far do not settle it. A clock on the page shows itself only if a second passes before the next. */
export interface Unsure {
  readonly kind: 'unsure';
  readonly mayBeClock: boolean;
  /** Names the difference that the last load shows. */
  readonly edit: string;
}

/** Compares loads with a page's latest version. Both sides are read under the same rules and the same site template. */
export class VersionComparer {
  /** A fetcher may compare a load before it vouches for it. The compare stage then gets the same answer without the work. */
  readonly #alone = new WeakMap<ExtractedContent, Promise<Comparison | Unsure | Failure>>();

  constructor(
    private readonly store: Tables<'snapshots' | 'templates' | 'visits'>,
    private readonly baselines: Baselines,
    private readonly edits: SiteEdits,
    private readonly clock: Clock,
  ) {}

  /** Takes one or more loads of one visit. */
  async compare(visit: Visit, loads: readonly ExtractedContent[]): Promise<Comparison | Unsure | Failure> {
    const [first] = loads;
    if (first && loads.length === 1) return this.#alone.get(first) ?? this.#compareAlone(visit, first);
    const comparison = await this.#weigh(visit, loads);
    if (comparison.kind === 'comparison') this.edits.testify(visit, comparison.edit);
    return comparison;
  }

  #compareAlone(visit: Visit, load: ExtractedContent): Promise<Comparison | Unsure | Failure> {
    const compare = async (): Promise<Comparison | Unsure | Failure> => {
      const expected = this.edits.latestVouched(visit);
      const comparison = await this.#weigh(visit, [load], expected);
      const edit = comparison.kind === 'failure' ? undefined : comparison.edit;
      if (edit === undefined) {
        this.edits.testify(visit, undefined);
        return comparison;
      }
      const isVouched = await this.edits.vouchFor(visit, edit);
      return isVouched === (edit === expected) ? comparison : this.#weigh(visit, [load], isVouched ? edit : undefined);
    };
    const comparison = compare();
    this.#alone.set(load, comparison);
    return comparison;
  }

  async #weigh(
    visit: Revisit,
    loads: readonly ExtractedContent[],
    vouched?: string,
  ): Promise<Comparison | Unsure | Failure> {
    const { page, settings, deadline } = visit;
    const baseline = await this.baselines.of(visit);
    const trim = (content: Content): Content => trimTemplate(this.store, page.hostId, content, baseline.content);
    const noise = this.store.snapshots.noise(page.id);
    const earlier = loads.length > 1 || vouched ? await this.baselines.earlier(visit, page.version - 1) : undefined;
    const seen = await Promise.all(loads.map((load) => this.baselines.comparable(visit, load)));
    const input = {
      rules: settings.rules,
      stored: trim(baseline.content),
      loads: seen.map(({ content }) => trim(content)),
      earlier: earlier && trim(earlier),
      noise,
      vouched,
      snapshots: [baseline.packedSnapshot, (seen.at(-1) as ExtractedContent).packedSnapshot] as const,
    };
    const weighing = await THREAD_POOL.run('weighLoads', input, deadline.signal);
    if (weighing.verdict === 'emptied') return EMPTY_PAGE;
    if (weighing.verdict === 'unsure') return { kind: 'unsure', mayBeClock: weighing.mayBeClock, edit: weighing.edit };
    return {
      kind: 'comparison',
      baseline,
      edit: weighing.verdict === 'changed' ? weighing.edit : undefined,
      ...conclude(weighing, this.#withReturnsInARow(visit, noise), this.clock.now()),
    };
  }

  /** Whether one load shows exactly the stored version. */
  async equalsStored(visit: Revisit, load: Extracted | Failure): Promise<boolean> {
    if (!isContentAt(visit.page.url, load)) return false;
    const comparison = await this.#weigh(visit, [load]);
    return comparison.kind === 'comparison' && comparison.isExact === true;
  }

  /** What a shortcut's load settles with no render: that the page is the same, or has an edit that other pages vouch for. */
  async settledBy(visit: Visit, load: ExtractedContent): Promise<'same' | 'vouched' | undefined> {
    const comparison = await this.compare(visit, [load]);
    if (comparison.kind !== 'comparison') return undefined;
    return comparison.isExact ? 'same' : comparison.edit ? 'vouched' : undefined;
  }

  /** For a page that has content again. One load is enough, since its return is reported in any case. */
  async compareRestored(visit: Revisit, load: ExtractedContent): Promise<Comparison> {
    const { content } = await this.baselines.comparable(visit, load);
    const baseline = await this.baselines.of(visit);
    const after = trimTemplate(this.store, visit.page.hostId, content, baseline.content);
    const diff = await this.#diff(visit, baseline.content, after);
    const { lastIgnored } = this.store.snapshots.noise(visit.page.id);
    return { kind: 'comparison', baseline, noise: { unsteady: [], lastIgnored }, ...(diff.size > 0 && { diff }) };
  }

  /** A revalidation never reaches the comparer, so the stored visits must show whether an unchanged one has ended the run of returns. */
  #withReturnsInARow({ page }: Revisit, noise: Noise): Noise {
    const goesOn = noise.returns !== undefined && this.store.visits.observationsOf(page.id).at(-1)?.changed;
    return goesOn ? noise : { ...noise, returns: undefined };
  }

  #diff({ page, deadline }: Revisit, one: Content, other: Content): Promise<Diff> {
    const [before, after] = [trimTemplate(this.store, page.hostId, one), trimTemplate(this.store, page.hostId, other)];
    return THREAD_POOL.run('diff', { before, after }, deadline.signal);
  }
}
