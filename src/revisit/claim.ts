import { formatDuration } from '../model/duration.js';
import type { Observation } from '../model/page.js';

const SATURATION = 0.5;

/**
 * The weight that a rate earns, given in changes a period. Freshness is greatest when visits follow the rate's square
 * root, and fall behind that for pages that no budget can keep fresh (Cho and Garcia-Molina's optimum).
 */
export function claimOf(changesPerPeriod: number): number {
  const root = Math.sqrt(changesPerPeriod);
  return root / (1 + SATURATION * root);
}

export function historyText(history: readonly Observation[]): string {
  if (history.length === 0) return 'no revisit yet';
  const span = formatDuration(history.reduce((sum, { interval }) => sum + interval, 0));
  const changes = history.filter(({ changed }) => changed).length;
  return `changed at ${changes} of ${history.length} revisit${history.length === 1 ? '' : 's'} over ${span}`;
}
