import { POLICY_NAMES, type PolicyName } from '../../model/choices.js';
import { FreshetError } from '../../model/errors.js';
import { LIMITS } from '../../model/limits.js';
import { combineRules } from '../../model/rules.js';
import { resolveSettings, type SettingsInput } from '../../model/settings.js';
import { evenVisitsFor, lifetimeOf, type Score, scoreOf } from './freshness.js';
import { type RevisitSetup, revisitRun } from './revisit-run.js';
import { readTraceFile, type TracedPage } from './trace-file.js';

export interface PolicyScore extends Score {
  readonly policy: PolicyName;
  /** The part of evenly spaced visits that it saves at its own freshness; null if it is never stale. */
  readonly saved: number | null;
}

/** Runs the crawler's policies on a recorded history. */
export class RevisitSimulation {
  private constructor(
    readonly trace: readonly TracedPage[],
    readonly setup: RevisitSetup,
    /** The visits that a policy may make. */
    readonly budget: number,
  ) {}

  /** Takes checked settings. Without `until`, the trace ends with its last event. */
  static async open(path: string, input: SettingsInput, until?: number): Promise<RevisitSimulation> {
    const trace = await readTraceFile(path);
    const { policy, every, budgetGap, rules } = resolveSettings(input, 1);
    const start = trace.reduce((first, { created }) => Math.min(first, created), Infinity);
    const end =
      until ??
      trace.reduce(
        (last, { created, deleted, changes }) =>
          Math.max(last, changes.at(-1) ?? created, deleted < Infinity ? deleted : 0),
        0,
      );
    if (until !== undefined && until < start)
      throw new FreshetError('usage', `--until is before the trace begins, at ${new Date(start).toISOString()}.`);
    const budget = Math.floor(budgetGap === undefined ? lifetimeOf(trace, end) / every : (end - start) / budgetGap);
    if (budget > LIMITS.simulatedVisits) {
      const [visits, limit] = [budget, LIMITS.simulatedVisits].map((count) => count.toLocaleString('en'));
      throw new FreshetError(
        'usage',
        `This budget comes to ${visits} visits, past the limit of ${limit}; give a longer --every.`,
      );
    }
    const { minInterval, maxInterval } = combineRules(rules);
    return new RevisitSimulation(trace, { policy, every, budgetGap, minInterval, maxInterval, until: end }, budget);
  }

  *visits(): Generator<{ url: string; at: number }> {
    for (const { page, at } of revisitRun(this.trace, this.setup))
      yield { url: (this.trace[page] as TracedPage).url, at };
  }

  score(policy: PolicyName): PolicyScore {
    const { trace, setup } = this;
    const score = scoreOf(trace, revisitRun(trace, { ...setup, policy }), setup.until);
    const isMeasurable = score.freshness < 1 && score.visits > 0;
    return {
      policy,
      ...score,
      saved: isMeasurable ? 1 - score.visits / evenVisitsFor(trace, score.freshness, setup.until) : null,
    };
  }

  /** A trace has no text to search, so `impact` would repeat `history`. */
  compare(): PolicyScore[] {
    const scores = POLICY_NAMES.filter((name) => name !== 'impact').map((name) => this.score(name));
    return scores.flatMap((score) =>
      score.policy === 'history' ? [score, { ...score, policy: 'impact' as const }] : score,
    );
  }
}
