import { commonest, type Fragment, joined, rowsOf, type Sheet } from './fragments.js';

/** The shares of a page's height, from either edge: where no text starts, and where a running line or a page number may stand. */
const [BARE_MARGIN, MARGIN, NUMBER_MARGIN] = [0.075, 0.15, 0.22];
const MOST_ROWS = 3;
/** In ems, from a running line's baseline to that of the text. */
const LEAST_GAP = 1.8;
const PAGE_NUMBER =
  /^[-–—[(\s]*(?:\p{L}{1,6}\.? ?)??(\d{1,4}|\b[ivxlc]{1,6}\b)(?: ?(?:\/|\p{L}{2,3}) ?\d{1,4})?[-–—\])\s页頁]*$/u;
const ROMAN: Record<string, number> = { i: 1, v: 5, x: 10, l: 50, c: 100 };

/** A row near the top or the bottom of a page, which stands apart from the text. */
interface Candidate {
  readonly row: readonly Fragment[];
  /** It is a running line if as many pages as a key asks for have that key. */
  readonly keys: readonly (readonly [key: string, pages: number])[];
}

/** Drops running headers and footers: the rows in a margin that recur at one height, alike but for the page's number. */
export function withoutRunningLines(sheets: readonly Sheet[]): Sheet[] {
  const bodySize = commonest(
    sheets.flatMap(({ fragments }) => fragments),
    ({ size }) => size,
  );
  const edges = sheets.map((sheet, index) => {
    const rows = rowsOf(sheet.fragments);
    return [
      candidatesIn(rows, 0, sheet, index, bodySize),
      candidatesIn(rows.toReversed(), sheet.height, sheet, index, bodySize),
    ];
  });
  const counts = new Map<string, number>();
  for (const own of edges)
    for (const key of new Set(own.flat().flatMap(({ keys }) => keys.map(([name]) => name))))
      counts.set(key, (counts.get(key) ?? 0) + 1);
  const isRunning = ({ keys }: Candidate): boolean => keys.some(([key, pages]) => (counts.get(key) ?? 0) >= pages);
  return sheets.map((sheet, index) => {
    const dropped = new Set(
      (edges[index] ?? [])
        .flat()
        .filter(isRunning)
        .flatMap(({ row }) => row),
    );
    return { ...sheet, fragments: sheet.fragments.filter((fragment) => !dropped.has(fragment)) };
  });
}

/** The rows come in order from the edge. */
function candidatesIn(
  rows: readonly Fragment[][],
  edge: number,
  { height }: Sheet,
  page: number,
  bodySize: number,
): Candidate[] {
  const lines = rows.slice(0, MOST_ROWS + 1).map(joined);
  const depthOf = ({ y }: Fragment): number => Math.abs(y - edge) / height;
  const isInMargin = (line: Fragment, index: number): boolean => {
    if (index === 0 && PAGE_NUMBER.test(line.text)) return depthOf(line) < NUMBER_MARGIN;
    const mayBeText = line.size > 1.15 * bodySize || (line.size >= bodySize && /[.。:,]$/.test(line.text));
    return depthOf(line) < (mayBeText ? BARE_MARGIN : MARGIN);
  };
  let count = 0;
  for (const [index, line] of lines.slice(0, MOST_ROWS).entries()) {
    if (!isInMargin(line, index)) break;
    if (Math.abs((lines[index + 1]?.y ?? Infinity) - line.y) >= LEAST_GAP * Math.min(line.size, bodySize))
      count = index + 1;
  }
  return rows.slice(0, count).map((row, index) => {
    const line = lines[index] as Fragment;
    const slot = `${edge === 0 ? 'top' : 'bottom'} ${Math.round(Math.abs(line.y - edge) / 3)}`;
    const isLarge = line.size > 1.15 * bodySize;
    const keys = isLarge ? [[line.text, 2] as const] : keysOf(line.text, row, page + 1, edge > 0);
    return { row, keys: keys.map(([key, pages]) => [`${slot} ${key}`, pages] as const) };
  });
}

/** A page's number is known by keeping its distance from the count of pages. */
function keysOf(text: string, row: readonly Fragment[], page: number, isFooter: boolean): Candidate['keys'] {
  const keys: [string, number][] = [[text, 2]];
  for (const { 0: digits, index } of text.matchAll(/\d+/g))
    keys.push([`${text.slice(0, index)}#${Number(digits) - page}${text.slice(index + digits.length)}`, 2]);
  // Beside its number, a header may name the section of the moment.
  for (const end of new Set([row[0], row.at(-1)])) {
    const [, number] = PAGE_NUMBER.exec(end?.text ?? '') ?? [];
    if (number === undefined) continue;
    const offset = valueOfNumeral(number) - page;
    const isPlain = offset === 0 && (isFooter || !/^\p{L}+\.? ?\d+$/u.test(text));
    keys.push([`#${offset}`, row.length > 1 ? 3 : isPlain ? 1 : 2]);
  }
  return keys;
}

function valueOfNumeral(numeral: string): number {
  if (/\d/.test(numeral)) return Number(numeral);
  const values = [...numeral].map((letter) => ROMAN[letter] ?? 0);
  return values.reduce((sum, value, index) => sum + (value < (values[index + 1] ?? 0) ? -value : value), 0);
}
