import type { FactChange } from './fact.js';

/** Two prices as the page writes them, if it does. */
export type WrittenPrices = readonly [before?: string, after?: string];

/** `$40 → $32 (−20%)`, `back in stock` or `out of stock`. */
export function factText(change: FactChange, [from, to]: WrittenPrices = []): string {
  if (change.kind === 'stock') return change.after === 'in' ? 'back in stock' : 'out of stock';
  const { before, after, currency } = change;
  const percent = Math.abs((100 * (after - before)) / before);
  const rounded = percent < 1 || (percent > 99 && percent < 100) ? Math.trunc(10 * percent) / 10 : Math.round(percent);
  const share = before === 0 || rounded === 0 ? '' : ` (${after < before ? '−' : '+'}${rounded}%)`;
  return `${from ?? priceText(before, currency)} → ${to ?? priceText(after, currency)}${share}`;
}

function priceText(value: number, currency: string | null): string {
  const digits = { minimumFractionDigits: Number.isInteger(value) ? 0 : 2, maximumFractionDigits: 6 };
  return value.toLocaleString('en', currency ? { ...digits, style: 'currency', currency } : digits);
}
