import type { Diff, Ignored, IgnoredDifference, TextDiff } from '../../model/change.js';
import { hashOf } from '../../model/hash.js';
import type { PageRules } from '../../model/rules.js';
import { mayTick } from './dates.js';
import { diffOf } from './diff.js';
import { type Evidence, NO_EVIDENCE } from './evidence.js';
import { ignoredByViews, ignoredOrder, ignoredWords } from './ignored.js';
import { withMeaning } from './meaning.js';
import { isPlain, withoutNoise } from './noise.js';
import { compareEntries, differencesIn, type Passage } from './passages.js';
import { inOrderOf } from './reorder.js';
import { type Entry, hashOfEntry, type View } from './view.js';

export interface Known extends Pick<PageRules, 'leastWords' | 'leastShare'> {
  readonly stored: View;
  /** The version before the stored one. */
  readonly earlier: () => View | undefined;
  /** Hashes of the stored entries that have differed between the loads of one visit. */
  readonly unsteady: readonly string[];
  readonly evidence?: Evidence;
  /** An edit that other pages have confirmed. One load that shows just this edit is enough. */
  readonly vouched?: string | undefined;
}

/** What a verdict comes with. The hashes are those of `Noise`, for the version that is then the latest. */
interface Findings {
  readonly unsteady: readonly string[];
  readonly counters: readonly string[];
  /** The differences that are not reported. */
  readonly passedOver: readonly IgnoredDifference[];
}

export type Weighing =
  | (Findings & { readonly verdict: 'same'; readonly ignored?: Ignored })
  | (Findings & {
      readonly verdict: 'changed';
      readonly diff: Diff;
      /** The page is back at the version before the stored one. */
      readonly isReturn: boolean;
      readonly edit: string;
    })
  /** Another load is needed. With `mayBeClock`, wait a second first, so that a clock on the page ticks. */
  | { readonly verdict: 'unsure'; readonly mayBeClock: boolean; readonly edit: string };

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
  const { evidence = NO_EVIDENCE } = known;
  const { passages, excused } = compareEntries(stored, last, evidence);
  const passagesFrom = (view: View): Passage[] => compareEntries(inOrderOf(last, view), last, evidence).passages;
  const moves = loads.slice(0, -1).map(passagesFrom);
  const heldThrough = (count: number): Passage[] => withoutNoise(passages, moves.slice(1 - count));
  const moved = moves.flat().flatMap(({ start, end }) => hashesAt(last, start, end));
  const inStored = (found: readonly Passage[]): string[] => found.flatMap(({ from, to }) => hashesAt(stored, from, to));
  const reordered = ignoredOrder(latest.entries, last);
  /** The differences that have not `held` through the loads are noise. */
  const passedOver = (held: readonly Passage[]): IgnoredDifference[] => {
    const steady = new Set(differencesIn(held));
    const noise = differencesIn(passages).filter((difference) => !steady.has(difference));
    const churn = excused.filter(({ reason }) => reason !== 'rule');
    return [...ignoredWords('noise', noise), ...churn, ...reordered, ...ignoredByViews(known.stored, latest)];
  };
  const counted = excused.flatMap(({ reason, entry }) => (reason === 'counter' && entry ? hashOfEntry(entry) : []));
  const same = (ignored?: Ignored, learned: readonly string[] = [], small: readonly Passage[] = []): Weighing => ({
    verdict: 'same',
    ignored,
    unsteady: capped([...known.unsteady, ...learned]),
    counters: capped([...evidence.counters, ...counted]),
    passedOver: [...ignoredWords('small', differencesIn(small)), ...passedOver(small)],
  });
  const isSmall = ({ size, share }: TextDiff): boolean => size < known.leastWords || share < known.leastShare;
  const unsure = {
    verdict: 'unsure' as const,
    mayBeClock: differencesIn(passages).some(({ added }) => added.length === 1 && mayTick(added[0]?.key ?? '')),
    edit: editOf(passages),
  };

  if (passages.length === 0) {
    if (loads.length > 1) return same('noise', moved);
    const hasChurn = excused.some(({ reason }) => reason === 'time' || reason === 'counter');
    return same(reordered.length > 0 ? 'order' : hasChurn ? 'churn' : undefined);
  }
  const unsteady = new Set(known.unsteady);
  if (loads.length === 1) {
    if (isSmall(diffOf(passages, stored, last))) return same('small', [], passages);
    if (known.vouched !== unsure.edit || inStored(passages).some((hash) => unsteady.has(hash))) return unsure;
  }

  const lately = heldThrough(2);
  if (lately.length === 0) {
    const isFamiliar = passages.every((passage) => inStored([passage]).some((hash) => unsteady.has(hash)));
    return isFamiliar || loads.length >= LOADS_TO_LEARN_NOISE ? same('noise', inStored(passages)) : unsure;
  }

  const earlier = known.earlier();
  const isReturn = earlier !== undefined && withoutNoise(passagesFrom(earlier), moves).length === 0;
  const needed = (): number => {
    if (loads.length === 1) return 1;
    if (inStored(lately).some((hash) => unsteady.has(hash))) return hold.knownToMove;
    const hasJustSettled = differencesIn(heldThrough(loads.length)).length < differencesIn(lately).length;
    const isSuspect = isReturn || hasJustSettled || lately.some(mayRotate) || moves.flat().some(mayRotate);
    if (isSuspect) return hold.suspect;
    return moved.length > 0 ? hold.besideNoise : hold.plain;
  };
  const held = loads.length < needed() ? [] : heldThrough(needed());
  if (held.length === 0) return loads.length < MOST_LOADS ? unsure : same('noise', inStored(passages));
  const diff = diffOf(held, stored, last);
  if (isSmall(diff)) return same('small', [], held);
  return {
    verdict: 'changed',
    diff: withMeaning(diff, held, [known.stored, latest], last, evidence),
    isReturn,
    edit: editOf(held),
    unsteady: capped(moved),
    counters: [],
    passedOver: passedOver(held),
  };
}

/** Names an edit by the words that it removes and adds, so that the same edit has the same name on every page. */
function editOf(passages: readonly Passage[]): string {
  const words = differencesIn(passages).map(({ removed, added }) =>
    [removed, added].map((side) => side.map(({ key }) => key)),
  );
  return hashOf(JSON.stringify(words));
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
  return (from < to ? entries.slice(from, to) : [entries[from - 1]]).slice(0, MOST_UNSTEADY).map(hashOfEntry);
}

function capped(hashes: readonly string[]): string[] {
  return [...new Set(hashes)].slice(0, MOST_UNSTEADY);
}
