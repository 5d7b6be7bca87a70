import type { Clock } from '../model/clock.js';
import type { Observation, PageId } from '../model/page.js';
import type { Settings } from '../model/settings.js';
import type { Among, HoldersId } from '../model/watch.js';
import { Budget, type Ledger } from '../revisit/budget.js';
import { Planner, type Standing } from '../revisit/planner.js';
import type { LiveWatch } from '../settings/live-watches.js';
import { rulesFor } from '../settings/page-settings.js';
import type { Notes } from '../store/notes.js';
import type { PageRow } from '../store/pages.js';
import type { Tables } from '../store/store.js';
import { type PolicyTables, policyIn, teach } from './policy-context.js';

/** When a neighbour's visit moves a page's next visit by less than this part of a period, the move is not stored. */
const LEAST_MOVE = 0.01;

export type VisitFacts = { observation?: Observation | undefined; isRevisit?: boolean; isBorn?: boolean };

export type SchedulerTables = PolicyTables & Tables<'hints' | 'notes' | 'stats'>;

/** The pages that one watch's budget pays for. */
export interface Account {
  readonly watch: LiveWatch;
  pages(): Among;
  pays(page: PageRow): boolean;
  /** Those that other watches hold too. */
  shared(): readonly HoldersId[];
}

export function budgetIn(
  store: Tables<'stats'>,
  notes: Notes,
  settings: Settings,
  now: number,
  pages: () => Among,
): Budget {
  const ledger = (notes.get('ledger') as Ledger | null) ?? { balance: 0, at: now };
  return new Budget(settings, ledger, () => store.stats.claims(pages()));
}

/** Keeps the next visits of one watch's pages in the store, as the planner sets them. */
export class Scheduler {
  readonly budget: Budget;
  readonly #planner: Planner;
  readonly #notes: Notes;
  #isTaught = false;

  constructor(
    private readonly store: SchedulerTables,
    private readonly account: Account,
    private readonly clock: Clock,
    /** False for a run whose visits the user asked for, beyond the budget. */
    private readonly chargesBudget: boolean,
  ) {
    const { id, settings } = account.watch;
    this.#notes = store.notes.of(id);
    this.budget = budgetIn(store, this.#notes, settings, clock.now(), account.pages);
    this.#planner = new Planner(
      policyIn(store, settings.policy, () => this.period),
      this.budget,
    );
  }

  get period(): number {
    return this.budget.period();
  }

  /** Call it before a pass of visits. A first crawl has nothing to teach the policy, and so saves that memory. */
  prepare({ isFirstCrawl }: { isFirstCrawl: boolean }): void {
    if (this.#isTaught || (isFirstCrawl && !this.store.visits.hasObservations(this.account.pages()))) return;
    teach(this.#planner.policy, this.store, this.account.pages());
    this.#isTaught = true;
  }

  /** Plans the next visit of a page whose visit was just stored. */
  visited(page: PageId, { observation, isRevisit, isBorn }: VisitFacts = {}): void {
    const now = this.clock.now();
    if (this.#isTaught) this.#planner.policy.joined?.(page, isBorn ? now : undefined);
    if (isRevisit && this.chargesBudget) this.budget.spend(now);
    const others = observation && this.#isTaught ? this.#planner.observed(page, observation) : [];
    this.#plan(this.store.pages.get(page));
    this.replan(others.filter((other) => other !== page));
    this.#notes.set('ledger', this.budget.ledger);
  }

  /** Plans pages again, except those that are due. None moves into the past, because a watch would no longer find it there. */
  replan(pages: readonly PageId[]): void {
    const now = this.clock.now();
    for (const id of new Set(pages)) {
      const page = this.store.pages.get(id);
      if ((page.nextVisitAt ?? 0) > now && this.account.pays(page)) this.#plan(page, now);
    }
  }

  /** Plans every page again if the policy, the budget, the URL patterns or the ranks have changed. Returns whether it did. */
  replanIfNeeded(): boolean {
    const { store, budget, account } = this;
    const { policy, include, exclude, every, budgetGap, rules } = account.watch.settings;
    this.#notes.whenChanged('budget', [every, budgetGap], () => {
      // What was saved or owed under another budget says nothing of this one.
      budget.ledger = {
        balance: store.stats.periodsWaited(this.clock.now(), this.period, account.pages()),
        at: this.clock.now(),
      };
      this.#notes.set('ledger', budget.ledger);
    });
    // With --budget, the period follows the number of pages; a drift of a few percent can wait.
    const period = budgetGap ? Math.round(20 * Math.log(this.period)) : this.period;
    const bounds = rules.flatMap(({ match, minInterval, maxInterval }) =>
      minInterval || maxInterval ? [[match, minInterval, maxInterval]] : [],
    );
    const key = [
      policy,
      budgetGap,
      period,
      include,
      exclude,
      bounds,
      store.notes.get('ranked links'),
      ...account.shared(),
    ];
    return this.#notes.whenChanged('schedule', key, () => {
      this.prepare({ isFirstCrawl: true });
      // Each interval depends on the sum of all weights, which settles in the first pass.
      for (let pass = 0; pass < 2; pass++) for (const page of store.pages.visited(account.pages())) this.#plan(page);
    });
  }

  #plan(page: PageRow, notBefore?: number): void {
    const before = page.weight === null || page.part === null ? undefined : { part: page.part, weight: page.weight };
    const standing = this.#standingOf(page);
    const plan = standing && this.#planner.plan(page.id, standing, before, this.clock.now());
    if (!plan) this.budget.reweigh(before, undefined);
    const nextVisitAt = plan ? Math.max(plan.nextVisitAt, notBefore ?? 0) : null;
    if (notBefore !== undefined && Math.abs((nextVisitAt ?? 0) - (page.nextVisitAt ?? 0)) < LEAST_MOVE * this.period) {
      this.budget.reweigh(plan, before);
      return;
    }
    this.store.pages.update(page.id, {
      part: plan?.part ?? null,
      weight: plan?.weight ?? null,
      changeRate: plan?.rate ?? null,
      planCause: plan?.cause ?? null,
      nextVisitAt,
    });
  }

  /** Undefined for a page that is not watched. */
  #standingOf(page: PageRow): Standing | undefined {
    const { id, url, state, visitedAt, checkedAt, changedAt, lastError, isSeed } = page;
    const isLeftOut = state === 'skipped' && (checkedAt === null || page.skipReason === 'trap');
    const { scope, settings } = this.account.watch;
    if (state === 'queued' || isLeftOut || scope.excludes(url)) return undefined;
    const { minInterval, maxInterval } = rulesFor(url, settings.rules);
    return {
      visitedAt: visitedAt ?? 0,
      checkedAt: checkedAt ?? visitedAt ?? 0,
      hasFailed: lastError !== null || state === 'failed',
      // Failures, broken links, redirects and duplicates seldom turn into pages, but some do.
      isMinor: changedAt === null && !isSeed,
      hintedAt: settings.policy === 'adaptive' ? (this.store.hints.get(id)?.heededAt ?? undefined) : undefined,
      minInterval,
      maxInterval,
    };
  }
}
