import { Background, Keywords } from './keywords.js';
import { hashOfTerm, termsOf } from './terms.js';
import { TopicWords } from './topic-words.js';

/** Keywords are learned only from pages that the user's words or examples rate this high, so that the topic does not drift. */
const TEACHES_FROM = 0.5;
/** What was learned counts for less than what the user gave. */
const TRUST_IN_LEARNED_PAGE = 0.6;
const TRUST_IN_LEARNED_WORD = 0.3;
const TRUST_IN_EXAMPLE_WORD = 0.7;
/** The keywords are chosen again when the pages seen have grown by this factor. */
const GROWTH_BETWEEN_CHOICES = 1.2;

/** Rates text against a topic, from 0 to 1: by the user's words, by the examples, and by what on-topic pages have taught. */
export class Relevance {
  readonly #words: TopicWords;
  private readonly background = new Background();
  private readonly ofExamples = new Keywords(this.background);
  private readonly learned = new Keywords(this.background);
  private pages = 0;
  private nextChoice = 1;

  constructor(words: string) {
    this.#words = new TopicWords(words);
  }

  learnExample(text: string): void {
    this.ofExamples.add(termsOf(text), 1);
    this.ofExamples.choose();
  }

  ofPage(text: string): number {
    const terms = termsOf(text);
    return this.#withLearned(this.#given(text, terms), terms);
  }

  /** Rates a page and learns from it. */
  learnPage(text: string): { relevance: number; hasNewKeywords: boolean } {
    const terms = termsOf(text);
    const given = this.#given(text, terms);
    const relevance = this.#withLearned(given, terms);
    if (given >= TEACHES_FROM) this.learned.add(terms, given);
    else if (terms.length > 0) this.background.add(terms, 1 - relevance);
    if (++this.pages < this.nextChoice) return { relevance, hasNewKeywords: false };
    this.nextChoice = GROWTH_BETWEEN_CHOICES * this.pages;
    this.ofExamples.choose();
    this.learned.choose();
    return { relevance, hasNewKeywords: true };
  }

  /** How well a link's text or a URL's words match the user's words, and their terms for `ofKeyword`. */
  ofName(name: string): { match: number; termHashes: number[] } {
    const terms = termsOf(name);
    return { match: this.#words.matchName(name, terms), termHashes: terms.map(hashOfTerm) };
  }

  ofKeyword(termHash: number): number {
    return Math.max(
      TRUST_IN_EXAMPLE_WORD * this.ofExamples.weightOf(termHash),
      TRUST_IN_LEARNED_WORD * this.learned.weightOf(termHash),
    );
  }

  #given(text: string, terms: readonly string[]): number {
    return Math.max(this.#words.matchPage(text, terms), this.ofExamples.similarityOf(terms));
  }

  #withLearned(given: number, terms: readonly string[]): number {
    return Math.max(given, TRUST_IN_LEARNED_PAGE * this.learned.similarityOf(terms));
  }
}
