import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { POLICY_NAMES, type PolicyName } from '../model/choices.js';
import { FreshetError } from '../model/errors.js';
import { LIMITS } from '../model/limits.js';
import { combineRules } from '../model/rules.js';
import { resolveSettings, type SettingsInput } from '../model/settings.js';
import { lifetimeOf } from './freshness.js';
import { type PolicyScore, scorePolicy } from './policy-score.js';
import { type RevisitSetup, revisitRun } from './revisit-run.js';
import { readTraceFile, type TracedPage } from './trace-file.js';

/** With fewer visits, a thread takes longer to start than a policy to run. */
const VISITS_FOR_THREADS = 20_000;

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
    const { policy, every, budgetGap, rules } = resolveSettings(input);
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
    return scorePolicy(this.trace, { ...this.setup, policy });
  }

  /** A trace has no text to search, so `impact` would repeat `history`. */
  async compare(): Promise<PolicyScore[]> {
    const scores = new Map<PolicyName, PolicyScore>();
    const remaining = POLICY_NAMES.filter((name) => name !== 'impact').values();
    const scoreEach = async (): Promise<void> => {
      for (const policy of remaining)
        scores.set(policy, this.budget < VISITS_FOR_THREADS ? this.score(policy) : await this.#scoreOnThread(policy));
    };
    await Promise.all(Array.from({ length: availableParallelism() }, scoreEach));
    return POLICY_NAMES.map((policy) => ({
      ...((scores.get(policy) ?? scores.get('history')) as PolicyScore),
      policy,
    }));
  }

  async #scoreOnThread(policy: PolicyName): Promise<PolicyScore> {
    const workerData = { trace: this.trace, setup: { ...this.setup, policy } };
    const [score] = await once(new Worker(new URL('./score-thread.js', import.meta.url), { workerData }), 'message');
    return score;
  }
}
