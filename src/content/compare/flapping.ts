import type { Diff } from '../../model/change.js';
import { STOCK } from '../phrases.js';

/**
 * An A/B test that uses a cookie shows one variant for a whole visit, so extra loads cannot reveal it. Once a page has
 * flipped and flipped back, the next flip must last this many visits to be reported.
 */
const VISITS_TO_BELIEVE = 3;
/** After this many unchanged visits, the page no longer counts as flapping. */
const VISITS_TO_CALM = 5;

export interface Swing {
  /** As in `Noise`. */
  readonly streak: number | undefined;
  /** Whether the last two visits each changed the page, the second back to where it was. */
  hasJustSwung(): boolean;
}

/**
 * Decides whether to report that a page has gone back to its previous version, and returns the streak to store.
 * A number or a stock state is always reported, however often it flips.
 */
export function weighReturn(diff: Diff, { streak, hasJustSwung }: Swing): { isFlap: boolean; streak?: number } {
  const matters =
    diff.hunks.some(({ spans }) => spans.some(({ kind, text }) => kind !== 'kept' && /\d/.test(text))) ||
    diff.hunks.some(({ spans }) => spans.some(({ text }) => text.length < 80 && STOCK.test(text)));
  if (matters || (streak === undefined && !hasJustSwung())) return { isFlap: false };
  const visits = Math.max(streak ?? 0, 0) + 1;
  return visits < VISITS_TO_BELIEVE ? { isFlap: true, streak: visits } : { isFlap: false, streak: 0 };
}

/** The streak after a visit that showed the stored variant. */
export function calmed(streak: number | undefined): number | undefined {
  return streak === undefined || streak <= 1 - VISITS_TO_CALM ? undefined : Math.min(streak, 0) - 1;
}
