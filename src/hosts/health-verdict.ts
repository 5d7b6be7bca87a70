import type { Failure } from '../model/failure.js';
import type { HealthState } from '../model/watch.js';
import type { SiteCounts } from '../store/site-health.js';

/** The part of a failure that a site's health is judged by. */
export type Cause = Pick<Failure, 'reason' | 'fault' | 'status'>;

export interface Verdict {
  readonly state: HealthState;
  readonly reason: string | null;
}

/** What a watch's visits to one site have shown since its health was last judged. */
export interface Evidence {
  successes: number;
  /** The successes on pages that had failed or been removed. */
  recoveries: number;
  failures: number;
  /** The failures on pages whose visit before had succeeded. */
  newFailures: number;
  /** The latest failure. */
  fault?: Verdict | undefined;
  /** A host that had been given up has answered. */
  isHostBack?: boolean;
}

export const UP: Verdict = { state: 'up', reason: null };
/** Fewer pages than this may all go without the site being at fault. */
export const LEAST_TO_BE_EMPTIED = 10;
/** A large site's pages are revisited a few at a time. So many new failures in a row speak for the rest. */
const STREAK = 8;
const BLOCKING_STATUSES: ReadonlySet<unknown> = new Set([403, 429, 451]);

export function verdictOn({ reason, fault, status }: Cause): Verdict {
  if (fault === 'sign-in' || fault === 'signed-out') return { state: 'signed-out', reason };
  if (fault === 'emptied')
    return { state: 'emptied', reason: 'most of its pages are gone, so their removals are held for a day' };
  return { state: fault === 'blocked' || BLOCKING_STATUSES.has(status) ? 'blocked' : 'down', reason };
}

/**
 * A site is at fault when most of its pages fail, and not when a few do, however often those are tried.
 * `streak` counts the new failures since the last success. Undefined means that the evidence decides nothing.
 */
export function judge(evidence: Evidence, { pages, failing, lost }: SiteCounts, streak: number): Verdict | undefined {
  const { successes, recoveries, failures, newFailures, fault, isHostBack } = evidence;
  if (lost >= LEAST_TO_BE_EMPTIED && lost > pages)
    return { state: 'emptied', reason: `${lost} of its ${lost + pages} pages are gone` };
  const doMostFail = 2 * failing > pages;
  const isStreak = streak >= STREAK && successes === 0 && newFailures > 0;
  if (failures > recoveries && (doMostFail || isStreak || fault?.state === 'emptied')) return fault;
  return recoveries > 0 || ((successes > 0 || isHostBack) && !doMostFail) ? UP : undefined;
}
