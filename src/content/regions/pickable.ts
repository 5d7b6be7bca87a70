import type { Pickable } from '../../model/region.js';
import { PlaceSelectors } from '../rules/place-selector.js';
import { boxOf } from './locate.js';
import { keptText, type Part } from './outline.js';
import type { Regions } from './regions.js';

const MOST = 1500;
const EXCERPT = 80;

/** The boxes that a user can click, outer before inner. Of nested boxes with the same content, only the outermost. */
export function pickableIn({ outline, roots }: Regions): Pickable[] {
  const selectors = new PlaceSelectors(outline, () => true);
  const chosen = new Set(roots);
  const found: Pickable[] = [];
  let level = [{ part: outline.body, isKept: chosen.has(outline.body) }];
  while (level.length > 0 && found.length < MOST) {
    level = level.flatMap(({ part, isKept }) =>
      part.children.map((child) => ({ part: child, isKept: (isKept || chosen.has(child)) && !child.verdict })),
    );
    for (const { part, isKept } of level.slice(0, MOST - found.length)) {
      const box = isWhole(part) ? boxOf(part) : null;
      if (box) found.push({ selector: selectors.of(part), box, isKept, text: keptText(part, EXCERPT) });
    }
  }
  return found;
}

function isWhole({ element, size, images, parent }: Part): boolean {
  return !element.inline && size + images > 0 && (size < (parent?.size ?? 0) || images < (parent?.images ?? 0));
}
