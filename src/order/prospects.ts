import type { PageId } from '../model/page.js';
import type { LinkGraph, Moment } from './link-graph.js';

/** Enough to settle near ties, and too little to beat a clearly higher rank. */
const EXPONENT = 0.1;

/** What the visited pages say about how many new pages a queued page will lead to. The arrays are indexed by the finder. */
export interface Prospects {
  readonly siblingsVisited: Int32Array;
  readonly foundBySiblings: Int32Array;
  /** The new pages that the average visit found. */
  readonly usual: number;
}

export function prospectsAt(graph: LinkGraph, moment: Moment): Prospects {
  const { pages, visited, finders } = graph;
  const size = graph.highestId + 1;
  const found = new Int32Array(size);
  let foundByLinks = 0;
  for (const page of pages.slice(0, moment.pages)) {
    const finder = finders.get(page);
    if (finder === 0) continue;
    found[finder] = (found[finder] as number) + 1;
    foundByLinks++;
  }

  const siblingsVisited = new Int32Array(size);
  const foundBySiblings = new Int32Array(size);
  for (const page of visited.slice(0, moment.visits)) {
    const finder = finders.get(page);
    siblingsVisited[finder] = (siblingsVisited[finder] as number) + 1;
    foundBySiblings[finder] = (foundBySiblings[finder] as number) + (found[page] as number);
  }
  return { siblingsVisited, foundBySiblings, usual: foundByLinks / Math.max(moment.visits, 1) };
}

/**
 * A factor for a queued page's score. A section's front page gets its rank from the pages below it, which are unknown
 * until it is visited. A page is likely to be one if its siblings, which the same page led to, found many new pages.
 */
export function boostOf({ siblingsVisited, foundBySiblings, usual }: Prospects, finder: PageId): number {
  const expected = ((foundBySiblings[finder] ?? 0) + usual) / ((siblingsVisited[finder] ?? 0) + 1);
  return (1 + expected) ** EXPONENT;
}
