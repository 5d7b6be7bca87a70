import { Deadline } from '../../model/deadline.js';
import { formatDuration } from '../../model/duration.js';
import { FreshetError, messageOf } from '../../model/errors.js';

/** What was found. Both texts are whole sentences, and hold no secret. */
export interface Finding {
  /** Only a `fault` keeps freshet from doing what it has been set to do. */
  readonly state: 'ok' | 'warning' | 'fault' | 'skipped';
  readonly message: string;
  /** What to do about a warning or a fault. */
  readonly advice: string | null;
}

/** One line of `freshet doctor`. */
export interface Check extends Finding {
  readonly type: 'check';
  readonly check: 'browser' | 'sandbox' | 'storage' | 'proxy' | 'receiver' | 'steps';
  /** The watches that it bears on. Empty if it is about the machine or the whole storage. */
  readonly watches: readonly string[];
}

export const ok = (message: string): Finding => ({ state: 'ok', message, advice: null });
export const skipped = (message: string): Finding => ({ state: 'skipped', message, advice: null });
export const warning = (message: string, advice: string): Finding => ({ state: 'warning', message, advice });
export const fault = (message: string, advice: string): Finding => ({ state: 'fault', message, advice });

export function checkOf(check: Check['check'], finding: Finding, watches: readonly string[] = []): Check {
  return { type: 'check', check, ...finding, watches };
}

/** freshet's errors read "the cause; what to do.", or else get `advice`. Any other error is named as the cause. */
export function faultOf(error: unknown, advice: string): Finding {
  if (!(error instanceof FreshetError)) return fault(`The check could not be made: ${messageOf(error)}.`, advice);
  const [, cause, first, rest] = /^(.*); ([a-z])([^;()]*)$/s.exec(error.message) ?? [];
  return first ? fault(`${cause}.`, first.toUpperCase() + rest) : fault(error.message, advice);
}

/** How long a check may take, and the signal that stops them all. */
export interface Patience {
  readonly timeout: number;
  readonly signal: AbortSignal;
}

export class TooSlow extends Error {}

/** Rejects with `TooSlow` at the deadline. The work's signal fires once it has ended in any way. */
export async function inTime<Result>(
  { timeout, signal }: Patience,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const deadline = new Deadline(timeout, signal);
  try {
    signal.throwIfAborted();
    return await deadline.race(work(deadline.signal));
  } catch (error) {
    throw deadline.signal.aborted ? new TooSlow(`no answer in ${formatDuration(timeout)}`) : error;
  } finally {
    deadline.end();
  }
}
