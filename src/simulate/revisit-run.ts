import type { PolicyName } from '../model/choices.js';
import { LIMITS } from '../model/limits.js';
import type { Observation, PageId } from '../model/page.js';
import type { Intervals } from '../model/rules.js';
import type { Settings } from '../model/settings.js';
import { Column } from '../order/column.js';
import { Heap } from '../order/heap.js';
import { Budget } from '../revisit/budget.js';
import { type Plan, Planner } from '../revisit/planner.js';
import { POLICIES } from '../revisit/policies.js';
import type { PolicyContext } from '../revisit/policy.js';
import type { TracedPage } from './trace-file.js';

export interface RevisitSetup extends Pick<Settings, 'every' | 'budgetGap'>, Intervals {
  readonly policy: PolicyName;
  readonly until: number;
}

export interface SimulatedVisit {
  /** Its index in the trace. */
  readonly page: PageId;
  readonly at: number;
}

export interface Hooks extends Partial<PolicyContext> {
  /** Called at each page's first fetch. */
  onBorn?(page: PageId, plan: Plan): void;
}

/** A trace records only a page's size. */
const NO_TRAITS = { images: 0, depth: 0, linksIn: 0, linksOut: 0, text: '', drift: [] };

/** What the simulated crawler knows of a page. */
interface Copy {
  readonly history: Observation[];
  checkedAt: number;
  /** How many of its changes have been seen. */
  seen: number;
  plan: Plan | undefined;
}

/** Runs the crawler's planner on a trace. A visit tells the planner only whether the page has changed or gone. */
export function* revisitRun(
  trace: readonly TracedPage[],
  setup: RevisitSetup,
  hooks: Hooks = {},
): Generator<SimulatedVisit> {
  const pageAt = (page: PageId): TracedPage => trace[page] as TracedPage;
  const copies = trace.map(({ created }): Copy => ({ history: [], checkedAt: created, seen: 0, plan: undefined }));
  const copyOf = (page: PageId): Copy => copies[page] as Copy;
  const births = trace.map((_, page) => page).sort((a, b) => pageAt(b).created - pageAt(a).created || b - a);
  const start = pageAt(births.at(-1) as PageId).created;
  const budget = new Budget(setup, { balance: 0, at: start });
  const planner = new Planner(
    POLICIES[setup.policy]({
      period: () => budget.period(),
      urlOf: (page) => pageAt(page).url,
      historyOf: (page) => copyOf(page).history,
      importanceOf: () => 1,
      sizeOf: (page) => pageAt(page).bytes,
      traitsOf: (page) => ({ ...NO_TRAITS, characters: pageAt(page).bytes }),
      impactsOf: () => [],
      ...hooks,
    }),
    budget,
  );
  const dueAt = new Float64Array(trace.length);
  const queue = new Heap((a, b) => ((dueAt[a] as number) - (dueAt[b] as number) || a - b) < 0, new Column(Int32Array));
  const { minInterval, maxInterval } = setup;
  const plan = (page: PageId, now: number, notBefore = 0): Plan => {
    const copy = copyOf(page);
    const { checkedAt } = copy;
    const standing = { visitedAt: checkedAt, checkedAt, hasFailed: false, isMinor: false, minInterval, maxInterval };
    copy.plan = planner.plan(page, standing, copy.plan, now);
    dueAt[page] = Math.max(copy.plan.nextVisitAt, notBefore);
    queue.put(page);
    return copy.plan;
  };
  const allowance = new Allowance(trace, setup, start);

  for (let now = start; ; ) {
    const page = queue.top;
    const visitAt =
      page === undefined ? Infinity : Math.max(budget.allowsAt(now), dueAt[page] as number, allowance.nextAt());
    const born = births.at(-1);
    if (born !== undefined && pageAt(born).created <= Math.min(visitAt, setup.until)) {
      births.pop();
      now = Math.max(now, pageAt(born).created);
      planner.policy.joined?.(born, now > start && !pageAt(born).isOld ? now : undefined);
      const first = plan(born, now);
      hooks.onBorn?.(born, first);
      // Under an outright budget, the period depends on how many pages there are.
      if (now === start && pageAt(births.at(-1) ?? born).created > start)
        for (const other of [...queue.items]) plan(other, now);
      continue;
    }
    if (page === undefined || visitAt >= setup.until) return;
    now = visitAt;
    allowance.spend();
    budget.spend(now);
    yield { page, at: now };

    const copy = copyOf(page);
    const { changes, deleted } = pageAt(page);
    const seenBefore = copy.seen;
    while ((changes[copy.seen] ?? Infinity) <= now) copy.seen++;
    const observation = { at: now, interval: now - copy.checkedAt, changed: copy.seen > seenBefore || deleted <= now };
    if (copy.history.push(observation) > LIMITS.visitsKeptPerPage) copy.history.shift();
    copy.checkedAt = now;
    const others = planner.observed(page, observation);
    if (deleted > now) plan(page, now);
    else {
      budget.reweigh(copy.plan, undefined);
      copy.plan = undefined;
      queue.remove(page);
    }
    // As in a crawl, a page that is due stays due, and none moves into the past.
    for (const other of others)
      if (other !== page && copyOf(other).plan && (dueAt[other] as number) > now) plan(other, now, now);
  }
}

/**
 * Holds every policy to the budget that the pages' true lifetimes give. The planner alone would overspend, since it
 * learns of a deletion late.
 */
class Allowance {
  /** When the number of pages steps up or down, latest first. */
  readonly #steps: (readonly [at: number, step: number])[];
  #pages = 0;
  #at: number;
  #next: number | undefined;

  constructor(
    trace: readonly TracedPage[],
    private readonly setup: RevisitSetup,
    start: number,
  ) {
    this.#steps = trace
      .flatMap(({ created, deleted }) => [[created, 1] as const, [deleted, -1] as const])
      .filter(([at]) => at < Infinity)
      .sort((a, b) => b[0] - a[0] || a[1] - b[1]);
    this.#at = start;
  }

  /** The time at which the budget allows the next visit. */
  nextAt(): number {
    this.#next ??= this.#advance();
    // Subtracting half a millisecond keeps a rounding error from delaying the visit.
    return Math.ceil(this.#next - 0.5);
  }

  spend(): void {
    this.#next = undefined;
  }

  #advance(): number {
    const { every, budgetGap } = this.setup;
    if (budgetGap !== undefined) this.#at += budgetGap;
    for (let owed = budgetGap === undefined ? every : 0; owed > 0; ) {
      const [stepAt, step] = this.#steps.at(-1) ?? [Infinity, 0];
      const paidAt = this.#at + owed / this.#pages;
      if (paidAt <= stepAt) {
        this.#at = paidAt;
        break;
      }
      owed -= (stepAt - this.#at) * this.#pages;
      this.#at = stepAt;
      this.#pages += step;
      this.#steps.pop();
    }
    return this.#at;
  }
}
