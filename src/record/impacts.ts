import { LIMITS } from '../model/limits.js';
import { phrasesOf, SEEN_RESULTS } from '../model/search.js';
import type { SettingsFor } from '../model/settings.js';
import type { PageRow } from '../store/pages.js';
import { PastSearches } from '../store/past-searches.js';
import type { Tables } from '../store/store.js';

/** A result that keeps its place still shows an old page, which counts as this part of losing that place. */
const FOR_STAYING = 0.25;
const TITLES = 200;

/** Measures how far a change moves its page in the search results that people look at. */
export class Impacts {
  #titles: string[] | undefined;

  constructor(
    private readonly store: Tables<'folder' | 'search' | 'ranks'>,
    private readonly settingsFor: SettingsFor,
  ) {}

  /** Call it before a change is stored, and call the function that it returns afterwards. Only the `impact` policy pays for this. */
  measure({ id, url, title }: Pick<PageRow, 'id' | 'url' | 'title'>): (() => number) | undefined {
    const settings = this.settingsFor({ url });
    if (settings.policy !== 'impact') return undefined;
    const { search } = this.store;
    const queries = this.#queries(settings.queries, title).map(phrasesOf);
    const prominences = (): number[] =>
      queries.map((phrases) => {
        const place = search.hasAll(id, phrases)
          ? search.find(phrases, SEEN_RESULTS).findIndex(({ page }) => page === id)
          : -1;
        return place < 0 ? 0 : 1 / Math.log2(place + 2);
      });
    const before = prominences();
    return () =>
      prominences().reduce((sum, after, index) => {
        const earlier = before[index] as number;
        return sum + Math.abs(after - earlier) + FOR_STAYING * Math.min(after, earlier);
      }, 0);
  }

  #queries(queries: readonly string[], title: string | null): readonly string[] {
    const asked = queries.length > 0 ? queries : new PastSearches(this.store.folder).latest();
    if (asked.length > 0) return asked.slice(-LIMITS.queries);
    this.#titles ??= this.store.ranks.titles(TITLES);
    return [...new Set([...this.#titles, title ?? ''])];
  }
}
