/** A stored page, as it is planned now. */
export interface PlannedPage {
  /** Expected changes per millisecond. */
  readonly rate: number;
  readonly interval: number;
  /** A rule sets its interval, so another budget would not move it. */
  readonly isFixed: boolean;
  readonly hasFailed: boolean;
}

export interface Forecast {
  /** A multiple of the present budget. */
  readonly budget: number;
  /** The share of pages that are up to date, as a mean over time. */
  readonly freshness: number;
  /** The median milliseconds from an edit to the visit that finds it. Null if every page is failing. */
  readonly medianDelay: number | null;
}

/** What some pages can expect of a multiple of their budget, if it is shared out as it is now. Takes at least one page. */
export function forecast(pages: readonly PlannedPage[], budget: number): Forecast {
  const working = pages
    .filter(({ hasFailed, rate }) => !hasFailed && rate > 0)
    .map(({ rate, interval, isFixed }) => ({ rate, interval: isFixed ? interval : interval / budget }));
  const fresh = working.reduce((sum, { rate, interval }) => sum - Math.expm1(-rate * interval) / (rate * interval), 0);
  return { budget, freshness: fresh / pages.length, medianDelay: medianDelay(working) };
}

/** Edits fall on pages by their rates, and anywhere in an interval alike. */
function medianDelay(pages: readonly Pick<PlannedPage, 'rate' | 'interval'>[]): number | null {
  // The edits found within a delay are all those of pages with shorter intervals, and delay × slope of the others.
  let missing = pages.reduce((sum, { rate }) => sum + rate, 0) / 2;
  let slope = pages.reduce((sum, { rate, interval }) => sum + rate / interval, 0);
  for (const { rate, interval } of pages.toSorted((a, b) => a.interval - b.interval)) {
    if (missing <= slope * interval) return Math.round(missing / slope);
    missing -= rate;
    slope -= rate / interval;
  }
  return null;
}
