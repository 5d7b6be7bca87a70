import type { PageId } from '../model/page.js';
import type { LinkGraph, Moment } from './link-graph.js';

/** Enough to settle near ties, and too little to beat a clearly higher rank. */
const EXPONENT = 0.1;

/**
 * A factor for each queued page's score. A section's front page gets its rank from the pages below it, which are unknown
 * until it is visited. The sign of one is that its siblings, the pages found on the same page, led to many new pages.
 */
export function prospectsAt(graph: LinkGraph, moment: Moment): (page: PageId) => number {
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

  const usual = foundByLinks / Math.max(moment.visits, 1);
  return (page) => {
    const finder = finders.get(page);
    const expected = ((foundBySiblings[finder] ?? 0) + usual) / ((siblingsVisited[finder] ?? 0) + 1);
    return (1 + expected) ** EXPONENT;
  };
}
