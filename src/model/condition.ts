/** What must be true of a change for it to be sent. */
export type Condition =
  | { readonly kind: 'added' | 'removed'; readonly words: string }
  | { readonly kind: 'price-below' | 'price-above'; readonly price: number }
  | { readonly kind: 'price-change'; readonly percent: number }
  | { readonly kind: 'item-added' | 'item-removed' | 'in-stock' | 'out-of-stock' };

export const KNOWN_CONDITIONS =
  'added:WORDS, removed:WORDS, item-added, item-removed, price-below:N, price-above:N, price-change:N%, in-stock, out-of-stock';

/** Undefined unless it is a known condition, with the value that it needs. A price has no sign and no grouping. */
export function readCondition(typed: string): Condition | undefined {
  const [, name = '', given] = /^([^:]*)(?::(.*))?$/s.exec(typed) ?? [];
  const [kind, value] = [name.trim().toLowerCase(), given?.trim()];
  switch (kind) {
    case 'added':
    case 'removed':
      return value ? { kind, words: value } : undefined;
    case 'price-below':
    case 'price-above':
      return /^\d{1,15}(\.\d+)?$/.test(value ?? '') ? { kind, price: Number(value) } : undefined;
    case 'price-change':
      return /^\d{1,6}(\.\d+)? ?%$/.test(value ?? '')
        ? { kind, percent: Number.parseFloat(value as string) }
        : undefined;
    case 'item-added':
    case 'item-removed':
    case 'in-stock':
    case 'out-of-stock':
      return value === undefined ? { kind } : undefined;
    default:
      return undefined;
  }
}
