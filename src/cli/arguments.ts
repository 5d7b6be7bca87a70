import { InvalidArgumentError } from 'commander';
import { DAY, PAST_TIME_ADVICE, parseDate, parseDuration, parsePastTime } from '../model/duration.js';

export interface CommonFlags {
  readonly storage: string;
  readonly json?: boolean;
}

/** For a command that can be narrowed to one watch. */
export interface WatchFlags extends CommonFlags {
  readonly watch?: string;
}

export function flagOf(setting: string): string {
  return `--${setting.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

/** Text that is not a number is passed on, so that `checkSettings` can say what is wrong with it. */
export function numberOrText(text: string): number | string {
  return /^(\d+|\d*\.\d+)$/.test(text) ? Number(text) : text;
}

export function repeatable(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export function ordinal(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('Give a whole number from 1.');
  return Number(text);
}

export function timeLimit(text: string): number {
  const limit = parseDuration(text);
  if (!limit || limit > DAY) throw new InvalidArgumentError('Give a duration from 1ms to 1d, such as 30s.');
  return limit;
}

export function pastTime(text: string): number {
  const time = parsePastTime(text, Date.now());
  if (time === undefined) throw new InvalidArgumentError(PAST_TIME_ADVICE);
  return time;
}

export function dateTime(text: string): number {
  const time = parseDate(text);
  if (time === undefined) throw new InvalidArgumentError('Give a date, such as 2026-01-31 or 2026-01-31T09:00:00Z.');
  return time;
}

export function pauseCauses(text: string, earlier: readonly string[] = []): string[] {
  const causes = text.split(',').map((cause) => cause.trim());
  if (causes.some((cause) => cause !== 'error' && cause !== 'change'))
    throw new InvalidArgumentError('Give error or change.');
  return [...earlier, ...causes];
}

export function portNumber(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError('Give a port up to 65535, or 0 for any.');
  return Number(text);
}
