import type { PageId } from '../model/page.js';
import { Column } from './column.js';
import { LinkWords } from './link-words.js';
import type { Relevance } from './relevance.js';

const TERMS_KEPT = 6;

/** What each page is called, by its URL and by the links to it. A few terms are kept, to be rated as keywords change. */
export class PageNames {
  private readonly matches = new Column(Float32Array);
  private readonly linkWords = new LinkWords();
  private readonly termHashes = Array.from({ length: TERMS_KEPT }, () => Column.ofIntegers());

  constructor(private readonly relevance: Relevance) {}

  add(page: PageId, name: string): void {
    if (name === '') return;
    const { match, termHashes } = this.relevance.ofName(name);
    this.matches.set(page, Math.max(this.matches.get(page), match));
    // The end of a URL says most about the page.
    for (const hash of termHashes.reverse()) {
      this.termHashes.find((slot) => slot.get(page) === 0 || slot.get(page) === hash)?.set(page, hash);
    }
  }

  /** The best match of any of its names with the user's words. */
  matchOf(page: PageId): number {
    return this.matches.get(page);
  }

  /** The weight of the heaviest keyword in its names. */
  keywordOf(page: PageId): number {
    return this.#highest(page, (hash) => this.relevance.ofKeyword(hash));
  }

  /** How well the best of its terms has done in the names of visited pages, from 0 to 1. */
  recordOf(page: PageId): number {
    return this.#highest(page, (hash) => this.linkWords.liftOf(hash));
  }

  /** Credits a visited page's terms with what it turned out to be worth. */
  learn(page: PageId, worth: number): void {
    this.linkWords.learn(this.termHashes.map((slot) => slot.get(page)).filter(Boolean), worth);
  }

  #highest(page: PageId, rate: (termHash: number) => number): number {
    let highest = 0;
    for (const slot of this.termHashes) {
      if (slot.get(page) === 0) break;
      highest = Math.max(highest, rate(slot.get(page)));
    }
    return highest;
  }
}
