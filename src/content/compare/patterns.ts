import type { Hunk, Span } from '../../model/change.js';

const CONTEXT_WORDS = 5;
const NUMBER = /\d(?:[\d.,:]*\d)?/g;

/** The lines of a hunk that hold an edit. An edit that runs over several lines has no one line to be known by. */
function editedLines({ spans }: Hunk): Span[][] {
  const lines: Span[][] = [[]];
  for (const { kind, text } of spans)
    for (const [index, piece] of text.replaceAll(' | ', ' ').split('\n').entries()) {
      if (index > 0) lines.push([]);
      if (piece !== '') lines.at(-1)?.push({ kind, text: piece });
    }
  return lines.filter((line) => line.some(({ kind }) => kind !== 'kept'));
}

/** Text patterns that cover a hunk's edits by the words around them, as in "Visitors today: *". */
export function patternsByContext(hunk: Hunk): string[] {
  const patterns = editedLines(hunk).flatMap((line) => {
    if (!line.some(({ kind, text }) => kind === 'kept' && /\p{L}/u.test(text))) return [];
    const pieces = line.map(({ kind, text }, index) => {
      if (kind !== 'kept') return '*';
      const words = text.split(/(?<=\s)/);
      if (index === 0) return words.slice(-CONTEXT_WORDS).join('').slice(-80);
      return index === line.length - 1
        ? words
            .slice(0, CONTEXT_WORDS + 1)
            .join('')
            .slice(0, 80)
        : text.length > 80
          ? '*'
          : text;
    });
    return pieces
      .join('')
      .replace(/\*(\s*\*)+/g, '*')
      .trim();
  });
  return [...new Set(patterns)];
}

/** Regular expressions for a hunk's lines with any other numbers in them, if only numbers moved. */
export function patternsByShape(hunk: Hunk): string[] {
  const patterns = editedLines(hunk).flatMap((line) => {
    const [before, after] = (['added', 'removed'] as const).map((other) =>
      line
        .flatMap(({ kind, text }) => (kind === other ? [] : text))
        .join('')
        .trim()
        .split(NUMBER)
        .map((piece) => piece.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replace(/\s+/g, '\\s+'))
        .join('[\\d.,:]+'),
    );
    return after && before === after && after.length < 120 ? `/^${after}$/` : [];
  });
  return [...new Set(patterns)];
}
