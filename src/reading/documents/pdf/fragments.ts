import type { PageViewport } from 'pdfjs-dist';
import type { TextContent, TextItem } from 'pdfjs-dist/types/src/display/api.js';
import { UNSPACED_SCRIPTS } from '../../../model/unspaced.js';

/** Text on one baseline, without a gap that could part columns. Lengths are in points, and `y` grows downwards. */
export interface Fragment {
  readonly text: string;
  readonly left: number;
  readonly right: number;
  readonly y: number;
  readonly size: number;
  /** That of most of its text. */
  readonly font: string;
  readonly isMonospaced: boolean;
  /** Its place in the order in which the page is drawn. */
  readonly order: number;
}

/** One page of a PDF. */
export interface Sheet {
  readonly height: number;
  /** The text that runs the way most of it does. */
  readonly fragments: readonly Fragment[];
  /** The text of each other direction, such as a stamp along the margin. */
  readonly turned: readonly (readonly Fragment[])[];
}

/** These are in ems: the least gap that is a space, the least that ends a fragment, and how far a script leaves its baseline. */
const [SPACE, WIDE_GAP, SHIFT] = [0.13, 0.8, 0.5];
const UNSPACED = `[${UNSPACED_SCRIPTS}ー\\u3001-\\u303f\\uff01-\\uff65]`;
export const HAS_UNSPACED: RegExp = new RegExp(UNSPACED, 'u');
const BETWEEN_UNSPACED = new RegExp(`(?<=${UNSPACED}) (?=${UNSPACED})`, 'gu');
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}]/gu;
/** A font draws a radical and its character with one glyph, which is then often mapped back to the radical. */
const RADICALS = /[\u2e80-\u2fdf]/g;
/** The simplified radicals that Unicode gives no equivalent, each before its character. */
const SIMPLIFIED =
  '⺠民⻄西⻅见⻆角⻉贝⻋车⻓长⻔门⻘青⻙韦⻚页⻛风⻜飞⻝食⻢马⻣骨⻤鬼⻥鱼⻦鸟⻨麦⻩黄⻬齐⻮齿⻰龙⻳龟';
/** TeX's older fonts draw an accent by itself, before its letter. */
const LOOSE_ACCENT = /([¨´˜¸ˆˇ˘˚˝])(\p{L})/gu;
const COMBINING: Record<string, string> = { ˆ: '\u0302', ˇ: '\u030c' };

export function sheetOf({ items, styles }: TextContent, viewport: PageViewport): Sheet {
  const [va = 1, vb = 0, vc = 0, vd = 1] = viewport.transform;
  const byAngle = new Map<number, Fragment[]>();
  const drawn = new Set<string>();
  for (const [order, { str, transform, width, height, fontName }] of (items as TextItem[]).entries()) {
    if (str.trim() === '') continue;
    const [a, b, c, d, e, f] = transform as [number, number, number, number, number, number];
    const [x, y] = viewport.convertToViewportPoint(e, f) as [number, number];
    // Some programs make text bold by drawing it twice.
    const place = `${Math.round(x)} ${Math.round(y)} ${str}`;
    if (drawn.has(place)) continue;
    drawn.add(place);
    const { vertical, fontFamily } = styles[fontName] ?? {};
    // A mirrored glyph still stands upright in its line.
    const [dx, dy] = a * d < b * c && d > 0 ? [d, -c] : [a, b];
    const turn = Math.atan2(vb * dx + vd * dy, va * dx + vc * dy) + (vertical ? Math.PI / 2 : 0);
    const angle = (Math.round((turn * 12) / Math.PI) + 24) % 24;
    const [cos, sin] = [Math.cos((angle * Math.PI) / 12), Math.sin((angle * Math.PI) / 12)];
    const left = x * cos + y * sin;
    const runs = byAngle.get(angle) ?? [];
    byAngle.set(angle, runs);
    runs.push({
      text: str,
      left,
      right: left + Math.abs(vertical ? height : width),
      y: y * cos - x * sin,
      size: Math.round(2 * (Math.abs(a * d - b * c) / Math.hypot(a, b) || 1)) / 2 || 1,
      font: fontName,
      isMonospaced: fontFamily === 'monospace' && !HAS_UNSPACED.test(str),
      order,
    });
  }
  const [fragments = [], ...turned] = [...byAngle.values()]
    .sort((one, other) => lengthOf(other) - lengthOf(one))
    .map((runs) => rowsOf(chained(runs)).flatMap((row) => splitAtGaps(row, WIDE_GAP).map(joined)));
  return { height: viewport.height, fragments, turned };
}

/** Joins the runs that are drawn one after the other along a line, so that none is taken for part of another column's row. */
function chained(runs: readonly Fragment[]): Fragment[] {
  const chains: Fragment[][] = [];
  for (const [index, run] of runs.entries()) {
    const last = runs[index - 1];
    const em = Math.max(run.size, last?.size ?? 0);
    const isNext =
      last && run.left >= last.left && Math.abs(run.left - last.right) <= WIDE_GAP * Math.min(run.size, last.size);
    if (isNext && Math.abs(run.y - last.y) <= SHIFT * em) chains.at(-1)?.push(run);
    else chains.push([run]);
  }
  return chains.map(joined);
}

export function lengthOf(fragments: readonly { readonly text: string }[]): number {
  return fragments.reduce((sum, { text }) => sum + text.length, 0);
}

/** The value that most of the text has. */
export function commonest<Item extends { readonly text: string }, Value>(
  items: readonly Item[],
  read: (item: Item) => Value,
): Value {
  const lengths = new Map<Value, number>();
  for (const item of items) lengths.set(read(item), (lengths.get(read(item)) ?? 0) + item.text.length);
  return [...lengths].sort((one, other) => other[1] - one[1])[0]?.[0] as Value;
}

/** Groups by baseline, from the top, and each row from the left. */
export function rowsOf(fragments: readonly Fragment[]): Fragment[][] {
  const rows: Fragment[][] = [];
  let longest: Fragment | undefined;
  for (const one of fragments.toSorted((a, b) => a.y - b.y)) {
    // A drop cap is no measure of how far the lines beside it are apart.
    const em = longest && Math.min(Math.max(one.size, longest.size), 1.5 * Math.min(one.size, longest.size));
    if (longest && em && one.y - longest.y <= SHIFT * em) {
      rows.at(-1)?.push(one);
      if (one.size * one.text.length > longest.size * longest.text.length) longest = one;
    } else {
      rows.push([one]);
      longest = one;
    }
  }
  return rows.map((row) => row.sort((a, b) => a.left - b.left));
}

/** Cuts a row wherever it has a gap of so many ems. */
export function splitAtGaps(row: readonly Fragment[], ems: number): Fragment[][] {
  const parts: Fragment[][] = [];
  let [right, size] = [-Infinity, 0];
  for (const one of row) {
    if (one.left - right > ems * Math.min(size, one.size)) parts.push([]);
    parts.at(-1)?.push(one);
    [right, size] = [Math.max(right, one.right), one.size];
  }
  return parts;
}

export function isRightToLeft(fragments: readonly Fragment[]): boolean {
  const count = fragments.reduce((sum, { text }) => sum + (text.match(RIGHT_TO_LEFT)?.length ?? 0), 0);
  return count > lengthOf(fragments) / 2;
}

/** Makes one fragment of neighbours in a row. */
export function joined(parts: readonly Fragment[]): Fragment {
  const first = parts[0] as Fragment;
  const pieces = parts.flatMap((one, index) => {
    const before = parts[index - 1];
    // Without the space, a raised or lowered digit would become part of the number before it.
    const isScript =
      before && Math.abs(one.y - before.y) > 0.2 * one.size && /\d$/.test(before.text) && /^\d/.test(one.text);
    return before && (isScript || one.left - before.right > SPACE * one.size) ? [' ', one.text] : [one.text];
  });
  const text = tidied((isRightToLeft(parts) ? pieces.reverse() : pieces).join(''));
  if (parts.length === 1) return { ...first, text };
  return {
    ...first,
    text,
    right: parts.reduce((most, { right }) => Math.max(most, right), first.right),
    y: commonest(parts, ({ y }) => y),
    size: commonest(parts, ({ size }) => size),
    font: commonest(parts, ({ font }) => font),
    isMonospaced: parts.every(({ isMonospaced }) => isMonospaced),
  };
}

function tidied(text: string): string {
  const spaced = text.replace(/\s+/g, ' ').trim();
  if (!/[^ -~]/.test(spaced)) return spaced;
  const character = (radical: string): string =>
    SIMPLIFIED.includes(radical) ? SIMPLIFIED.charAt(SIMPLIFIED.indexOf(radical) + 1) : radical.normalize('NFKC');
  const accented = (whole: string, accent: string, letter: string): string => {
    const composed = (letter.replace('ı', 'i') + (COMBINING[accent] ?? accent.normalize('NFKD').trim())).normalize();
    return composed.length === 1 ? composed : whole;
  };
  return spaced.replace(RADICALS, character).replace(BETWEEN_UNSPACED, '').replace(LOOSE_ACCENT, accented);
}
