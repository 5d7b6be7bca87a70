import type { Hunk, Span } from '../../model/change.js';
import { literalPattern } from '../../model/rules.js';

const CONTEXT_WORDS = 5;
const MOST_LINES = 10;
const NUMBER = /\d(?:[\d.,:]*\d)?/g;

/** The lines of a hunk that hold an edit. */
function editedLines(hunk: Hunk): Span[][] {
  return linesOf(hunk).filter((line) => line.some(({ kind }) => kind !== 'kept'));
}

function linesOf({ spans }: Hunk): Span[][] {
  const lines: Span[][] = [[]];
  for (const { kind, text } of spans)
    for (const [index, piece] of text.replaceAll(' | ', ' ').split('\n').entries()) {
      if (index > 0) lines.push([]);
      if (piece !== '') lines.at(-1)?.push({ kind, text: piece });
    }
  return lines;
}

/** Text patterns that cover a hunk's edits by the words around them, as in "Visitors today: *". */
export function patternsByContext(hunk: Hunk): string[] {
  const patterns = editedLines(hunk).flatMap((line) => {
    if (!line.some(({ kind, text }) => kind === 'kept' && /\p{L}/u.test(text))) return [];
    const pieces = line.map(({ kind, text }, index) => {
      if (kind !== 'kept') return '*';
      const words = text.split(/(?<=\s)/);
      const opening = words.slice(0, CONTEXT_WORDS + 1).join('');
      const [head, tail] = [opening.slice(0, 40), words.slice(-CONTEXT_WORDS).join('').slice(-40)];
      if (index === 0 || index === line.length - 1) return index === 0 ? tail : head;
      return text.length > 80 ? `${head}*${tail}` : text;
    });
    return pieces
      .join('')
      .replace(/\*(\s*\*)+/g, '*')
      .trim();
  });
  return [...new Set(patterns)];
}

/** Regular expressions for a hunk's lines with any other numbers in them, if only numbers changed. */
export function patternsByShape(hunk: Hunk): string[] {
  const patterns = editedLines(hunk).flatMap((line) => {
    const [before, after] = (['added', 'removed'] as const).map((other) => {
      const side = line.flatMap(({ kind, text }) => (kind === other ? [] : text)).join('');
      return side.trim().split(NUMBER).map(literalPattern).join('[\\d.,:]+');
    });
    return after && before === after && after.length < 120 ? `/^${after}$/` : [];
  });
  return [...new Set(patterns)];
}

/** Text patterns for the whole lines that came or went, or for the line whose link has changed. */
export function patternsByStart(hunk: Hunk): string[] {
  const edited = editedLines(hunk);
  const whole =
    edited.length > 0 ? edited.filter((line) => line.every(({ kind }) => kind !== 'kept')) : linesOf(hunk).slice(-1);
  const patterns = whole.flat().flatMap(({ text }) => {
    const words = text.trim().split(/(?<=\s)/, 2 * CONTEXT_WORDS);
    const start = words.join('').slice(0, 80);
    return /\p{L}/u.test(start) ? start + (start === text.trim() ? '' : '*') : [];
  });
  return [...new Set(patterns)].slice(0, MOST_LINES);
}
