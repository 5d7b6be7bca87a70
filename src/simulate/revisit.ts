import { existsSync, statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { POLICY_NAMES, type PolicyName } from '../model/choices.js';
import { FreshetError } from '../model/errors.js';
import { LIMITS } from '../model/limits.js';
import { combineRules } from '../model/rules.js';
import { resolveSettings, type SettingsInput } from '../model/settings.js';
import { SettingsFile } from '../store/settings-file.js';
import { Store } from '../store/store.js';
import { lifetimeOf } from './freshness.js';
import { oracleScore } from './oracle.js';
import { type PolicyScore, rowOf, scorePolicy } from './policy-score.js';
import { type RevisitSetup, revisitRun } from './revisit-run.js';
import { storedTrace } from './stored-trace.js';
import { readTraceFile, type TracedPage } from './trace-file.js';

/** With fewer visits, a thread takes longer to start than a policy to run. */
const VISITS_FOR_THREADS = 20_000;

function lastEventOf({ created, deleted, changes }: TracedPage): number {
  return Math.max(changes.at(-1) ?? created, deleted < Infinity ? deleted : 0);
}

interface Recording {
  readonly trace: readonly TracedPage[];
  readonly end: number;
  /** A crawl's own settings. */
  readonly stored?: SettingsInput;
}

async function recordingIn(path: string, mustBeStorage: boolean): Promise<Recording> {
  if (!mustBeStorage && !(existsSync(path) && statSync(path).isDirectory())) {
    const trace = await readTraceFile(path);
    return { trace, end: trace.reduce((last, page) => Math.max(last, lastEventOf(page)), 0) };
  }
  const store = Store.openForReading(path);
  try {
    return { ...store.transaction(() => storedTrace(store)), stored: new SettingsFile(path).read() };
  } finally {
    store.close();
  }
}

/** Runs the crawler's policies on a trace file, or on the visits of the crawl in a storage folder. */
export class RevisitSimulation {
  private constructor(
    readonly trace: readonly TracedPage[],
    readonly setup: RevisitSetup,
    /** The visits that a policy may make. */
    readonly budget: number,
    /** The history is a crawl's own, so the times of its changes are estimates. */
    readonly isStored: boolean,
  ) {}

  /** Takes checked settings, and a crawl's own policy and budget where they name none. `until` defaults to the last event. */
  static async open(
    path: string,
    input: SettingsInput,
    until?: number,
    { mustBeStorage = false } = {},
  ): Promise<RevisitSimulation> {
    const { trace, end: lastEvent, stored } = await recordingIn(path, mustBeStorage);
    const { rules } = resolveSettings(input);
    const { policy } = resolveSettings(input.policy === undefined ? (stored ?? input) : input);
    const { every, budgetGap } = resolveSettings(
      (input.every ?? input.budget) === undefined ? (stored ?? input) : input,
    );
    const start = trace.reduce((first, { created }) => Math.min(first, created), Infinity);
    const end = until ?? lastEvent;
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
    return new RevisitSimulation(
      trace,
      { policy, every, budgetGap, minInterval, maxInterval, until: end },
      budget,
      stored !== undefined,
    );
  }

  *visits(): Generator<{ url: string; at: number }> {
    for (const { page, at } of revisitRun(this.trace, this.setup))
      yield { url: (this.trace[page] as TracedPage).url, at };
  }

  score(policy: PolicyName): PolicyScore {
    return scorePolicy({ trace: this.trace, setup: { ...this.setup, policy } });
  }

  /** A row for each policy, and then the oracle's. */
  async compare(): Promise<PolicyScore[]> {
    // A trace has no text to search, so `impact` would only repeat `history`.
    const distinct = POLICY_NAMES.filter((name) => name !== 'impact');
    const scores =
      this.budget < VISITS_FOR_THREADS ? distinct.map((policy) => this.score(policy)) : await this.#onThreads(distinct);
    const scoreFor = (name: PolicyName): PolicyScore | undefined => scores.find(({ policy }) => policy === name);
    const { trace, setup, budget } = this;
    return [
      ...POLICY_NAMES.map((policy) => ({ ...((scoreFor(policy) ?? scoreFor('history')) as PolicyScore), policy })),
      rowOf('oracle', oracleScore(trace, setup, budget), trace, setup.until),
    ];
  }

  async #onThreads(policies: readonly PolicyName[]): Promise<PolicyScore[]> {
    const { Piscina } = await import('piscina');
    const filename = new URL('./policy-score.js', import.meta.url).href;
    const pool = new Piscina({ filename, name: 'scorePolicy', minThreads: 0, maxThreads: availableParallelism() });
    const scores = policies.map((policy) => pool.run({ trace: this.trace, setup: { ...this.setup, policy } }));
    return Promise.all(scores).finally(() => pool.destroy());
  }
}
