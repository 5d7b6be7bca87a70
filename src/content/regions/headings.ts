import type { SnapshotElement } from '../../model/snapshot.js';
import { PRICE } from '../phrases.js';
import { holdsOneLine, keptText, type Outline, type Part, walkKept } from './outline.js';

const LARGER = 1.2;
const LONGEST_HEADING = 150;

/** Short blocks in large type, each with its size. */
export function largeLines({ body }: Outline): Map<Part, number> {
  const least = LARGER * (body.element.fontSize ?? Infinity);
  const lines = new Map<Part, number>();
  walkKept(body, (part) => {
    const holder = part.opening?.holder;
    const size = holder?.element.fontSize ?? 0;
    const isLine = !part.element.inline && holdsOneLine(part);
    if (isLine && size >= least && holder?.size === part.size && part.size <= LONGEST_HEADING && !part.heading) {
      const text = keptText(part);
      if (/\p{L}{2}/u.test(text) && !PRICE.test(text) && !/[.。]$/.test(text)) lines.set(part, size);
    }
    return !part.heading && part.size > 0;
  });
  return lines;
}

/** For a page whose content has no heading tags: the level of each line in large type. */
export function headingsBySize(outline: Outline): Map<SnapshotElement, number> {
  let hasTags = false;
  walkKept(outline.body, (part) => {
    hasTags ||= part.heading !== undefined;
    return !hasTags && part.headings > 0;
  });
  if (hasTags) return new Map();
  const lines = largeLines(outline);
  const sizes = [...new Set(lines.values())].sort((a, b) => b - a);
  return new Map([...lines].map(([{ element }, size]) => [element, Math.min(sizes.indexOf(size) + 1, 6)]));
}
