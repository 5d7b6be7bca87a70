import { formatDuration } from '../../model/duration.js';
import type { Forecast } from '../../queries/forecast.js';

/** A row for each budget, for `status`. */
export function forecastRows(forecasts: readonly Forecast[]): string[][] {
  return forecasts.map(({ budget, freshness, medianDelay }) => [
    budget < 1 ? 'half the budget' : budget > 1 ? 'twice the budget' : 'this budget',
    `${(100 * freshness).toFixed(1)}% fresh`,
    medianDelay === null ? '' : `half of all edits found within ${formatDuration(medianDelay)}`,
  ]);
}
