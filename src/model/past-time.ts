import { parseDuration } from './duration.js';

/** Undefined unless the text is an ISO date, with or without a time. `Date` would take 31 February for 3 March. */
export function parseDate(text: string): number | undefined {
  const day = text.slice(0, 10);
  const time = /^\d{4}-\d\d-\d\d$/.test(day) && new Date(day).toJSON()?.startsWith(day) ? Date.parse(text) : NaN;
  return Number.isNaN(time) ? undefined : time;
}

/** A time, given as a duration back from now or as a date. */
export function parsePastTime(text: string, now: number): number | undefined {
  const ago = parseDuration(text);
  return ago === undefined ? parseDate(text) : now - ago;
}

export const PAST_TIME_ADVICE = 'Give a duration with a unit, such as 2d, or a date, such as 2026-01-31.';
