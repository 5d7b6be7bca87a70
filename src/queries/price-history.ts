import { factsOf } from '../content/facts/find.js';
import { LIMITS } from '../model/limits.js';
import { isoTime } from '../model/page.js';
import type { Tables } from '../store/store.js';
import { pageWithContent } from './queries.js';

/** The prices of a page's own product, or of one of its items. */
interface PriceSeries {
  /** An item's title, or null for the page itself. */
  readonly item: string | null;
  readonly currency: string | null;
  /** One for each version that has the price, oldest first. */
  readonly points: readonly { readonly version: number; readonly at: string; readonly value: number }[];
}

export interface PriceHistory {
  readonly url: string;
  /** The page's own price first, then the items whose price has moved, then the others. */
  readonly prices: readonly PriceSeries[];
}

/** A page's prices over the latest of its kept versions. */
export function priceHistoryOf(store: Tables<'hosts' | 'pages' | 'versions'>, url: string): PriceHistory {
  const page = pageWithContent(store, url);
  const series = new Map<string, PriceSeries & { points: PriceSeries['points'][number][] }>();
  let blocks = 0;
  for (const { number: version } of store.versions.list(page.id).slice(-LIMITS.pricedVersions).reverse()) {
    const view = store.versions.view(page.id, version);
    if (!view || blocks > LIMITS.pricedBlocks) break;
    blocks += view.content.blocks.length;
    for (const fact of factsOf(view.content)) {
      if (fact.kind !== 'price') continue;
      const { item, currency, value } = fact;
      const key = JSON.stringify([item, currency]);
      const own = series.get(key) ?? { item, currency, points: [] };
      if (own.points.at(-1)?.version !== version) own.points.push({ version, at: isoTime(view.seenAt), value });
      series.set(key, own);
    }
  }
  const rank = ({ item, points }: PriceSeries): number =>
    item === null ? 0 : points.some(({ value }) => value !== points[0]?.value) ? 1 : 2;
  const first = [...series.values()].sort((a, b) => rank(a) - rank(b)).slice(0, LIMITS.listedRows);
  return { url: page.url, prices: first.map((one) => ({ ...one, points: one.points.toReversed() })) };
}
