import { clamp } from '../model/clamp.js';
import { optimalVisits } from '../revisit/allocation.js';
import { gapsOf, lifetimeOf, type Score, waitWithin } from './freshness.js';
import type { RevisitSetup } from './revisit-run.js';
import type { TracedPage } from './trace-file.js';

/**
 * The best schedule for one who knows each page's true rate, but not when its changes fall: each page is visited
 * evenly, at the interval that is optimal for its rate. The score is the mean over all phases of that schedule.
 */
export function oracleScore(trace: readonly TracedPage[], setup: RevisitSetup, budget: number): Score {
  const { until, minInterval = 0, maxInterval = Infinity } = setup;
  const pages = trace.flatMap((page) => {
    const life = Math.min(page.deleted, until) - page.created;
    const changes = page.changes.filter((at) => at <= until);
    return life > 0 ? [{ page, life, changes, rate: changes.length / life }] : [];
  });
  const intervalAt = (rate: number, price: number): number =>
    clamp(1 / optimalVisits(rate, price), minInterval, maxInterval);
  const visitsAt = (price: number): number =>
    pages.reduce((sum, { life, rate }) => sum + life / intervalAt(rate, price), 0);

  // The price is the fresh time that a visit must buy, and no visit buys more than a page's life.
  const lifetime = lifetimeOf(trace, until);
  let [low, price] = [1e-12, lifetime + 1];
  while (price > (1 + 1e-7) * low) {
    const middle = Math.sqrt(low * price);
    if (visitsAt(middle) > budget) low = middle;
    else price = middle;
  }

  let [stale, delay, changeCount] = [0, 0, 0];
  for (const { page, life, changes, rate } of pages) {
    const interval = intervalAt(rate, price);
    for (const gap of gapsOf(page, until)) stale += waitWithin(gap, interval);
    for (const at of changes) delay += waitWithin(page.created + life - at, interval);
    changeCount += changes.length;
  }
  return {
    visits: Math.round(visitsAt(price)),
    freshness: lifetime > 0 ? 1 - stale / lifetime : 1,
    delay: changeCount > 0 ? delay / changeCount : null,
  };
}
