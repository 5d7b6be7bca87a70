import type { Part } from './outline.js';

/** Parts that one template made have the same shape: a tag, and a first class name or else an id, less its digits. */
export function shapeOf({ tag, element }: Part): string {
  const name = element.attrs?.class?.match(/\S+/)?.[0] ?? element.attrs?.id ?? '';
  return `${tag}.${name.replace(/\d+/g, '')}`;
}

export function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups.values()];
}
