import type { SnapshotElement } from '../../../model/snapshot.js';
import { element, table } from '../elements.js';
import { lengthOf } from './fragments.js';
import { LineJoiner } from './line-joiner.js';
import { BULLET, type TextLine } from './lines.js';
import { type BodyType, bodyTypeOf, ENDS_SENTENCE, isLarge, type Paragraph, paragraphsOf } from './paragraphs.js';

/** In characters: of a heading in large type, and of one that only its font marks. */
const [LONGEST_HEADING, LONGEST_SMALL_HEADING] = [200, 70];
const DEEPEST_INDENT = 40;

/** Writes a document's lines as headings, paragraphs, lists, tables and code. */
export function elementsOf(lines: readonly TextLine[]): SnapshotElement[] {
  const body = bodyTypeOf(lines);
  const paragraphs = paragraphsOf(lines, body);
  const joiner = new LineJoiner(lines.map(({ text }) => text));
  const headings = new Set(paragraphs.filter((one, index) => isHeading(one, paragraphs[index + 1], body)));
  const sizes = [...new Set([...headings].map((one) => Math.round(one.lines[0].size)))].sort((a, b) => b - a);
  const elements: SnapshotElement[] = [];
  let items: SnapshotElement[] = [];
  for (const paragraph of paragraphs) {
    const { kind, lines: own } = paragraph;
    const text = joiner.join(own.map((line) => line.text));
    if (kind === 'text' && BULLET.test(text)) {
      if (items.length === 0) elements.push(element('ul', items));
      items.push(element('li', [text.replace(BULLET, '')]));
      continue;
    }
    items = [];
    const level = Math.min(sizes.indexOf(Math.round(own[0].size)) + 1, 6);
    if (kind === 'table') elements.push(table(gridOf(own)));
    else if (kind === 'code') elements.push(element('pre', [codeOf(own)]));
    else elements.push(element(headings.has(paragraph) ? `h${level}` : 'p', [text]));
  }
  return elements;
}

/** A PDF does not say which font is bold. A short line in a font of its own, above body text, is taken for a heading. */
function isHeading({ kind, lines }: Paragraph, next: Paragraph | undefined, body: BodyType): boolean {
  const [first] = lines;
  if (kind !== 'text' || !/\p{L}{2}/u.test(first.text)) return false;
  if (isLarge(first, body)) return lengthOf(lines) <= LONGEST_HEADING;
  const below = next?.lines[0];
  return (
    lines.length === 1 &&
    first.text.length <= LONGEST_SMALL_HEADING &&
    first.size >= body.size &&
    first.font !== body.font &&
    first.cells.length === 1 &&
    /^[\p{Lu}\p{Lo}\d§]/u.test(first.text) &&
    !ENDS_SENTENCE.test(first.text) &&
    below?.font === body.font &&
    below.size === body.size
  );
}

/** Cells that overlap share a column, so that an empty cell does not move those after it. */
function gridOf(rows: readonly TextLine[]): string[][] {
  const starts: number[] = [];
  let right = -Infinity;
  for (const cell of rows.flatMap(({ cells }) => cells).sort((a, b) => a.left - b.left)) {
    if (cell.left > right) starts.push(cell.left);
    right = Math.max(right, cell.right);
  }
  return rows.map(({ cells }) => {
    const texts: string[] = [];
    for (const { left, text } of cells) {
      const column = starts.findLastIndex((start) => start <= left);
      while (texts.length < column) texts.push('');
      texts.push(text);
    }
    return texts;
  });
}

function codeOf(lines: readonly TextLine[]): string {
  const edge = lines.reduce((least, { left }) => Math.min(least, left), Infinity);
  const indentOf = ({ left, size }: TextLine): number =>
    Math.min(Math.round((left - edge) / (0.55 * size)), DEEPEST_INDENT);
  return lines.map((line) => ' '.repeat(indentOf(line)) + line.text).join('\n');
}
