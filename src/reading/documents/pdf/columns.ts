import { type Fragment, HAS_UNSPACED, isRightToLeft, rowsOf } from './fragments.js';

type Rows = readonly (readonly Fragment[])[];

/** Rows `[start, end)` that a gutter runs through, and their text in the order of reading. */
interface Split {
  readonly start: number;
  readonly end: number;
  readonly parts: readonly (readonly Fragment[])[];
}

const MOST_GUTTERS_TRIED = 12;
const DEEPEST = 8;
/** In ems: the typical line of a column that is drawn in one go, that of running text, and that of any other column. */
const [NARROW, RUNNING, WIDE] = [4, 6, 11];

/** Cuts a page's text into pieces of one column each, in the order of reading. A table stays whole, to be read by rows. */
export function columnsOf(fragments: readonly Fragment[], depth = 0): Rows[] {
  const rows = rowsOf(fragments);
  let best: Split | undefined;
  for (const gutter of depth < DEEPEST ? guttersIn(rows) : [])
    for (const split of splitsAt(rows, gutter))
      if (!best || split.end - split.start > best.end - best.start) best = split;
  if (!best) return rows.length > 0 ? [rows] : [];
  const pieces = [rows.slice(0, best.start).flat(), ...best.parts, rows.slice(best.end).flat()];
  return pieces.flatMap((piece) => columnsOf(piece, depth + 1));
}

/** A gutter lies just left of where several lines begin, or just right of where they end if they run to the left. */
function guttersIn(rows: Rows): number[] {
  const all = rows.flat();
  const isMirrored = isRightToLeft(all);
  const counts = new Map<number, number>();
  for (const { left, right } of all) {
    const x = Math.round(isMirrored ? right + 3 : left - 3);
    counts.set(x, (counts.get(x) ?? 0) + 1);
  }
  return [...counts]
    .filter(([, count]) => count > 1)
    .sort((one, other) => other[1] - one[1])
    .slice(0, MOST_GUTTERS_TRIED)
    .map(([x]) => x);
}

function* splitsAt(rows: Rows, gutter: number): Generator<Split> {
  let start = 0;
  for (let end = 0; end <= rows.length; end++) {
    if (rows[end]?.every(({ left, right }) => right <= gutter || left >= gutter)) continue;
    const parts = end - start > 1 ? partsOf(rows.slice(start, end), gutter) : undefined;
    if (parts) yield { start, end, parts };
    start = end + 1;
  }
}

/** The order of drawing tells much: columns are mostly drawn one after the other, and a table cell by cell. */
function partsOf(rows: Rows, gutter: number): Fragment[][] | undefined {
  const isLeft = ({ left }: Fragment): boolean => left < gutter;
  const beside = [
    rows.flatMap((row) => row.findLast(isLeft) ?? []),
    rows.flatMap((row) => row.find((one) => !isLeft(one)) ?? []),
  ];
  const shorter = Math.min(...beside.map((lines) => lines.length));
  if (shorter < 2 || !beside.every((lines) => typicalWidth(lines) >= NARROW)) return undefined;
  const all = rows.flat();
  const sides = [all.filter(isLeft), all.filter((one) => !isLeft(one))];
  if (isRightToLeft(all)) sides.reverse();

  const stretches: Fragment[][] = [];
  for (const one of all.toSorted((a, b) => a.order - b.order)) {
    const last = stretches.at(-1);
    if (last && isLeft(last[0] as Fragment) === isLeft(one)) last.push(one);
    else stretches.push([one]);
  }
  const isByRows = stretches.length > 1.5 * shorter;
  if (isByRows) return beside.every(isProse) ? sides : undefined;
  if (stretches.length <= 3) return sides;
  return beside.every((lines) => typicalWidth(lines) >= RUNNING) ? stretches : undefined;
}

function typicalWidth(lines: readonly Fragment[]): number {
  const widths = lines.map(({ left, right, size }) => (right - left) / size).sort((a, b) => a - b);
  return widths[widths.length >> 1] ?? 0;
}

/** The lines of prose go on from one another, where the cells of a table each begin anew. */
function isProse(lines: readonly Fragment[]): boolean {
  const goingOn = lines.filter(({ text }) => /^\p{Ll}/u.test(text)).length;
  const isUnspaced = lines.some(({ text }) => HAS_UNSPACED.test(text));
  const sentences = lines.filter(({ text }) => /[.。，]/.test(text)).length;
  const width = typicalWidth(lines);
  if (goingOn >= lines.length / 3 && !isUnspaced)
    return width >= RUNNING && lines.some(({ text }) => text.includes(' '));
  return width >= WIDE && (sentences > 0 || width >= 1.3 * WIDE);
}
