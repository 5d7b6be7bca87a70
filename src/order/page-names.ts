import type { PageId } from '../model/page.js';
import { Column } from './column.js';
import type { Relevance } from './relevance.js';

const TERMS_KEPT = 6;

/** What each page is called, by its URL and by the links to it. A few terms are kept, to be rated as keywords change. */
export class PageNames {
  private readonly matches = new Column();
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
    let heaviest = 0;
    for (const slot of this.termHashes) {
      if (slot.get(page) === 0) break;
      heaviest = Math.max(heaviest, this.relevance.ofKeyword(slot.get(page)));
    }
    return heaviest;
  }
}
