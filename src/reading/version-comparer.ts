import { diffContents } from '../content/compare/diff.js';
import { calmed, weighReturn } from '../content/compare/flapping.js';
import { rejudgedKeys } from '../content/compare/rejudged.js';
import { type View, viewOf } from '../content/compare/view.js';
import { type Weighing, weigh } from '../content/compare/weigh.js';
import { extract, extractorKey } from '../content/extract.js';
import { withoutTemplate } from '../content/template.js';
import type { Content } from '../model/block.js';
import type { Diff, Ignored, Noise } from '../model/change.js';
import { FreshetError } from '../model/errors.js';
import { type Failure, failure } from '../model/failure.js';
import type { PageRules } from '../model/rules.js';
import type { PageRow } from '../store/pages.js';
import type { Store } from '../store/store.js';
import type { Version } from '../store/versions.js';
import { type ContentReading, EMPTY_PAGE } from './extracted.js';

/** A page's latest version as today's rules read it. */
export interface Baseline extends Version {
  /** It was stored under other rules. */
  readonly isReextracted: boolean;
}

export interface Judgement {
  readonly kind: 'judgement';
  readonly baseline: Baseline;
  /** Set if the page has changed. */
  readonly diff?: Diff;
  readonly ignored?: Ignored | undefined;
  /** The last load reads as the baseline does, with nothing set aside but churn and order. */
  readonly isExact?: boolean;
  readonly noise: Noise;
}

/** Another load is needed. */
export interface Doubt {
  readonly kind: 'doubt';
  readonly mayBeClock: boolean;
}

/** Compares loads with a page's latest version, both under the same rules and the same knowledge of the site. */
export class Judge {
  constructor(private readonly store: Store) {}

  /** Takes a page that has a version. */
  baselineOf(page: PageRow, rules: PageRules): Baseline {
    const version = this.store.versions.get(page.id, page.version) as Version;
    const extractor = extractorKey(rules);
    if (version.extractor === extractor) return { ...version, isReextracted: false };
    const content = this.trim(page, extract(this.store.snapshots.get(page.id), rules), version.content);
    return { ...version, extractor, content, isReextracted: true };
  }

  /** Leaves out the site's template, as far as it is known. */
  trim({ hostId }: PageRow, content: Content, earlier?: Content): Content {
    const isRepeated = (hash: string): boolean => this.store.templates.isRepeated(hostId, hash);
    return withoutTemplate(content, isRepeated, earlier && withoutTemplate(earlier, isRepeated).margins);
  }

  /** Takes one or more loads of one visit. */
  judge(page: PageRow, loads: readonly ContentReading[]): Judgement | Doubt | Failure {
    try {
      return this.#judge(page, loads);
    } catch (error) {
      if (error instanceof FreshetError) return failure(error.message, 'never');
      throw error;
    }
  }

  #judge(page: PageRow, loads: readonly ContentReading[]): Judgement | Doubt | Failure {
    const { rules, snapshot, content } = loads.at(-1) as ContentReading;
    const baseline = this.baselineOf(page, rules);
    const noise = this.store.snapshots.noise(page.id);
    let leftOut: ReadonlySet<string> = new Set();
    const view = (some: Content): View => viewOf(this.trim(page, some, baseline.content), rules.ignoreText, leftOut);
    const weighLoads = (): Weighing =>
      weigh(
        {
          ...rules,
          stored: view(baseline.content),
          earlier: () => this.#earlier(page, view),
          unsteady: noise.unsteady,
        },
        // A rule may have come between two loads.
        loads.filter((load) => extractorKey(load.rules) === baseline.extractor).map((load) => view(load.content)),
      );

    let weighing = weighLoads();
    if (weighing.verdict !== 'same') {
      const stored = { view: view(baseline.content), snapshot: this.store.snapshots.get(page.id) };
      leftOut = rejudgedKeys(stored, { view: view(content), snapshot }, rules.ignoreText);
      if (leftOut.size > 0) {
        // All that is left of the page stood around its content before.
        if (view(content).entries.length === 0 && view(baseline.content).entries.length > 0) return EMPTY_PAGE;
        weighing = weighLoads();
      }
    }
    if (weighing.verdict === 'unsure') return { kind: 'doubt', mayBeClock: weighing.mayBeClock };
    const judged = { kind: 'judgement', baseline } as const;
    if (weighing.verdict === 'same') {
      const { ignored, unsteady } = weighing;
      const isExact = leftOut.size === 0 && ignored !== 'noise' && ignored !== 'small';
      return { ...judged, ignored, isExact, noise: { unsteady, streak: calmed(noise.streak) } };
    }
    const { diff, isReturn, unsteady } = weighing;
    if (!isReturn) return { ...judged, diff, noise: { unsteady } };
    const hasJustSwung = (): boolean => this.#hasJustSwung(page, baseline);
    const { isFlap, streak } = weighReturn(diff, { streak: noise.streak, hasJustSwung });
    return isFlap
      ? { ...judged, ignored: 'flapping', noise: { ...noise, streak } }
      : { ...judged, diff, noise: { unsteady, streak } };
  }

  #earlier(page: PageRow, view: (content: Content) => View): View | undefined {
    const content = this.store.versions.get(page.id, page.version - 1)?.content;
    return content && view(content);
  }

  #hasJustSwung(page: PageRow, baseline: Baseline): boolean {
    const lastTwo = this.store.visits.observationsOf(page.id).slice(-2);
    const start = this.store.versions.get(page.id, page.version - 2)?.content;
    return (
      start !== undefined &&
      lastTwo.every(({ changed }) => changed) &&
      diffContents(this.trim(page, start), this.trim(page, baseline.content)).size === 0
    );
  }
}
