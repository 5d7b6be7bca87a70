import { LIMITS } from './limits.js';
import { segmentsOf, UNSPACED_SCRIPTS } from './unspaced.js';

const UNSPACED = new RegExp(`[${UNSPACED_SCRIPTS}]`, 'gu');
/** Thai is the first such script in Unicode. A plain range passes over other text many times faster than the scripts' names. */
const MAY_BE_UNSPACED = /[\u0e00-\uffff]+/g;
const WORD = /[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu;

/** The results that people look at: the first three pages. */
export const SEEN_RESULTS = 30;

/**
 * Text as the index takes it. In scripts without spaces each character is a token, and a word is a phrase of them,
 * since a segmenter may split the same words differently in a query and in a sentence.
 */
export function indexable(text: string): string {
  return text.normalize('NFKC').replace(MAY_BE_UNSPACED, (run) => run.replace(UNSPACED, ' $& '));
}

/** What a query asks for: words, and phrases in double quotes. Other punctuation is ignored. */
export function phrasesOf(query: string): string[] {
  const pieces =
    query
      .normalize('NFKC')
      .replace(/[“”]/g, '"')
      .match(/"[^"]*"|[^\s"]+/g) ?? [];
  const phrases = pieces.flatMap((piece) => {
    const runs = piece.match(WORD) ?? [];
    if (piece.startsWith('"') || piece.search(UNSPACED) < 0) return runs.length > 0 ? runs.join(' ') : [];
    return segmentsOf(runs.join(' ').slice(0, 200)).flatMap((segment) => segment.match(WORD) ?? []);
  });
  return [...new Set(phrases)].slice(0, LIMITS.queryWords);
}
