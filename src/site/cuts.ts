import { hashOf } from '../model/hash.js';
import type { Cut } from '../model/inputs.js';

// A stored page does not keep its replies. To tell later that a reply differs only in a request id, it keeps a cut:
// the hash of the text without the values that may be such noise, and each of those values apart.

/** A cut that also names where each value stands. Equal frames have equal places. */
export interface PlacedCut extends Cut {
  readonly places: readonly string[];
}

interface Span {
  readonly start: number;
  readonly value: string;
}

const ISO_TIME = String.raw`\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?`;
const HTTP_TIME = String.raw`[MTWFS]\w\w, \d\d \w{3} \d{4} \d\d:\d\d:\d\d GMT`;
const TIME = new RegExp(`^(?:${ISO_TIME}|${HTTP_TIME}|[12]\\d{9}(?:\\d{3}|\\.\\d+)?)$`);
const NUMBER = /^\d+(\.\d+)?$/;
const CANDIDATE = new RegExp(
  `${ISO_TIME}|${HTTP_TIME}|(?<![\\w+/-])[\\w+/-]{8,200}={0,2}(?![\\w+/-])|(?<![\\w.])\\d+(?:\\.\\d+)?(?!\\d)`,
  'g',
);
const JSON_LEAF = /"((?:[^"\\]|\\.)*)"(\s*:)?|(-?\d[\d.e+-]*|true|false|null)/g;
const MARKUP_LEAF = /(?:^|>|=\s*")([^<>"]+)/g;
const MOST_NUMBERS = 64;
const MOST_STAMPS = 400;
const LONGEST_CUT = 4_000_000;
const LONGEST_WITH_LEAVES = 4000;

/** What a value is, by its form alone. A `token` is a string that no person would write, such as a nonce. */
export function formOf(value: string): 'time' | 'number' | 'token' | 'text' {
  if (TIME.test(value)) return 'time';
  if (NUMBER.test(value)) return value.length < 8 ? 'number' : 'token';
  if (!/^[\w+/-]{8,200}={0,2}$/.test(value)) return 'text';
  const isMixed = value.length >= 16 && /(?:[A-Z][^A-Z]*){4}/.test(value) && /[a-z]/.test(value);
  // A path has slashes and digits too, but few capitals.
  return isMixed || (/\d/.test(value) && !value.includes('/')) ? 'token' : 'text';
}

/** Takes out tokens, times and numbers. Where there are many numbers, only those in comments are taken. */
export function cutStamps(text: string): PlacedCut | undefined {
  if (text.length > LONGEST_CUT) return undefined;
  const spans: Span[] = [];
  let numbers = 0;
  for (const { index: start, 0: value } of text.matchAll(CANDIDATE)) {
    const form = formOf(value);
    if (form !== 'text') spans.push({ start, value });
    if (form === 'number') numbers++;
  }
  const isInComment = ({ start }: Span): boolean => /<!--[^>]*$/.test(text.slice(Math.max(0, start - 200), start));
  const kept =
    numbers > MOST_NUMBERS ? spans.filter((span) => formOf(span.value) !== 'number' || isInComment(span)) : spans;
  const cut = cutAt(text, kept);
  return cut.values.length > 0 && cut.values.length <= MOST_STAMPS ? cut : undefined;
}

/** Takes every value out of a short reply, such as an ad's: those of JSON, or else the texts and attributes of markup. */
export function cutLeaves(text: string): PlacedCut | undefined {
  if (text.length > LONGEST_WITH_LEAVES) return undefined;
  const isJson = /^\s*([\w$.]+\()?\s*[[{"]/.test(text);
  const spans = [...text.matchAll(isJson ? JSON_LEAF : MARKUP_LEAF)].flatMap((match) => {
    const [whole, inner, colon, bare] = match;
    const value = inner ?? bare ?? '';
    return colon || value.trim() === '' ? [] : { start: match.index + whole.lastIndexOf(value), value };
  });
  return spans.length > 0 ? cutAt(text, spans) : undefined;
}

/** A token that comes again, as a nonce does, is one value. The frame says where it repeats. */
function cutAt(text: string, spans: readonly Span[]): PlacedCut {
  const [frame, values, places] = [[] as string[], [] as string[], [] as string[]];
  const tokens = new Map<string, number>();
  const contexts = new Map<string, number>();
  let [end, recent] = [0, ''];
  for (const { start, value } of spans) {
    const before = text.slice(end, start);
    const repeated = tokens.get(value);
    frame.push(before, `\0${repeated ?? ''}\0`);
    recent = (recent + before.slice(-60)).slice(-60);
    end = start + value.length;
    if (repeated !== undefined) continue;
    if (formOf(value) === 'token') tokens.set(value, values.length);
    // The two words before a value name its place on other pages too, where more or less text comes first.
    const context = recent.split(/\W+/).filter(Boolean).slice(-2).join(' ');
    const ordinal = contexts.get(context) ?? 0;
    contexts.set(context, ordinal + 1);
    values.push(value);
    places.push(`${context} #${ordinal}`);
  }
  return { frame: hashOf(frame.join('') + text.slice(end)), values, places };
}
