import type { PolicyName } from '../model/choices.js';
import { evenVisitsFor, type Score, scoreOf } from './freshness.js';
import { type RevisitSetup, revisitRun } from './revisit-run.js';
import type { TracedPage } from './trace-file.js';

export interface PolicyScore extends Score {
  readonly policy: PolicyName;
  /** The part of evenly spaced visits that it saves at its own freshness; null if it is never stale. */
  readonly saved: number | null;
}

export function scorePolicy(trace: readonly TracedPage[], setup: RevisitSetup): PolicyScore {
  const score = scoreOf(trace, revisitRun(trace, setup), setup.until);
  const isMeasurable = score.freshness < 1 && score.visits > 0;
  return {
    policy: setup.policy,
    ...score,
    saved: isMeasurable ? 1 - score.visits / evenVisitsFor(trace, score.freshness, setup.until) : null,
  };
}
