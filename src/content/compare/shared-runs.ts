import type { Range } from './churn/phrase.js';
import type { Entry } from './view.js';

/** Splitting a text into words takes a hundred times its size, so a longer entry is split only around its edits. */
export const LONG_ENTRY = 10_000;
/** Characters beside an edit that are still compared word by word. */
const MARGIN = 400;
/** A run between two edits is found by so many of its characters. */
const ANCHOR = 200;
const MOST_HALVINGS = 8;

/** A run that two texts share, by where it starts in each. */
interface Run {
  readonly from: number;
  readonly start: number;
  readonly length: number;
}

/** For the long entries of a passage, the ranges that read the same on its other side. */
export function sharedRuns(before: readonly Entry[], after: readonly Entry[]): Map<Entry, Range[]> {
  const isLong = ({ text }: Entry): boolean => text.length > LONG_ENTRY;
  const [old, fresh] = [before.filter(isLong), after.filter(isLong)];
  const ranges = new Map<Entry, Range[]>();
  for (const [index, one] of old.length === fresh.length ? old.entries() : []) {
    const other = fresh[index] as Entry;
    if (one.kind !== other.kind) continue;
    const runs = runsIn(one.text, other.text, 0, 0, MOST_HALVINGS)
      .flatMap((run) => inside(run, one.text) ?? [])
      .filter(({ from, start, length }) => !cutsRule(one, from, length) && !cutsRule(other, start, length));
    ranges.set(
      one,
      runs.map(({ from, length }) => ({ start: from, end: from + length })),
    );
    ranges.set(
      other,
      runs.map(({ start, length }) => ({ start, end: start + length })),
    );
  }
  return ranges;
}

/** Takes the shared head and tail, and halves the rest at a piece that both texts have once. */
function runsIn(one: string, other: string, from: number, start: number, halvings: number): Run[] {
  const shorter = Math.min(one.length, other.length);
  let [head, tail] = [0, 0];
  while (head < shorter && one[head] === other[head]) head++;
  while (tail < shorter - head && one[one.length - 1 - tail] === other[other.length - 1 - tail]) tail++;
  const [old, fresh] = [one.slice(head, one.length - tail), other.slice(head, other.length - tail)];
  const middle = old.length >> 1;
  const anchor = old.slice(middle, middle + ANCHOR);
  const isOnceIn = (text: string): boolean =>
    text.includes(anchor) && text.indexOf(anchor) === text.lastIndexOf(anchor);
  const isHalved = halvings > 0 && old.length > LONG_ENTRY && isOnceIn(old) && isOnceIn(fresh);
  const at = isHalved ? fresh.indexOf(anchor) : 0;
  const between = isHalved
    ? [
        ...runsIn(old.slice(0, middle), fresh.slice(0, at), from + head, start + head, halvings - 1),
        ...runsIn(old.slice(middle), fresh.slice(at), from + head + middle, start + head + at, halvings - 1),
      ]
    : [];
  const last = { from: from + one.length - tail, start: start + other.length - tail, length: tail };
  return [{ from, start, length: head }, ...between, last];
}

/** A run without its margins, in whole words where the text has spaces. */
function inside({ from, start, length }: Run, text: string): Run | undefined {
  if (length < 5 * MARGIN) return undefined;
  const opening = /\s\S/.exec(text.slice(from + MARGIN, from + 2 * MARGIN));
  const closing = /\S\s/.exec(text.slice(from + length - 2 * MARGIN, from + length - MARGIN));
  const first = MARGIN + (opening ? opening.index + 1 : 0);
  const end = length - 2 * MARGIN + (closing ? closing.index + 1 : 0);
  return { from: from + first, start: start + first, length: end - first };
}

/** Ignored text is one word, so no run may end within it. */
function cutsRule({ ignored }: Entry, at: number, length: number): boolean {
  return ignored.some(({ start, end }) => [at, at + length].some((edge) => start < edge && edge < end));
}
