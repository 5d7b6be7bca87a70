import { termsOf, UNSPACED } from './terms.js';

/** A stem this long also matches the words that start with it: "mathemat" matches "mathematician". */
const SHORTEST_PREFIX = 5;
/** A page's first line is its title. */
const TITLE_WEIGHT = 3;
const WORDS_PER_EXPECTED_MENTION = 400;

/** The words that a user gave for a topic. Matches are from 0 to 1, and one word of several counts for more than its share. */
export class TopicWords {
  readonly #terms: readonly string[];
  readonly #isUnspaced: readonly boolean[];

  constructor(words: string) {
    const terms = termsOf(words);
    this.#terms = [...new Set(terms.length > 0 ? terms : termsOf(words.toUpperCase()))];
    this.#isUnspaced = this.#terms.map((term) => UNSPACED.test(term));
  }

  /** For a link's text or a URL's words, and their terms. */
  matchName(name: string, terms: readonly string[]): number {
    return this.#combine((index) => Math.min(this.#count(index, name, terms), 1));
  }

  /** A mention counts for less in a long page, and each further one adds less, as in BM25. */
  matchPage(text: string, terms: readonly string[]): number {
    const title = text.split('\n', 1)[0] ?? '';
    const titleTerms = termsOf(title);
    const expected = 0.5 + terms.length / WORDS_PER_EXPECTED_MENTION;
    return this.#combine((index) => {
      const count = this.#count(index, text, terms) + (TITLE_WEIGHT - 1) * this.#count(index, title, titleTerms);
      return count / (count + expected);
    });
  }

  #combine(strengthOf: (index: number) => number): number {
    let squares = 0;
    for (let index = 0; index < this.#terms.length; index++) squares += strengthOf(index) ** 2;
    return squares > 0 ? Math.sqrt(squares / this.#terms.length) : 0;
  }

  #count(index: number, text: string, terms: readonly string[]): number {
    const wanted = this.#terms[index] as string;
    // Where Chinese splits into words depends on what stands around them, so the text itself is searched.
    if (this.#isUnspaced[index]) return text.split(wanted).length - 1;
    let count = 0;
    for (const term of terms) if (wanted.length >= SHORTEST_PREFIX ? term.startsWith(wanted) : term === wanted) count++;
    return count;
  }
}
