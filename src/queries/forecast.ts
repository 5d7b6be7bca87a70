import { groupBy } from '../model/group-by.js';
import type { Among } from '../model/watch.js';
import { type PayerOf, payersIn } from '../planning/payer.js';
import { Budget } from '../revisit/budget.js';
import { type Forecast, forecast } from '../revisit/forecast.js';
import type { Tables } from '../store/store.js';
import { readably, type WatchTables } from './watch-filter.js';

export type { Forecast };

const BUDGETS = [0.5, 1, 2];
/** Among more stored pages than this, the forecast rests on an even sample. */
const MOST_READ = 5000;

/** What half, the same and twice each watch's budget would buy. Empty until a stored page has a next visit. */
export function forecastsOf(
  store: WatchTables & Tables<'notes' | 'stats'>,
  storedPages: number,
  among: Among,
): Forecast[] {
  const plans = store.stats.plans(Math.ceil(storedPages / MOST_READ) || 1, among);
  const payerOf = plans.length > 0 && readably(() => payersIn(store));
  if (!payerOf) return [];
  const pages = [...groupBy(plans, (plan) => payerOf(plan)?.name)].flatMap(([name, paid]) => {
    const perShare = name === undefined ? undefined : timePerShare(store, name, payerOf);
    // Intervals come from the shares, since a next visit's time also holds passing savings, bursts and hints.
    return perShare === undefined
      ? []
      : paid.map(({ rate, share, byRule, hasFailed }) => ({
          rate,
          interval: byRule ?? perShare / share,
          isFixed: byRule !== null,
          hasFailed,
        }));
  });
  return pages.length === 0 ? [] : BUDGETS.map((multiple) => forecast(pages, multiple));
}

function timePerShare(
  store: WatchTables & Tables<'notes' | 'stats'>,
  watch: string,
  payerOf: PayerOf,
): number | undefined {
  // The scheduler notes the budget under which it planned.
  const noted = store.notes.of(store.watches.find(watch)?.id ?? 0).get('budget') ?? [];
  const [every, budgetGap] = noted as [number?, (number | null)?];
  if (every === undefined) return undefined;
  const paid = store.watches.pagesOf(watch).filter((holders) => payerOf({ holders })?.name === watch);
  const budget = new Budget({ every, budgetGap: budgetGap ?? undefined }, { balance: 0, at: 0 }, () =>
    store.stats.claims(paid),
  );
  return budget.period() * (budget.meanWeight() ?? 1);
}
