import { LIMITS } from './limits.js';
import { segmentsOf, UNSPACED_SCRIPTS } from './unspaced.js';

const UNSPACED = new RegExp(`[${UNSPACED_SCRIPTS}]`, 'gu');
/** Thai is the first such script in Unicode. A plain range passes over other text many times faster than the scripts' names. */
const MAY_BE_UNSPACED = /[\u0e00-\uffff]+/g;
const WORD = /[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu;

const UNSPACED_LETTER = new RegExp(`[${UNSPACED_SCRIPTS}]\\p{M}*`, 'gu');
/** Marks that a writer may leave out: accents, Hebrew and Arabic vowel points, and variation selectors. */
const OPTIONAL_MARKS = /(?=\p{M})(?:[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]|\u0670|\u20e3|\p{VS})/gu;
/** Unicode does not take these letters apart. */
const PLAIN_LETTERS: Readonly<Record<string, string>> = {
  ł: 'l',
  đ: 'd',
  ø: 'o',
  ħ: 'h',
  ı: 'i',
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ς: 'σ',
};
const FUSED_LETTERS = new RegExp(`[${Object.keys(PLAIN_LETTERS).join('')}]`, 'g');
const NON_ASCII = /[\u0080-\uffff]+/g;

/** Text in lower case and without accents. The marks that spell a word, as in Hindi or Thai, stay. */
export function folded(text: string): string {
  return text.toLowerCase().replace(NON_ASCII, (run) =>
    run
      .normalize('NFKD')
      .toLowerCase()
      // The short i is a letter of its own.
      .replaceAll('и\u0306', 'й')
      .replace(OPTIONAL_MARKS, '')
      .replace(FUSED_LETTERS, (letter) => PLAIN_LETTERS[letter] as string)
      .normalize('NFC'),
  );
}

/** The results that people look at: the first three pages. */
export const SEEN_RESULTS = 30;

/**
 * Text as the index takes it. In scripts without spaces each letter with its marks is a token, and a word is a phrase of them,
 * since a segmenter may split the same words differently in a query and in a sentence.
 */
export function indexable(text: string): string {
  return folded(text).replace(MAY_BE_UNSPACED, (run) => run.replace(UNSPACED_LETTER, ' $& '));
}

/** What a query asks for: words, and phrases in double quotes. Other punctuation is ignored. */
export function phrasesOf(query: string): string[] {
  const pieces =
    query
      .normalize('NFKC')
      // That takes the Thai vowel "am" apart, and the segmenter would no longer know its words.
      .replaceAll('\u0e4d\u0e32', '\u0e33')
      .replace(/[“”]/g, '"')
      .match(/"[^"]*"|[^\s"]+/g) ?? [];
  const phrases = pieces.flatMap((piece) => {
    const runs = piece.match(WORD) ?? [];
    if (piece.startsWith('"') || piece.search(UNSPACED) < 0) return runs.length > 0 ? runs.join(' ') : [];
    return segmentsOf(runs.join(' ').slice(0, 200)).flatMap((segment) => segment.match(WORD) ?? []);
  });
  return [...new Set(phrases)].slice(0, LIMITS.queryWords);
}
