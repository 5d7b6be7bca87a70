import { Column } from '../order/column.js';
import { Heap } from '../order/heap.js';
import type { Tables } from '../store/store.js';

const STALE = 'depths are stale';
const MOVES_AT_START = 10_000;

/**
 * Bounds the cost of exact depths. A shorter path to a page lowers the depth of all pages behind it (a "move"), and a
 * depth-first order can move each page many times. Past one move for each visit, the rest are left for one pass at the end.
 * Until then a stored depth is that of a real path, though maybe not the shortest.
 */
export class Depths {
  #movesLeft: number;

  constructor(
    private readonly store: Tables<'transaction' | 'pages' | 'links' | 'notes'>,
    private readonly movesAtStart = MOVES_AT_START,
  ) {
    this.#movesLeft = store.notes.get(STALE) ? -Infinity : movesAtStart;
  }

  earnMove(): void {
    this.#movesLeft++;
  }

  /** Whether a page may be moved now. If not, `settle` will move it. */
  spendMove(): boolean {
    if (this.#movesLeft === -Infinity) return false;
    if (this.#movesLeft-- > 0) return true;
    this.#movesLeft = -Infinity;
    this.store.notes.set(STALE, true);
    return false;
  }

  /** Gives every page its shortest way, by Dijkstra's algorithm from the depths that are stored. */
  settle(): void {
    if (this.#movesLeft !== -Infinity) return;
    const { pages, links } = this.store;
    const depths = Column.ofIntegers();
    const steps = Column.ofIntegers();
    const leadsOn = Column.ofBytes();
    const newFinders = Column.ofIntegers();
    const nearest = new Heap((a, b) => depths.get(a) < depths.get(b), Column.ofIntegers());
    for (const [id, depth] of pages.depths()) depths.set(id, depth);
    // Most known pages have never been visited, and so lead nowhere.
    for (const { id, state } of links.followedPages()) {
      leadsOn.set(id, 1);
      steps.set(id, state === 'redirected' ? 0 : 1);
      nearest.put(id);
    }
    this.store.transaction(() => {
      for (let page = nearest.top; page !== undefined; page = nearest.top) {
        nearest.remove(page);
        const depth = depths.get(page) + steps.get(page);
        for (const target of links.followedFrom(page)) {
          if (depths.get(target) <= depth) continue;
          depths.set(target, depth);
          newFinders.set(target, page);
          if (leadsOn.get(target)) nearest.put(target);
        }
      }
      newFinders.forEach((page, foundOn) => {
        pages.update(page, { depth: depths.get(page), foundOn });
      });
      this.store.notes.set(STALE, false);
    });
    this.#movesLeft = this.movesAtStart;
  }
}
