import { HAS_UNSPACED } from './fragments.js';

const WORD = /\p{L}+(?:-\p{L}+)*/gu;
/** No word is longer, and so no more of a paragraph is searched for its last. */
const LONGEST_WORD = 60;

/** Joins the lines of paragraphs. The document's own words tell a hyphen that breaks a word from one that belongs to it. */
export class LineJoiner {
  readonly #words = new Set<string>();

  constructor(lines: readonly string[]) {
    for (const line of lines) for (const word of line.toLowerCase().match(WORD) ?? []) this.#words.add(word);
  }

  join(lines: readonly string[]): string {
    const pieces = lines.map((line, index) => {
      const next = lines[index + 1];
      return next === undefined ? line : this.#leadingTo(line, next);
    });
    return pieces.join('').replaceAll('\u00ad', '');
  }

  #leadingTo(line: string, next: string): string {
    const end = line.slice(-LONGEST_WORD);
    const [, head] = /([\p{L}-]*\p{L})[-\u2010]$/u.exec(end) ?? [];
    const [tail] = /^\p{L}+/u.exec(next) ?? [];
    if (head && tail) return this.#isBroken(head, tail) ? line.slice(0, -1) : line;
    const isUnspaced = [end.slice(-1), next.charAt(0)].some((character) => HAS_UNSPACED.test(character));
    return isUnspaced || /(\S[-\u2010–—]|\u00ad|:\/\/\S*[/_])$/.test(end) ? line : `${line} `;
  }

  #isBroken(head: string, tail: string): boolean {
    const has = (word: string): boolean => this.#words.has(word.toLowerCase());
    if (has(head + tail)) return true;
    if (has(`${head}-${tail}`) || head.includes('-') || head.length === 1) return false;
    const isCapital = (word: string): boolean => word === word.toUpperCase();
    return isCapital(head) ? isCapital(tail) : /^\p{Ll}/u.test(tail);
  }
}
