export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const UNITS: readonly (readonly [RegExp, number])[] = [
  [/^(ms|milliseconds?)$/, 1],
  [/^(s|secs?|seconds?)$/, SECOND],
  [/^(m|mins?|minutes?)$/, MINUTE],
  [/^(h|hrs?|hours?)$/, HOUR],
  [/^(d|days?)$/, DAY],
  [/^(w|weeks?)$/, 7 * DAY],
  [/^(mo|months?)$/, 30 * DAY],
  [/^(y|years?)$/, 365 * DAY],
];

const LONGEST = 100 * 365 * DAY;

/** Milliseconds in a text such as `250ms`, `2 days` or `1h30m`; undefined if it is no duration. */
export function parseDuration(text: string): number | undefined {
  const compact = text.trim().toLowerCase();
  const part = /(\d{1,15}(?:\.\d{1,9})?) ?([a-z]+) ?/y;
  let total = 0;
  do {
    const [, amount, name = ''] = part.exec(compact) ?? [];
    const unit = UNITS.find(([names]) => names.test(name));
    if (!unit) return undefined;
    total += Number(amount) * unit[1];
  } while (part.lastIndex < compact.length);
  return total <= LONGEST ? Math.round(total) : undefined;
}

/** The time between two visits, in milliseconds, under a budget such as `500/day` or `20/6h`. */
export function parseBudget(text: string): number | undefined {
  const [, count, period = ''] = /^\s*(\d{1,12})\s*\/\s*(\S.*)$/.exec(text) ?? [];
  const span = parseDuration(/^\d/.test(period) ? period : `1${period}`);
  return span && Number(count) > 0 ? span / Number(count) : undefined;
}

/** A duration for people, in the largest unit that suits it. */
export function formatDuration(ms: number): string {
  const units = [
    [DAY, 'd'],
    [HOUR, 'h'],
    [MINUTE, 'm'],
    [SECOND, 's'],
  ] as const;
  const [size, name] = units.find(([unit]) => ms >= unit) ?? [1, 'ms'];
  const amount = ms / size;
  return `${amount < 10 && size > 1 ? Number(amount.toFixed(1)) : Math.round(amount)}${name}`;
}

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
