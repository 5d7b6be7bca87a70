import { type Forecast, forecast } from '../revisit/forecast.js';
import type { Tables } from '../store/store.js';

export type { Forecast };

const BUDGETS = [0.5, 1, 2];
/** Among more stored pages than this, the forecast rests on an even sample. */
const MOST_READ = 5000;

/** What half, the same and twice the budget would buy. Empty until a stored page has a next visit. */
export function forecastsOf(store: Tables<'stats'>, storedPages: number): Forecast[] {
  const pages = store.stats.plans(Math.ceil(storedPages / MOST_READ) || 1);
  return pages.length > 0 ? BUDGETS.map((budget) => forecast(pages, budget)) : [];
}
