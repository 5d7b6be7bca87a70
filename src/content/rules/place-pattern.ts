import { literalPattern } from '../../model/rules.js';
import { FIGURE } from '../label.js';
import { PRICE } from '../phrases.js';
import { lineAround, type Place, type Places } from './places.js';

const CONTEXT = 60;
const LONGEST_LINE = 300;
const ANY_FIGURE = String.raw`\d[\d.,:kKM]*`;
/** Another rule may have masked a figure in the context already. */
const FIGURE_OR_MASK = String.raw`[\d…][\d.,:kKM]*`;
/** What a mask leaves in a text. Here it also stands for the other places, whose words may be any. */
const ANY_WORDS = '…';

/**
 * Text patterns for one place, widest first. The words around it are only looked at, so nothing else is masked.
 * A place with no word beside it gets none, since any other figure on the page would match too.
 */
export function patternsFor(place: Place, { text, places }: Places): string[] {
  const [lineStart, lineEnd] = lineAround(text, place);
  const [start, end] = place.kind === 'figure' ? figureIn(place) : [place.start, place.end];
  const context = (from: number, to: number): string =>
    places
      .filter((other) => other !== place && other.kind !== 'figure' && other.start >= from && other.end <= to)
      .reduceRight(
        (words, other) => words.slice(0, other.start - from) + ANY_WORDS + words.slice(other.end - from),
        text.slice(from, to),
      );
  const [before, after] = [context(lineStart, start), context(end, lineEnd)];
  if (!/\p{L}/u.test(before + after)) return [];
  const lead = before.length > CONTEXT ? before.slice(-CONTEXT).replace(/^\S{0,20}\s/, '') : before;
  const trail = after.length > CONTEXT ? after.slice(0, CONTEXT).replace(/\s\S{0,20}$/, '') : after;
  const body = bodyOf(place, text.slice(start, end));
  // A figure in the context may move too, unless only that figure tells this line from its like.
  return [
    ...new Set(
      [FIGURE_OR_MASK, undefined].map((figure) => {
        const [left, right] =
          place.after === ''
            ? [`${source(lead.trimEnd(), figure)}\\s*`, `\\s*${source(trail.trimStart(), figure)}`]
            : [source(lead, figure), source(trail, figure)];
        const opening = lead === '' ? '^' : `(?<=${lead === before ? '^' : ''}${left})`;
        const closing = trail === '' ? '$' : `(?=${right}${trail === after ? '$' : ''})`;
        return `/${opening}${body}${closing}/m`;
      }),
    ),
  ];
}

/** Patterns for a whole line as it was and as it is, and for no other wording. */
export function patternsForWordings({ before, after }: Place): string[] {
  const lines = [before, after].flatMap((text) => text.split('\n')).filter((line) => line !== '');
  const isUsable = lines.every((line) => line.length <= LONGEST_LINE && /\p{L}/u.test(line));
  return isUsable ? lines.map((line) => `/^${source(line, undefined, true)}$/m`) : [];
}

/** A currency sign or a unit stays outside, so that its change is still seen. */
function figureIn({ after, start }: Place): [start: number, end: number] {
  const figures = [...after.matchAll(FIGURE)];
  const last = figures.at(-1) as RegExpExecArray;
  return [start + (figures[0]?.index ?? 0), start + last.index + last[0].length];
}

function bodyOf({ kind, before, after }: Place, shown: string): string {
  if (kind === 'figure') return source(shown, ANY_FIGURE);
  if (before === '' || after === '') return source(before + after, ANY_FIGURE);
  const longest = Math.max(2 * before.length, 2 * after.length, 30);
  return `[^${/\d/.test(before + after) ? '' : '\\d'}\\t\\n]{1,${longest}}?`;
}

/** A diff shows a row's tabs as bars, and an empty cell as `∅`. */
function source(text: string, figure?: string, isWording = false): string {
  const signs = new RegExp(`((?:\\s*[|∅])+\\s*|${ANY_WORDS}|${FIGURE.source})`);
  const pieces = text.split(signs);
  const spelt = (piece: string, index: number): string => {
    if (piece === ANY_WORDS) return '.*?';
    if (!/^\d/.test(piece)) return '[\\s|]+';
    // Only a figure that is part of a name, as in "Kettle 2 L", is ever spelt out. Any other may be a price.
    const isInName = /\p{L} ?$/u.test(pieces[index - 1] ?? '') && !PRICE.test(piece + pieces[index + 1]);
    return figure ?? (isInName || isWording ? literalPattern(piece) : FIGURE_OR_MASK);
  };
  return pieces
    .map((piece, index) => (index % 2 === 1 ? spelt(piece, index) : piece.split(' ').map(literalPattern).join(' ')))
    .join('');
}
