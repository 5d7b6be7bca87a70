import type { PolicyName } from '../model/choices.js';
import { evenVisitsFor, type Score, scoreOf } from './freshness.js';
import { type RevisitSetup, revisitRun } from './revisit-run.js';
import type { TracedPage } from './trace-file.js';

export interface PolicyScore extends Score {
  readonly policy: PolicyName | 'oracle';
  /** The share of visits saved against evenly spaced ones of equal freshness; null if no copy is ever stale. */
  readonly saved: number | null;
}

export function scorePolicy({ trace, setup }: { trace: readonly TracedPage[]; setup: RevisitSetup }): PolicyScore {
  return rowOf(setup.policy, scoreOf(trace, revisitRun(trace, setup), setup.until), trace, setup.until);
}

export function rowOf(
  policy: PolicyScore['policy'],
  score: Score,
  trace: readonly TracedPage[],
  until: number,
): PolicyScore {
  const isMeasurable = score.freshness < 1 && score.visits > 0;
  return {
    policy,
    ...score,
    saved: isMeasurable ? 1 - score.visits / evenVisitsFor(trace, score.freshness, until) : null,
  };
}
