import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Answers } from '../../server/answers.js';
import { useAnswer } from '../api.js';
import { Choice } from '../parts/cells.js';
import { Chart, type Point } from '../parts/chart.js';

/** A page's price over time or, on a list, that of one of its items. */
export function Prices({ url, visits, facts }: Answers['page']): VNode | null {
  const prices = useAnswer('prices', { url }).value?.prices ?? [];
  const [chosen, choose] = useState(0);
  const series = prices[chosen] ?? prices[0];
  const isCurrent = facts.some(({ kind, item }) => kind === 'price' && item === series?.item);
  const lastSeen = isCurrent ? visits.find(({ outcome }) => outcome !== 'error')?.at : undefined;
  const points = useMemo(() => {
    const known = series?.points.map(({ at, value }): Point => [at, value]) ?? [];
    const [at = '', value = null] = known.at(-1) ?? [];
    // The latest price has held until the latest visit.
    return lastSeen && lastSeen > at ? [...known, [lastSeen, value] as const] : known;
  }, [series, lastSeen]);
  if (!series) return null;

  const { currency } = series;
  const format = (value: number): string =>
    value.toLocaleString(undefined, {
      ...(currency && { style: 'currency', currency }),
      minimumFractionDigits: Number.isInteger(value) ? 0 : 2,
      maximumFractionDigits: 4,
    });
  const options = prices.map(({ item }, index): [string, string] => [String(index), item ?? 'This page']);
  return (
    <Chart key={`${series.item} ${currency}`} title="Price" points={points} format={format} isLevel>
      {series.item !== null || prices.length > 1 ? (
        <div class="filters">
          <Choice label="Of" value={chosen} options={options} onChoose={(index) => choose(Number(index))} />
        </div>
      ) : null}
    </Chart>
  );
}
