import type { Outline, Part } from './outline.js';

export type Counts = Pick<Part, 'size' | 'linked' | 'prose' | 'links' | 'images'>;

export type Kept = (part: Part) => Counts;

/** Each part's counts, less what has been dropped under it so far. */
export function keptCounts({ parts }: Outline): Kept {
  const counts = parts.map(({ size, linked, prose, links, images }) => ({ size, linked, prose, links, images }));
  for (let index = parts.length - 1; index >= 0; index--) {
    const part = parts[index] as Part;
    if (part.verdict) counts[index] = { size: 0, linked: 0, prose: 0, links: 0, images: 0 };
    const own = counts[index] as Counts;
    const outer = part.parent && counts[part.parent.first];
    if (!outer) continue;
    outer.size -= part.size - own.size;
    outer.linked -= part.linked - own.linked;
    outer.prose -= part.prose - own.prose;
    outer.links -= part.links - own.links;
    outer.images -= part.images - own.images;
  }
  return (part) => counts[part.first] as Counts;
}
