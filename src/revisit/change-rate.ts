import type { Observation } from '../model/page.js';

/**
 * The most likely rate λ of a Poisson process, per millisecond, given visits that only tell whether it fired:
 * the root of Σ_changed t/(e^(λt) − 1) = Σ_unchanged t.
 * The prior is one changed and one unchanged interval of `period`. Without it, one quiet spell would give a rate of zero.
 */
export function changeRate(history: readonly Observation[], period: number): number {
  const changed = [period];
  let unchanged = period;
  for (const { interval, changed: didChange } of history) {
    if (didChange) changed.push(Math.max(interval, 1));
    else unchanged += interval;
  }
  // The left side falls as λ grows, and each term is below 1/λ, which bounds the root.
  let low = 0;
  let high = changed.length / unchanged;
  for (let step = 0; step < 40; step++) {
    const rate = (low + high) / 2;
    if (changed.reduce((sum, t) => sum + t / Math.expm1(rate * t), 0) > unchanged) low = rate;
    else high = rate;
  }
  return high;
}
