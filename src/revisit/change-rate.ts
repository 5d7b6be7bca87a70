import { counted } from '../model/counted.js';
import { formatDuration } from '../model/duration.js';
import type { Observation } from '../model/page.js';

/**
 * The most likely rate λ of a Poisson process, per millisecond, given visits that only tell whether it fired:
 * the root of Σ_changed t/(e^(λt) − 1) = Σ_unchanged t.
 * The prior is `strength` changed and as many unchanged intervals of `period`.
 * Without it, one quiet spell would give a rate of zero.
 */
export function changeRate(history: Iterable<Observation>, period: number, strength = 1): number {
  const changed = new Array<number>(strength).fill(period);
  let unchanged = strength * period;
  for (const { interval, changed: didChange } of history) {
    if (didChange) changed.push(Math.max(interval, 1));
    else unchanged += interval;
  }
  // Each term is at least 1/λ − t/2, so this start is below the root. The left side is convex: Newton's steps stay below it.
  let rate = changed.length / (unchanged + changed.reduce((sum, t) => sum + t, 0) / 2);
  for (let step = 0; step < 50; step++) {
    let [surplus, slope] = [-unchanged, 0];
    for (const t of changed) {
      const term = t / Math.expm1(rate * t);
      surplus += term;
      slope += term * (term + t);
    }
    rate += surplus / slope;
    if (surplus < 1e-6 * unchanged) break;
  }
  return rate;
}

/** A visit cannot count changes. This is their expected number, given their mean and that there was one. */
export function expectedCount(mean: number): number {
  return mean > 1e-9 ? mean / -Math.expm1(-mean) : 1;
}

/** Describes a page's revisits, for `why`. */
export function historyText(history: readonly Observation[]): string {
  if (history.length === 0) return 'no revisit yet';
  const span = formatDuration(history.reduce((sum, { interval }) => sum + interval, 0));
  const changes = history.filter(({ changed }) => changed).length;
  return `changed at ${changes} of ${counted(history.length, 'revisit')} over ${span}`;
}
