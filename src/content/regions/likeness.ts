import type { Part } from './outline.js';

/** Parts that one template made have the same shape: a tag, and a first class name or else an id, less its digits. */
export function shapeOf({ tag, element }: Part): string {
  const name = element.attrs?.class?.match(/\S+/)?.[0] ?? element.attrs?.id ?? '';
  return `${tag}.${name.replace(/\d+/g, '')}`;
}
