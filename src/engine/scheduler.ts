import type { Observation, PageId } from '../model/page.js';
import type { Settings } from '../model/settings.js';
import { Budget, MINOR_WEIGHT } from '../revisit/budget.js';
import { POLICIES } from '../revisit/policies.js';
import type { Estimate, Policy } from '../revisit/policy.js';
import type { Scope } from '../site/scope.js';
import type { PageRow } from '../store/pages.js';
import type { Store } from '../store/store.js';

/** After a failed revisit, the next try comes after this part of the page's interval. */
const RETRY_PART = 1 / 4;

/** Keeps each page's next visit in the store, by the policy and within the budget. */
export class Scheduler {
  readonly #budget: Budget;
  readonly #policy: Policy;

  constructor(
    private readonly store: Store,
    private readonly scope: Scope,
    private readonly settings: Settings,
  ) {
    const { pages, total } = store.tallies.weights(MINOR_WEIGHT);
    this.#budget = new Budget(settings, pages, total);
    this.#policy = POLICIES[settings.policy]({
      period: () => this.period,
      historyOf: (page) => store.visits.observationsOf(page),
    });
  }

  get period(): number {
    return this.#budget.period();
  }

  /** Plans the next visit of a page whose visit was just stored. */
  visited(page: PageId, observation: Observation | undefined): void {
    const others = observation ? this.#policy.observed(page, observation) : [];
    for (const id of [page, ...others]) this.#plan(this.store.pages.get(id));
  }

  /** Plans every page again if the policy, the budget or the URL patterns have changed. */
  replanIfNeeded(): void {
    const { policy, include, exclude } = this.settings;
    // Under an outright budget the period follows the number of pages; a drift of a few percent can wait.
    const period = this.settings.budgetGap ? Math.round(20 * Math.log(this.period)) : this.period;
    this.store.whenChanged('schedule', [policy, this.settings.budgetGap, period, include, exclude], () => {
      // Each interval depends on the sum of all weights, so those come first.
      for (const page of this.store.pages.visited()) this.#plan(page);
      for (const page of this.store.pages.watched()) {
        this.store.pages.update(page.id, { nextVisitAt: this.#nextVisit(page, page.weight ?? 1) });
      }
    });
  }

  #plan(page: PageRow): void {
    const estimate = this.#estimate(page);
    this.#budget.reweigh(page.weight, estimate?.weight ?? null);
    this.store.pages.update(page.id, {
      weight: estimate?.weight ?? null,
      changeRate: estimate?.rate ?? null,
      nextVisitAt: estimate ? this.#nextVisit(page, estimate.weight) : null,
    });
  }

  #nextVisit({ visitedAt, lastError, state }: PageRow, weight: number): number {
    return (
      (visitedAt ?? 0) +
      Math.ceil(this.#budget.intervalFor(weight) * (lastError || state === 'failed' ? RETRY_PART : 1))
    );
  }

  /** Undefined for a page that is not watched. */
  #estimate(page: PageRow): Estimate | undefined {
    if (
      page.state === 'queued' ||
      (page.checkedAt === null && page.state === 'skipped') ||
      this.scope.excludes(page.url)
    )
      return undefined;
    const estimate = this.#policy.estimate(page.id, Date.now());
    // Failures, broken links, redirects and duplicates seldom turn into pages, but some do.
    return page.changedAt === null && !page.isSeed ? { ...estimate, weight: MINOR_WEIGHT } : estimate;
  }
}
