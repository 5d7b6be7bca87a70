import type { Pickable } from '../../model/region.js';
import { boxOf, selectorsIn } from './locate.js';
import { holds, keptText, type Part } from './outline.js';
import type { Regions } from './regions.js';

const MOST = 1500;
const EXCERPT = 80;

/** The boxes that a user can click, outer before inner. Of nested boxes with the same content, only the outermost. */
export function pickableIn({ outline, roots }: Regions): Pickable[] {
  const selectorOf = selectorsIn(outline);
  const chosen = new Set(roots);
  const found: Pickable[] = [];
  let level = [{ part: outline.body, isKept: chosen.has(outline.body) }];
  while (level.length > 0 && found.length < MOST) {
    level = level.flatMap(({ part, isKept }) =>
      part.children.map((child) => ({ part: child, isKept: (isKept || chosen.has(child)) && !child.verdict })),
    );
    for (const { part, isKept } of level.slice(0, MOST - found.length)) {
      const box = isWhole(part) ? boxOf(part) : null;
      if (box) found.push({ selector: selectorOf(part), box, isKept, text: keptText(part, EXCERPT) });
    }
  }
  return found;
}

function isWhole({ element, size, images, parent }: Part): boolean {
  return !element.inline && size + images > 0 && (size < (parent?.size ?? 0) || images < (parent?.images ?? 0));
}

/** A selector for the innermost box that holds all of some texts, unless that holds the headline too. */
export function selectorAround({ outline, headline }: Regions, texts: readonly string[]): string | undefined {
  const bare = (text: string): string => text.replace(/[\s|]+/g, '');
  const wanted = texts.map(bare).filter(Boolean);
  const holdsAll = (part: Part): boolean => {
    const text = part.verdict ? '' : bare(keptText(part));
    return wanted.every((one) => text.includes(one));
  };
  let [inner, box]: (Part | undefined)[] = [wanted.length > 0 ? outline.body.children.find(holdsAll) : undefined];
  for (; inner; inner = inner.children.find(holdsAll))
    if (!inner.element.inline || inner.element.attrs?.class) box = inner;
  return box && !holds(box, headline) ? selectorsIn(outline)(box) : undefined;
}
