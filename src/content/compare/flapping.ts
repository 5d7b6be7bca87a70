import type { Diff } from '../../model/change.js';
import { STOCK } from '../phrases.js';

/** A variant that a cookie or a server picks holds through all the loads of a visit, and shows only over several. */
const VISITS_TO_BELIEVE = 3;
const VISITS_TO_CALM = 5;

export interface Swing {
  /** As in `Noise`. */
  readonly streak: number | undefined;
  /** Whether the last two visits each changed the page, the second back to where it was. */
  hasJustSwung(): boolean;
}

/**
 * For a confirmed return to the version before: whether to report it, and the streak to keep.
 * A figure or a stock state is always reported, however often it swings.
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
