import type { Settings } from '../model/settings.js';

/** The weight of a URL that has never had content. It counts as that part of a page, so it takes no visits from real ones. */
export const MINOR_WEIGHT = 1 / 6;

const partOfPage = (weight: number | null): number =>
  weight === null ? 0 : weight === MINOR_WEIGHT ? MINOR_WEIGHT : 1;

/** Turns weights into intervals, so that the visits of all pages together come to the budget. */
export class Budget {
  constructor(
    private readonly settings: Pick<Settings, 'every' | 'budgetGap'>,
    private pages = 0,
    private totalWeight = 0,
  ) {}

  /** The time between two visits to a page, were all pages alike. */
  period(): number {
    const { every, budgetGap } = this.settings;
    return budgetGap === undefined ? every : budgetGap * Math.max(this.pages, 1);
  }

  /** Takes note that a page's weight moved. Null stands for a page that is not watched. */
  reweigh(before: number | null, after: number | null): void {
    this.pages += partOfPage(after) - partOfPage(before);
    this.totalWeight += (after ?? 0) - (before ?? 0);
  }

  intervalFor(weight: number): number {
    const meanWeight = this.pages > MINOR_WEIGHT / 2 ? this.totalWeight / this.pages : weight;
    return Math.max(1, Math.round((this.period() * meanWeight) / weight));
  }
}
