import { diffArrays } from 'diff';

/** `before[from, to)` became `after[start, end)`. */
export interface Edit {
  readonly from: number;
  readonly to: number;
  readonly start: number;
  readonly end: number;
}

/** The search is quadratic in the number of differences. Past this many, the middle counts as one edit. */
const MOST_DIFFERENCES = 1000;

export function editsBetween(before: readonly string[], after: readonly string[]): Edit[] {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;

  const edits: Edit[] = [];
  let [from, start] = [head, head];
  const skipTo = (to: number, end: number): void => {
    if (to > from || end > start) edits.push({ from, to, start, end });
    [from, start] = [to + 1, end + 1];
  };
  const [old, fresh] = [before.slice(head, before.length - tail), after.slice(head, after.length - tail)];
  for (const [inOld, inFresh] of matches(old, fresh)) skipTo(head + inOld, head + inFresh);
  skipTo(before.length - tail, after.length - tail);
  return edits;
}

/**
 * Aligns two lists by their items' shapes. Beside the edits to those, it gives one for each aligned pair that differs.
 * Aligning by exact text would pair one row's "3 hours ago" with the next row's, an hour later.
 */
export function alignedEdits<Item>(
  before: readonly Item[],
  after: readonly Item[],
  shapeOf: (item: Item) => string,
  areEqual: (one: Item, other: Item) => boolean,
): Edit[] {
  const isEqualAt = (from: number, start: number): boolean => areEqual(before[from] as Item, after[start] as Item);
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && isEqualAt(head, head)) head++;
  while (tail < shorter - head && isEqualAt(before.length - 1 - tail, after.length - 1 - tail)) tail++;
  const shapes = (items: readonly Item[]): string[] => items.slice(head, items.length - tail).map(shapeOf);

  const edits: Edit[] = [];
  let [from, start] = [head, head];
  const pairUpTo = (limit: number): void => {
    for (; from < limit; from++, start++)
      if (!isEqualAt(from, start)) edits.push({ from, to: from + 1, start, end: start + 1 });
  };
  for (const inMiddle of editsBetween(shapes(before), shapes(after))) {
    const edit = shifted(inMiddle, head, head);
    pairUpTo(edit.from);
    edits.push(edit);
    [from, start] = [edit.to, edit.end];
  }
  pairUpTo(before.length - tail);
  return edits;
}

export function shifted({ from, to, start, end }: Edit, inBefore: number, inAfter: number): Edit {
  return { from: from + inBefore, to: to + inBefore, start: start + inAfter, end: end + inAfter };
}

/** The index pairs of a longest common subsequence. Items that only one side has are dropped first, for speed. */
function* matches(a: readonly string[], b: readonly string[]): Generator<[number, number]> {
  const shared = (items: readonly string[], others: ReadonlySet<string>): number[] =>
    items.flatMap((item, index) => (others.has(item) ? index : []));
  const [inA, inB] = [shared(a, new Set(b)), shared(b, new Set(a))];
  const parts = diffArrays(
    inA.map((index) => a[index]),
    inB.map((index) => b[index]),
    { maxEditLength: MOST_DIFFERENCES },
  );
  let [nextA, nextB] = [0, 0];
  for (const { added, removed, count } of parts ?? []) {
    if (added) nextB += count;
    else if (removed) nextA += count;
    else for (let step = 0; step < count; step++) yield [inA[nextA++] as number, inB[nextB++] as number];
  }
}
