import { commonest, HAS_UNSPACED, isRightToLeft } from './fragments.js';
import { BULLET, NUMBER, type TextLine } from './lines.js';

export interface Paragraph {
  readonly kind: 'text' | 'code' | 'table';
  readonly lines: [TextLine, ...TextLine[]];
}

/** How most of a document is set. */
export interface BodyType {
  readonly size: number;
  readonly font: string;
  readonly isMonospaced: boolean;
  /** From baseline to baseline, in ems. */
  readonly leading: number;
}

export const ENDS_SENTENCE: RegExp = /[.!?:;。！？：；]["'”’)）」\]]*$/;
const MOST_FOOTNOTES = 20;
const USUAL_LEADING = 1.25;
const WIDEST_LEADING = 2.5;

export function bodyTypeOf(lines: readonly TextLine[]): BodyType {
  const size = commonest(lines, (line) => line.size);
  const body = lines.filter((line) => line.size === size);
  // Only a line that carries a sentence on is sure to be in the paragraph of the line before.
  const wrapped = lines.filter((line, index) => {
    const follows = line.size === size && line.drop && line.drop < WIDEST_LEADING * size && line.cells.length === 1;
    return follows && lines[index - 1]?.size === size && !ENDS_SENTENCE.test(lines[index - 1]?.text ?? '');
  });
  const leading = wrapped.length > 0 ? commonest(wrapped, ({ drop = 0 }) => Math.round(drop)) / size : USUAL_LEADING;
  const isMonospaced = commonest(body, (line) => line.isMonospaced);
  return { size, leading, isMonospaced, font: commonest(body, ({ font }) => font) };
}

/** A paragraph may go on in the next column, or on the next page. */
export function paragraphsOf(lines: readonly TextLine[], body: BodyType): Paragraph[] {
  const paragraphs: Paragraph[] = [];
  let open: Paragraph | undefined;
  for (const [index, line] of lines.entries()) {
    const isRow = (other: TextLine | undefined): boolean => (other?.cells.length ?? 0) > 1;
    const isInTable = isRow(line) && (isRow(lines[index - 1]) || isRow(lines[index + 1])) && !isLarge(line, body);
    const last: Paragraph | undefined = interruptedBy(paragraphs, line) ?? open;
    const isCode = line.isMonospaced && !body.isMonospaced;
    const kind = isCode ? 'code' : isInTable ? 'table' : 'text';
    const endsProse = isCode && last?.kind === 'text' && !ENDS_SENTENCE.test(lines[index - 1]?.text ?? '');
    const isNear = (line.drop ?? 0) < (kind === 'table' ? 4 : 2.5) * line.size;
    const isProse = last?.kind === 'text' && (kind === 'text' || endsProse);
    if (last && (isProse ? goesOn(last, line, body) : last.kind === kind && isNear)) {
      last.lines.push(line);
      open = last;
    } else {
      open = { kind, lines: [line] };
      paragraphs.push(open);
    }
  }
  return paragraphs;
}

/** The paragraph that a column's first line carries on, if footnotes in smaller type have come between. */
function interruptedBy(paragraphs: readonly Paragraph[], { drop, text, size }: TextLine): Paragraph | undefined {
  if (drop !== undefined || !/^\p{Ll}/u.test(text)) return undefined;
  const above = paragraphs.slice(-MOST_FOOTNOTES).findLast(({ lines }) => lines[0].size > 0.93 * size);
  return above?.kind === 'text' && !ENDS_SENTENCE.test(above.lines.at(-1)?.text ?? '') ? above : undefined;
}

export function isLarge({ size }: TextLine, body: BodyType): boolean {
  return size >= 1.14 * body.size;
}

function goesOn({ lines }: Paragraph, line: TextLine, body: BodyType): boolean {
  const last = lines.at(-1) as TextLine;
  const { size, drop, text } = line;
  if (Math.abs(size - last.size) > 0.07 * size || BULLET.test(text)) return false;
  if (drop !== undefined && drop > 1.2 * Math.max(body.leading, 1.1) * size) return false;
  const hasEnded = ENDS_SENTENCE.test(last.text);
  if (NUMBER.test(text) && (hasEnded || NUMBER.test(lines[0].text) || isShort(last, line))) return false;
  if (isLarge(line, body)) return drop !== undefined;
  if (!hasEnded && /^\p{Ll}/u.test(text)) return true;
  if (isShort(last, line)) return false;
  const isHanging = lines.length === 1 && (BULLET.test(last.text) || NUMBER.test(last.text));
  if (drop === undefined) return !hasEnded && line.font === last.font;
  return (
    !hasEnded ||
    isHanging ||
    isRightToLeft([line]) ||
    Math.abs(line.indent - (lines.length > 1 ? last.indent : Math.min(last.indent, line.indent))) < 0.7 * size
  );
}

/** Whether the next line's first word would have fitted on a line, with room to spare. */
function isShort(line: TextLine, next: TextLine): boolean {
  const letters = HAS_UNSPACED.test(next.text.charAt(0)) ? 1 : `${next.text} `.indexOf(' ') + 1;
  const word = ((next.right - next.left) * letters) / next.text.length;
  const room = isRightToLeft([line]) ? line.indent : line.room;
  return room > word + (ENDS_SENTENCE.test(line.text) ? 0.08 : 0.2) * line.columnWidth;
}
