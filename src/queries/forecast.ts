import { Budget } from '../revisit/budget.js';
import { type Forecast, forecast } from '../revisit/forecast.js';
import type { Tables } from '../store/store.js';

export type { Forecast };

const BUDGETS = [0.5, 1, 2];
/** Among more stored pages than this, the forecast rests on an even sample. */
const MOST_READ = 5000;

/** What half, the same and twice the budget would buy. Empty until a stored page has a next visit. */
export function forecastsOf(store: Tables<'notes' | 'stats'>, storedPages: number): Forecast[] {
  // The scheduler notes the budget under which it planned.
  const [every, budgetGap] = (store.notes.get('budget') ?? []) as [number?, (number | null)?];
  const plans = store.stats.plans(Math.ceil(storedPages / MOST_READ) || 1);
  if (every === undefined || plans.length === 0) return [];
  const budget = new Budget({ every, budgetGap: budgetGap ?? undefined }, { balance: 0, at: 0 }, () =>
    store.stats.claims(),
  );
  // Intervals come from the shares, since a next visit's time also holds passing savings, bursts and hints.
  const perShare = budget.period() * (budget.meanWeight() ?? 1);
  const pages = plans.map(({ rate, share, byRule, hasFailed }) => ({
    rate,
    interval: byRule ?? perShare / share,
    isFixed: byRule !== null,
    hasFailed,
  }));
  return BUDGETS.map((multiple) => forecast(pages, multiple));
}
