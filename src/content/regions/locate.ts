import type { Box } from '../../model/snapshot.js';
import type { Part } from './outline.js';

/** An element without a box of its own gets the union of its children's boxes. */
export function boxOf({ element, children }: Part): Box | null {
  if (element.box && element.box[2] > 0 && element.box[3] > 0) return element.box;
  return children.map(boxOf).reduce((a, b) => {
    if (!a || !b) return a ?? b;
    const [left, top] = [Math.min(a[0], b[0]), Math.min(a[1], b[1])];
    return [left, top, Math.max(a[0] + a[2], b[0] + b[2]) - left, Math.max(a[1] + a[3], b[1] + b[3]) - top];
  }, null);
}
