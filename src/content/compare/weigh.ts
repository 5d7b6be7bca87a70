import type { Diff, Ignored } from '../../model/change.js';
import { hashOf } from '../../model/hash.js';
import type { PageRules } from '../../model/rules.js';
import { mayTick } from './dates.js';
import { diffOf } from './diff.js';
import { isPlain, withoutNoise } from './noise.js';
import { differencesIn, type Passage, passagesBetween } from './passages.js';
import { inOrderOf } from './reorder.js';
import type { Entry, View } from './view.js';

export interface Known extends Pick<PageRules, 'leastWords' | 'leastShare'> {
  readonly stored: View;
  /** The version before the stored one. */
  readonly earlier: () => View | undefined;
  /** Hashes of the stored entries that have differed between the loads of one visit. */
  readonly unsteady: readonly string[];
}

export type Weighing =
  | { readonly verdict: 'same'; readonly ignored?: Ignored; readonly unsteady: readonly string[] }
  | {
      readonly verdict: 'changed';
      readonly diff: Diff;
      /** The page is back at the version before the stored one. */
      readonly isReturn: boolean;
      readonly unsteady: readonly string[];
    }
  /** Another load is needed. With `mayBeClock`, wait a second first, so that a clock on the page ticks. */
  | { readonly verdict: 'unsure'; readonly mayBeClock: boolean };

/**
 * How many loads in a row must show a difference before it counts as a change. A random A/B variant survives five
 * loads once in 32 visits, and eight once in 256. test/bench/confirmation.js measures what each level buys.
 */
export const HOLD = { plain: 2, besideNoise: 3, suspect: 5, knownToMove: 8 };
const LOADS_TO_LEARN_NOISE = 3;
const MOST_LOADS = 10;
const WORDS_OF_AN_AD = 60;
const MOST_UNSTEADY = 500;

/** Judges a page by this visit's loads so far. A difference is a change only if it is the same in several loads. */
export function weigh(known: Known, loads: readonly View[], hold = HOLD): Weighing {
  const stored = known.stored.entries;
  const latest = loads.at(-1) as View;
  const last = inOrderOf(stored, latest);
  const passages = passagesBetween(stored, last);
  const moves = loads.slice(0, -1).map((load) => passagesBetween(inOrderOf(last, load), last));
  const heldThrough = (count: number): Passage[] => withoutNoise(passages, moves.slice(1 - count));
  const moved = moves.flat().flatMap(({ start, end }) => hashesAt(last, start, end));
  const inStored = (found: readonly Passage[]): string[] => found.flatMap(({ from, to }) => hashesAt(stored, from, to));
  const same = (ignored: Ignored | undefined, learned: readonly string[] = []): Weighing => ({
    verdict: 'same',
    ignored,
    unsteady: capped([...known.unsteady, ...learned]),
  });
  const isSmall = ({ size, share }: Diff): boolean => size < known.leastWords || share < known.leastShare;
  const unsure: Weighing = {
    verdict: 'unsure',
    mayBeClock: differencesIn(passages).some(({ added }) => added.length === 1 && mayTick(added[0]?.key ?? '')),
  };

  if (passages.length === 0) return loads.length > 1 ? same('noise', moved) : same(harmlessDifference(stored, latest));
  if (loads.length === 1) return isSmall(diffOf(passages, stored, last)) ? same('small') : unsure;

  const unsteady = new Set(known.unsteady);
  const lately = heldThrough(2);
  if (lately.length === 0) {
    const isFamiliar = passages.every((passage) => inStored([passage]).some((hash) => unsteady.has(hash)));
    return isFamiliar || loads.length >= LOADS_TO_LEARN_NOISE ? same('noise', inStored(passages)) : unsure;
  }

  const earlier = known.earlier();
  const isReturn =
    earlier !== undefined && withoutNoise(passagesBetween(inOrderOf(last, earlier), last), moves).length === 0;
  const needed = (): number => {
    if (inStored(lately).some((hash) => unsteady.has(hash))) return hold.knownToMove;
    const hasJustSettled = differencesIn(heldThrough(loads.length)).length < differencesIn(lately).length;
    const isSuspect = isReturn || hasJustSettled || lately.some(mayRotate) || moves.flat().some(mayRotate);
    if (isSuspect) return hold.suspect;
    return moved.length > 0 ? hold.besideNoise : hold.plain;
  };
  const held = loads.length < needed() ? [] : heldThrough(needed());
  if (held.length === 0) return loads.length < MOST_LOADS ? unsure : same('noise', inStored(passages));
  const diff = diffOf(held, stored, last);
  return isSmall(diff) ? same('small') : { verdict: 'changed', diff, isReturn, unsteady: capped(moved) };
}

function harmlessDifference(stored: readonly Entry[], { entries }: View): Ignored | undefined {
  if (passagesBetween(stored, entries).length > 0) return 'order';
  return stored.some(({ text, key }, index) => key === entries[index]?.key && text !== entries[index].text)
    ? 'churn'
    : undefined;
}

/** Whether a passage looks like a rotating ad: it is short, and is mostly replaced or comes and goes with a link. */
function mayRotate({ text: { before, after, differences }, targets }: Passage): boolean {
  if (Math.max(before.length, after.length) > WORDS_OF_AN_AD) return false;
  if (before.length === 0 || after.length === 0) return targets.differences.length > 0;
  const replaced = differences.flatMap(({ added }) => added);
  return replaced.filter(isPlain).length > 1 && replaced.length >= after.length / 2;
}

/** An empty range is identified by the entry before it. */
function hashesAt(entries: readonly Entry[], from: number, to: number): string[] {
  const keys = from < to ? entries.slice(from, to).map(({ key }) => key) : [entries[from - 1]?.key ?? ''];
  return keys.slice(0, MOST_UNSTEADY).map((key) => hashOf(key).slice(0, 8));
}

function capped(hashes: readonly string[]): string[] {
  return [...new Set(hashes)].slice(0, MOST_UNSTEADY);
}
