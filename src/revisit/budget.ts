import type { Settings } from '../model/settings.js';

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
    this.pages += Number(after !== null) - Number(before !== null);
    this.totalWeight += (after ?? 0) - (before ?? 0);
  }

  intervalFor(weight: number): number {
    const meanWeight = this.pages > 0 ? this.totalWeight / this.pages : weight;
    return Math.max(1, Math.round((this.period() * meanWeight) / weight));
  }
}
