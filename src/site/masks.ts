import { crc32 } from 'node:zlib';
import { HOUR } from '../model/duration.js';
import type { Cut, Input, Inputs } from '../model/inputs.js';
import { tokensOf } from '../model/text.js';
import { formOf, type PlacedCut } from './cuts.js';
import { timeOf } from './times.js';

// A mask is one place in a reply whose value differs at every request. A value is stored sealed, as its shape, length and
// checksum, so that no token of a signed-in user is kept. One that the page may depend on is pinned, and no mask covers it.

/** A place whose value has changed, but has kept its shape. */
export interface Move {
  readonly index: number;
  /** The place and the shape. */
  readonly name: string;
  readonly form: ReturnType<typeof formOf>;
}

const PINNED = 'pinned';
/** A random number, or a token written without leading zeros, varies in length by this much. */
const LENGTH_SLACK = 2;

const checksum = (value: string): string => crc32(value).toString(36);

/** A time keeps its shape while it stays as far from the clock, as a server's time or a token's expiry does. */
function shapeOf(value: string, now: number): string {
  const form = formOf(value);
  if (form === 'time') return `time${Math.round((timeOf(value) - now) / HOUR)}`;
  return form === 'token' && /^[\da-f-]{16,}$/.test(value) ? 'hex' : form;
}

/** Seals the values of a page's inputs, and pins those that show in its content or went into a later request. */
export function sealed({ replies, cookieWrites = [] }: Inputs, content: string, now: number): Input[] {
  const isShown = finderIn(content);
  const requests = replies.map(({ url, body = '', headers }) => `${url} ${body} ${Object.values(headers ?? {})}`);
  return replies.map(({ fields: _, ...input }, index) => {
    if (!input.stamps && !input.leaves) return input;
    const isSent = finderIn([...requests.slice(index + 1), ...cookieWrites].join(' '));
    const seal = (value: string): string => {
      const isPinned = isShown(value) || isSent(value) || isSent(encodeURIComponent(value));
      return `${isPinned ? PINNED : shapeOf(value, now)} ${value.length} ${checksum(value)}`;
    };
    const [stamps, leaves] = [input.stamps, input.leaves].map((cut) => cut && { ...cut, values: cut.values.map(seal) });
    const isAside = (input.isAside && !leaves?.values.some((value) => value.startsWith(PINNED))) || undefined;
    return { ...input, stamps, leaves, isAside };
  });
}

/** Returns a test of whether a text has a value, or something that may have been made from it. */
function finderIn(text: string): (value: string) => boolean {
  let phrases: Set<string> | undefined;
  const hasPhrase = (phrase: string): boolean => {
    phrases ??= new Set(phrasesOf(text));
    return phrases.has(phrase);
  };
  let numbers: Set<number> | undefined;
  const hasNumber = (number: number): boolean => {
    numbers ??= new Set(text.match(/\d+/g)?.map(Number));
    return numbers.has(number);
  };
  return (value) => {
    const form = formOf(value);
    if (form === 'number') return hasNumber(Math.trunc(Number(value)));
    if (text.includes(value)) return true;
    if (form === 'text') return phrasesOf(value).slice(0, 50).some(hasPhrase);
    if (form === 'token') return false;
    // A page writes a time in its own way, but hardly without the day and the year.
    const date = new Date(timeOf(value));
    return hasNumber(date.getUTCFullYear()) && hasNumber(date.getUTCDate());
  };
}

/** Pairs of words. */
function phrasesOf(text: string): string[] {
  const tokens = tokensOf(text);
  return tokens.slice(1).map((token, index) => `${tokens[index]} ${token}`);
}

/** Undefined if no mask could cover the difference: the frame differs, or a value is pinned or has left its shape. */
export function movesBetween(kept: Cut | undefined, fresh: PlacedCut | undefined, now: number): Move[] | undefined {
  if (!kept || kept.frame !== fresh?.frame) return undefined;
  const moves: Move[] = [];
  for (const [index, value] of fresh.values.entries()) {
    const [shape, length, sum] = (kept.values[index] as string).split(' ');
    if (sum === checksum(value) && Number(length) === value.length) continue;
    const form = formOf(value);
    const isOtherLength = form !== 'text' && form !== 'time' && Math.abs(Number(length) - value.length) > LENGTH_SLACK;
    if (shape !== shapeOf(value, now) || isOtherLength) return undefined;
    moves.push({ index, name: `${fresh.places[index]} ${shape}`, form });
  }
  return moves;
}
