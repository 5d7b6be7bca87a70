import type { PageState } from '../model/page.js';

/** Counts the stored pages against `--max-pages`. */
export class PageLimit {
  /** How many more pages may be stored. */
  room: number;

  constructor(maxPages: number, countStored: () => number) {
    this.room = maxPages === Infinity ? Infinity : maxPages - countStored();
  }

  moved(from: PageState, to: PageState): void {
    this.room += Number(from === 'ok') - Number(to === 'ok');
  }
}
