import { availableParallelism } from 'node:os';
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

function lastEventOf({ created, deleted, changes }: TracedPage): number {
  return Math.max(changes.at(-1) ?? created, deleted < Infinity ? deleted : 0);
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
    const { policy, every, budgetGap, rules } = resolveSettings(input);
    const start = trace.reduce((first, { created }) => Math.min(first, created), Infinity);
    const end = until ?? trace.reduce((last, page) => Math.max(last, lastEventOf(page)), 0);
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
    return scorePolicy({ trace: this.trace, setup: { ...this.setup, policy } });
  }

  async compare(): Promise<PolicyScore[]> {
    // A trace has no text to search, so `impact` would only repeat `history`.
    const distinct = POLICY_NAMES.filter((name) => name !== 'impact');
    const scores =
      this.budget < VISITS_FOR_THREADS ? distinct.map((policy) => this.score(policy)) : await this.#onThreads(distinct);
    const rowOf = (name: PolicyName): PolicyScore | undefined => scores.find(({ policy }) => policy === name);
    return POLICY_NAMES.map((policy) => ({ ...((rowOf(policy) ?? rowOf('history')) as PolicyScore), policy }));
  }

  async #onThreads(policies: readonly PolicyName[]): Promise<PolicyScore[]> {
    const { Piscina } = await import('piscina');
    const filename = new URL('./policy-score.js', import.meta.url).href;
    const pool = new Piscina({ filename, name: 'scorePolicy', minThreads: 0, maxThreads: availableParallelism() });
    const scores = policies.map((policy) => pool.run({ trace: this.trace, setup: { ...this.setup, policy } }));
    return Promise.all(scores).finally(() => pool.destroy());
  }
}
