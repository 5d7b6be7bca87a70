import { clamp } from '../model/clamp.js';
import type { Observation, PageId } from '../model/page.js';
import type { Intervals } from '../model/rules.js';
import { claimOf, plannedRate } from './allocation.js';
import { type Budget, type Claim, MINOR_PART, RESERVE, SURPLUS } from './budget.js';
import type { Policy } from './policy.js';

/** What planning needs to know of a watched page. */
export interface Standing extends Intervals {
  readonly visitedAt: number;
  /** The latest visit that did not fail. */
  readonly checkedAt: number;
  readonly hasFailed: boolean;
  /** It has never had content. */
  readonly isMinor: boolean;
  /** When a trusted hint said that it had changed. */
  readonly hintedAt?: number | undefined;
}

export interface Plan extends Claim {
  readonly rate: number;
  readonly nextVisitAt: number;
  /** What set that time, if the page's weight alone did not. */
  readonly cause?: 'failure' | 'hint' | 'burst' | 'lull' | 'least' | 'greatest' | 'ceiling' | undefined;
}

/** After a failed revisit, the next try comes after this part of the page's interval. */
const RETRY_PART = 1 / 4;
/** In periods. No page is left for longer, and none is visited sooner, unless a rule says so. */
const LONGEST = 6;
const SHORTEST = 1 / 16;
/** Visits speed up by this much for each visit per page saved beyond the surplus, and slow down for each one owed. */
const GAIN = 0.3;

/** Where rules alone take more than the budget, or cannot use it, the weights would otherwise run away. */
const [LEAST_WEIGHT, MOST_WEIGHT] = [1e-6, 1e4];

/** Sets each page's next visit, by the policy and within the budget. */
export class Planner {
  constructor(
    readonly policy: Policy,
    readonly budget: Budget,
  ) {}

  /** Learns what a revisit saw. Returns the other pages to plan again. */
  observed(page: PageId, observation: Observation): readonly PageId[] {
    return this.policy.observed?.(page, observation) ?? [];
  }

  /** `before` is the claim of the page's last plan, which this one replaces. */
  plan(page: PageId, standing: Standing, before: Claim | undefined, now: number): Plan {
    const { budget } = this;
    const { visitedAt, checkedAt, hasFailed, isMinor, hintedAt, minInterval, maxInterval } = standing;
    const { rate, siteRate = 0, worth = 1, excess = 0 } = this.policy.estimate(page, now, checkedAt);
    const wanted = this.policy.isEven
      ? 1
      : claimOf(plannedRate(rate * budget.period(), siteRate * budget.period()), worth, budget.meanWeight());
    const part = isMinor ? MINOR_PART : 1;
    const savings = budget.savings(now);
    budget.reweigh(before, { part, weight: wanted });

    const period = budget.period();
    const mean = budget.meanWeight() ?? wanted;
    const least = minInterval ?? Math.min(SHORTEST * period, maxInterval ?? Infinity);
    const greatest = Math.max(maxInterval ?? LONGEST * period, least);
    const bounded = (interval: number): number => clamp(interval, least, greatest);
    const fair = (period * mean) / (part * wanted);
    // A page whose interval is clamped claims only the visits that it gets, so that the budget still adds up.
    const weight = clamp((wanted * fair) / bounded(fair), LEAST_WEIGHT, MOST_WEIGHT);
    budget.reweigh({ part, weight: wanted }, { part, weight });

    const pace = this.policy.isEven ? 1 : 1 + GAIN * (Math.max(savings - SURPLUS, 0) + Math.min(savings, 0));
    const shift = excess * (excess > 0 ? clamp(savings / RESERVE, 0, 1) : 1);
    const usual = fair / pace - shift;
    const interval = hasFailed ? RETRY_PART * bounded(fair) : Math.min(usual, (hintedAt ?? Infinity) - visitedAt);
    const cause = (): Plan['cause'] => {
      if (interval < least) return minInterval === undefined && hintedAt !== undefined ? 'hint' : 'least';
      if (interval > greatest) return maxInterval === undefined ? 'ceiling' : 'greatest';
      if (hasFailed || interval < usual) return hasFailed ? 'failure' : 'hint';
      return Math.abs(shift) < fair / 10 ? undefined : shift > 0 ? 'burst' : 'lull';
    };
    return { rate, part, weight, nextVisitAt: visitedAt + Math.max(1, Math.round(bounded(interval))), cause: cause() };
  }
}
