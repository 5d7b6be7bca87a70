import { stemmer } from 'stemmer';
import { segmentsOf, UNSPACED_SCRIPTS } from '../model/unspaced.js';

export const UNSPACED = new RegExp(`[${UNSPACED_SCRIPTS}]`, 'u');
const WORD = /[\p{L}\p{M}\p{N}]+(?:\+\+|#(?![\p{L}\p{N}/!]))?/gu;
const STOP_WORDS = new Set(
  `a about after all also an and any are as at be been but by can could did do does for from had has have he her here his
   how i if in into is it its may more most my no not of on one only or other our out s she should so some such t than that
   the their them then there these they this those to up us was we were what when where which while who why will with would
   you your 的 了 是 在 和 与 及 或 也 都 就 而 有 为 对 从 到 把 被 这 那 之 其 中 上 下 个 一 一个 我 你 他 它 我们 可以 如何 什么
   关于`.split(/\s+/),
);
const URL_WORDS = /\b(html?|php|aspx?|index)\b/gi;
const STEMS_REMEMBERED = 50_000;
const LONGEST_WORD = 40;

const stems = new Map<string, string>();

function stemOf(word: string): string {
  let stem = stems.get(word);
  if (stem === undefined) {
    if (stems.size >= STEMS_REMEMBERED) stems.clear();
    stem = stemmer(word);
    stems.set(word, stem);
  }
  return stem;
}

/** The words of a text that can tell one topic from another, stemmed, in order and with repeats. */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  const hasUnspaced = UNSPACED.test(text);
  for (const run of text.normalize('NFKC').match(WORD) ?? []) {
    for (const word of hasUnspaced && UNSPACED.test(run) ? segmentsOf(run) : [run]) {
      const lower = word.toLowerCase();
      // "IT" and "US" are not stop words.
      const isAcronym = word.length > 1 && word !== lower && word === word.toUpperCase();
      if (word.length <= LONGEST_WORD && (isAcronym || !STOP_WORDS.has(lower))) terms.push(stemOf(lower));
    }
  }
  return terms;
}

/** What follows a URL's host, as text. The host is left out, since it would count for every page of a site alike. */
export function wordsInUrl(url: string): string {
  const path = url.replace(/^[^/]*\/\/[^/]*/, '').replace(/(%[\da-f]{2})+/gi, (bytes) => {
    try {
      return decodeURIComponent(bytes);
    } catch {
      return ' ';
    }
  });
  return path.replace(/([a-z])([A-Z])/g, '$1 $2').replace(URL_WORDS, ' ');
}

/** FNV-1a, cut to a small integer above zero. */
export function hashOfTerm(term: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < term.length; index++) hash = Math.imul(hash ^ term.charCodeAt(index), 0x01000193);
  return (hash >>> 2) | 1;
}
