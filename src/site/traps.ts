import { hashOf } from '../model/hash.js';
import { withoutQueries, withoutScheme } from '../model/url.js';

/**
 * What the URLs of one possible trap have in common.
 * - `session`: they differ in what is named as a session id.
 * - `token`: they differ in something that may be one.
 * - `calendar`, `counter`: they differ in a date, or in another number.
 */
export interface Shape {
  readonly kind: 'session' | 'token' | 'calendar' | 'counter';
  readonly key: string;
}

const MOST_OF_ONE_SEGMENT = 3;
const MOST_SEGMENTS = 24;

const SESSION_ID =
  /([?&;](?:jsessionid|phpsessid|aspsessionid\w*|sessionid|sessid|cfid|cftoken|oscsid|zenid)=|\/\(S\()(?!\d{1,6}\b)[^&;#?/)]+/gi;
const MAYBE_SESSION_ID = /([?&;](?:s|sid|sess|session|session[_-]id|token)=)[^&;#?/]+/gi;
const TOKEN =
  /(?<![\da-z])(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?=[a-z]*\d+[a-z]+\d|\d+[a-z]+\d+[a-z])[\da-z]{8,})(?![\da-z])/gi;
const MONTH =
  /(?<![a-z])(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|(nov|dec)(ember)?)(?![a-z])/gi;
const DATE =
  /(?<!\d)(19|2\d)\d\d([-/_.](0?[1-9]|1[0-2])|(0[1-9]|1[0-2])([0-3]\d)?)(?!\d)|[?&](t|ts|time|start|from)=[12]\d{9}\b|[?&](year|month|week|day|date)=|[?&]y=\d{4}\b|calendar|kalender|agenda/i;
const NOTHING_LISTED =
  /\bno (more )?(\w+ )?(results|products|items|posts|entries|articles|matches)\b|nothing (found|here|to show)|keine (treffer|ergebnisse)|暂无|没有找到/i;
const CALENDAR_LOCALES = ['en', 'de', 'fr', 'es', 'it', 'pt', 'nl', 'pl', 'ru', 'zh', 'ja'];
let calendarWords: Set<string> | undefined;

/** Returns a reason if the URL looks like the result of relative links that keep extending its path. */
export function pileUpIn(url: string, foundOn: string): string | undefined {
  const segments = url
    .replace(/%(25)*(2F|3F|26)/gi, '/')
    .split(/[/?&#]/)
    .slice(3)
    .filter(Boolean);
  if (withoutQueries(url).split('/').length - 3 > MOST_SEGMENTS) return `its path has more than ${MOST_SEGMENTS} parts`;
  const counts = new Map<string, number>();
  for (const segment of segments.filter((one) => /\D/.test(one))) {
    counts.set(segment, (counts.get(segment) ?? 0) + 1);
    // Four filters may well all be set to "all".
    if ((counts.get(segment) ?? 0) > MOST_OF_ONE_SEGMENT && foundOn.split(segment).length > MOST_OF_ONE_SEGMENT)
      return `"${segment.slice(0, 40)}" keeps repeating in its URL`;
  }
  return undefined;
}

/** The folder that a page's relative links start from. */
export function baseOf(url: string): string {
  return withoutQueries(url).replace(/[^/]*$/, '');
}

/** Undefined if the URL holds no number, date or token that a site could vary without end. */
export function shapeOf(url: string): Shape | undefined {
  const path = withoutScheme(url).replace(/^[^/]*/, '');
  const sessionless = path.replace(SESSION_ID, '$1*');
  if (sessionless !== path) return { kind: 'session', key: sessionless };
  const tokenless = path.replace(MAYBE_SESSION_ID, '$1*').replace(TOKEN, '*');
  if (tokenless !== path) return { kind: 'token', key: tokenless };
  if (!/\d/.test(path)) return undefined;
  const monthless = path.replace(MONTH, '1');
  const isDated = DATE.test(monthless) || (monthless !== path && /(?<!\d)(19|2\d)\d\d(?!\d)/.test(path));
  return {
    kind: isDated ? 'calendar' : 'counter',
    key: (isDated ? monthless : path).replace(/(?<=[=/])-?\d+|\d+/g, '*'),
  };
}

/** A hash that is equal for two pages of one shape with the same text. In a calendar, dates are left out of it. */
export function gistOf({ kind }: Shape, url: string, text: string): string {
  if (kind === 'counter' && text.length < 300 && NOTHING_LISTED.test(text)) return hashOf('');
  if (kind !== 'calendar') return hashOf(text);
  calendarWords ??= monthsAndDays();
  const own = new Set<string>(url.match(/\d+/g));
  const isDate = (word: string): boolean =>
    /^\d/.test(word)
      ? own.has(word) || /^([0-2]?\d|3[01]|(19|2\d)\d\d)$/.test(word)
      : calendarWords?.has(word) === true;
  const words = text.toLowerCase().match(/\d+(?:[.,]\d+(?![.\d]))?|\p{L}+/gu) ?? [];
  return hashOf([...new Set(words.filter((word) => !isDate(word)))].sort().join(' '));
}

function monthsAndDays(): Set<string> {
  const days = Array.from({ length: 24 }, (_, index) => Date.UTC(2001, 0, 1 + 15 * index + 3));
  const formats = CALENDAR_LOCALES.flatMap((locale) =>
    (['long', 'short'] as const).flatMap((width) => [
      new Intl.DateTimeFormat(locale, { month: width }),
      new Intl.DateTimeFormat(locale, { month: width, day: 'numeric', weekday: width }),
    ]),
  );
  const text = formats.flatMap((format) => days.map((day) => format.format(day))).join(' ');
  return new Set([...(text.toLowerCase().match(/\p{L}+/gu) ?? []), 'st', 'nd', 'rd', 'th']);
}
