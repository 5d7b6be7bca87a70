import { type Fragment, joined, splitAtGaps } from './fragments.js';

/** One row of one column. */
export interface TextLine extends Fragment {
  /** More than one if it has gaps as a table does. */
  readonly cells: readonly Fragment[];
  /** From the baseline before. Undefined at the top of a column. */
  readonly drop: number | undefined;
  /** How far it starts from its column's left edge, and ends from the right one. */
  readonly indent: number;
  readonly room: number;
  readonly columnWidth: number;
}

/** In ems. Justified text seldom has a wider space. */
const CELL_GAP = 1.4;
/** The second range is where the Symbol and Wingdings fonts keep their bullets. */
export const BULLET: RegExp = /^(?:[•◦▪▫■□●○‣⁃∙·\uf000-\uf0ff] ?|[-–*∗] )/;
export const NUMBER: RegExp =
  /^(?:(?:\d{1,3}(?:\.\d{1,3})*[.)]|\d{1,3}(?:\.\d{1,3})+|\(?[a-z]\)|\((?:\d{1,3}|[ivx]+)\)|\[\d{1,3}\]) |[\d一二三四五六七八九十]+、|第.{1,4}条)/;

export function linesOf(rows: readonly (readonly Fragment[])[]): TextLine[] {
  const lines = rows.map(joined);
  const left = lines.reduce((least, line) => Math.min(least, line.left), Infinity);
  // A few lines may stick out of the column.
  const right = lines.map((line) => line.right).sort((a, b) => b - a)[Math.floor(lines.length / 10)] ?? 0;
  return lines.map((line, index) => {
    const cells = splitAtGaps(rows[index] ?? [], CELL_GAP).map(joined);
    const label = `${cells[0]?.text} `;
    const isItem = cells.length === 2 && [BULLET, NUMBER].some((marker) => label.replace(marker, '').trim() === '');
    const above = lines[index - 1];
    const place = { indent: line.left - left, room: right - line.right, columnWidth: right - left };
    return { ...line, ...place, cells: isItem ? [line] : cells, drop: above && line.y - above.y };
  });
}
