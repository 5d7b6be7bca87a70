import { calmed, weighReturn } from '../content/compare/flapping.js';
import type { Content } from '../model/block.js';
import type { Diff } from '../model/change.js';
import type { Failure } from '../model/failure.js';
import type { Tables } from '../store/store.js';
import {
  type Baseline,
  type Comparison,
  type Extracted,
  type ExtractedContent,
  isContentAt,
} from '../visit/results.js';
import type { Baselines, Revisit } from './baselines.js';
import { EMPTY_PAGE } from './classify.js';
import { trimTemplate } from './site-template.js';
import { THREAD_POOL } from './thread-pool.js';

/** The loads so far do not settle it. A clock on the page shows itself only if a second passes before the next. */
export interface Unsure {
  readonly kind: 'unsure';
  readonly mayBeClock: boolean;
}

/** Compares loads with a page's latest version. Both sides are read under the same rules and the same site template. */
export class VersionComparer {
  constructor(
    private readonly store: Tables<'snapshots' | 'templates' | 'visits'>,
    private readonly baselines: Baselines,
  ) {}

  /** Takes one or more loads of one visit. */
  async compare(visit: Revisit, loads: readonly ExtractedContent[]): Promise<Comparison | Unsure | Failure> {
    const { page, settings, deadline } = visit;
    const baseline = await this.baselines.of(visit);
    const trim = (content: Content): Content => trimTemplate(this.store, page.hostId, content, baseline.content);
    const noise = this.store.snapshots.noise(page.id);
    const earlier = loads.length > 1 ? await this.baselines.earlier(visit, page.version - 1) : undefined;
    const seen = await Promise.all(loads.map((load) => this.baselines.comparable(visit, load)));
    const input = {
      rules: settings.rules,
      stored: trim(baseline.content),
      loads: seen.map(({ content }) => trim(content)),
      earlier: earlier && trim(earlier),
      unsteady: noise.unsteady,
      snapshots: [baseline.packedSnapshot, (seen.at(-1) as ExtractedContent).packedSnapshot] as const,
    };
    const weighing = await THREAD_POOL.run('weighLoads', input, deadline.signal);
    if (weighing.verdict === 'emptied') return EMPTY_PAGE;
    if (weighing.verdict === 'unsure') return { kind: 'unsure', mayBeClock: weighing.mayBeClock };
    const compared = { kind: 'comparison', baseline } as const;
    if (weighing.verdict === 'same') {
      const { ignored, unsteady, hasSetAside } = weighing;
      const isExact = !hasSetAside && ignored !== 'noise' && ignored !== 'small';
      return { ...compared, ignored, isExact, noise: { unsteady, streak: calmed(noise.streak) } };
    }
    const { diff, isReturn, unsteady } = weighing;
    if (!isReturn) return { ...compared, diff, noise: { unsteady } };
    const hasJustSwung = await this.#hasJustFlippedBack(visit, baseline);
    const { isFlap, streak } = weighReturn(diff, { streak: noise.streak, hasJustSwung: () => hasJustSwung });
    return isFlap
      ? { ...compared, ignored: 'flapping', noise: { ...noise, streak } }
      : { ...compared, diff, noise: { unsteady, streak } };
  }

  /** Whether one load shows exactly the stored version. */
  async equalsStored(visit: Revisit, load: Extracted | Failure): Promise<boolean> {
    if (!isContentAt(visit.page.url, load)) return false;
    const comparison = await this.compare(visit, [load]);
    return comparison.kind === 'comparison' && comparison.isExact === true;
  }

  /** For a page that has content again. One load is enough, since its return is reported in any case. */
  async compareRestored(visit: Revisit, load: ExtractedContent): Promise<Comparison> {
    const { content } = await this.baselines.comparable(visit, load);
    const baseline = await this.baselines.of(visit);
    const after = trimTemplate(this.store, visit.page.hostId, content, baseline.content);
    const diff = await this.#diff(visit, baseline.content, after);
    return { kind: 'comparison', baseline, noise: { unsteady: [] }, ...(diff.size > 0 && { diff }) };
  }

  /** Whether the last two visits each changed the page, the second back to where it was. */
  async #hasJustFlippedBack(visit: Revisit, baseline: Baseline): Promise<boolean> {
    const { page } = visit;
    const lastTwo = this.store.visits.observationsOf(page.id).slice(-2);
    const start = await this.baselines.earlier(visit, page.version - 2);
    if (!start || !lastTwo.every(({ changed }) => changed)) return false;
    return (await this.#diff(visit, start, baseline.content)).size === 0;
  }

  #diff({ page, deadline }: Revisit, one: Content, other: Content): Promise<Diff> {
    const [before, after] = [trimTemplate(this.store, page.hostId, one), trimTemplate(this.store, page.hostId, other)];
    return THREAD_POOL.run('diff', { before, after }, deadline.signal);
  }
}
