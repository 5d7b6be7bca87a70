import type { Hunk } from '../../model/change.js';
import { shapeOf } from '../label.js';

/** One thing that changed in a passage: a figure, some words, or a whole line. */
export interface Place {
  readonly kind: 'figure' | 'words' | 'line';
  readonly before: string;
  readonly after: string;
  /** Where `after` stands in the passage's later text. */
  readonly start: number;
  readonly end: number;
}

/** A passage as the later version has it, with the places that changed, in order. */
export interface Places {
  readonly text: string;
  readonly places: readonly Place[];
}

type Edit = Omit<Place, 'kind'>;

/** A diff sets lines and the cells of a row apart with these. */
const SEPARATORS = ['\n', ' | '];
const BORDER = /\n| \| /g;

/** A diff runs neighbouring edits together, as with a price and the count in the next cell. This parts them again. */
export function placesOf({ spans }: Hunk): Places {
  let text = '';
  const edits: Edit[] = [];
  spans.forEach(({ kind, text: words }, index) => {
    const [previous, next] = [spans[index - 1], spans[index + 1]];
    if (kind === 'added')
      edits.push(...split(previous?.kind === 'removed' ? previous.text : '', words, text.length, SEPARATORS));
    else if (kind === 'removed' && next?.kind !== 'added')
      edits.push(...words.split(BORDER).map((before) => ({ before, after: '', start: text.length, end: text.length })));
    if (kind !== 'removed') text += words;
  });
  const byCell = new Map<number, Edit[]>();
  for (const edit of edits.filter(({ before, after }) => before !== after)) {
    const [start] = cellAround(text, edit);
    if (!byCell.get(start)?.push(edit)) byCell.set(start, [edit]);
  }
  return { text, places: [...byCell.values()].flatMap((inCell) => placesIn(text, inCell)) };
}

/** The range of the line that holds a place. */
export function lineAround(text: string, { start, end }: Pick<Place, 'start' | 'end'>): [start: number, end: number] {
  const last = text.indexOf('\n', end);
  return [start === 0 ? 0 : text.lastIndexOf('\n', start - 1) + 1, last < 0 ? text.length : last];
}

function cellAround(text: string, edit: Edit): [start: number, end: number] {
  const [start, end] = lineAround(text, edit);
  const [left, right] = [text.slice(start, edit.start).lastIndexOf(' | '), text.slice(edit.end, end).indexOf(' | ')];
  return [left < 0 ? start : start + left + 3, right < 0 ? end : edit.end + right];
}

function split(before: string, after: string, start: number, [separator = ' ', ...finer]: readonly string[]): Edit[] {
  const [old, fresh] = [before.split(separator), after.split(separator)];
  const isPaired = old.length === fresh.length;
  const isWords = separator === ' ';
  if (isWords && !(isPaired && fresh.some((word, index) => isFigure(old[index] as string, word))))
    return [{ before, after, start, end: start + after.length }];
  let next = start;
  return fresh.flatMap((piece, index) => {
    const [at, was] = [next, isPaired ? (old[index] as string) : index === 0 ? before : ''];
    next += piece.length + separator.length;
    return isWords ? { before: was, after: piece, start: at, end: at + piece.length } : split(was, piece, at, finer);
  });
}

function isFigure(before: string, after: string): boolean {
  return /\d/.test(after) && shapeOf(before) === shapeOf(after);
}

/** A line that is mostly new, as a rotating ad is, counts as one place even if it shares a word with the old one. */
function placesIn(text: string, edits: readonly Edit[]): Place[] {
  const [start, end] = cellAround(text, edits[0] as Edit);
  const wordings = edits.filter(({ before, after }) => !isFigure(before, after));
  const edited = edits.reduce((sum, { after }) => sum + after.length, 0);
  if (wordings.length > 1 && edited > (end - start) / 2) {
    const before = edits.reduceRight(
      (line, edit) => line.slice(0, edit.start - start) + edit.before + line.slice(edit.end - start),
      text.slice(start, end),
    );
    return [{ kind: 'line', before, after: text.slice(start, end), start, end }];
  }
  return edits.map((edit) => {
    const isWhole = edit.start === start && edit.end === end;
    return { ...edit, kind: isFigure(edit.before, edit.after) ? 'figure' : isWhole ? 'line' : 'words' };
  });
}
