import type { PageId } from '../model/page.js';
import { Column } from './column.js';

export const DAMPING = 0.85;
const TOLERANCE = 1e-6;
const MOST_ROUNDS = 100;

/** The pages known so far, and the links of those that were visited. */
export class LinkGraph {
  readonly #pages: PageId[] = [];
  readonly #isKnown = new Column();
  readonly #targets = new Map<PageId, Int32Array>();
  #highestId = 0;
  #links = 0;

  get pageCount(): number {
    return this.#pages.length;
  }

  get linkCount(): number {
    return this.#links;
  }

  add(page: PageId): void {
    if (this.#isKnown.get(page)) return;
    this.#isKnown.set(page, 1);
    this.#pages.push(page);
    this.#highestId = Math.max(this.#highestId, page);
  }

  setLinks(page: PageId, targets: readonly PageId[]): void {
    this.add(page);
    for (const target of targets) this.add(target);
    this.#links += targets.length - (this.#targets.get(page)?.length ?? 0);
    this.#targets.set(page, Int32Array.from(targets));
  }

  /** PageRank by power iteration, written to `scores`. The rank of pages without links is spread evenly. */
  rankInto(scores: Column): void {
    const count = this.#pages.length;
    let rank = new Float64Array(this.#highestId + 1).fill(1 / count);
    let next = new Float64Array(rank.length);
    for (let round = 0, moved = Infinity; round < MOST_ROUNDS && moved > TOLERANCE; round++) {
      next.fill(0);
      let passedOn = 0;
      for (const [page, targets] of this.#targets) {
        if (targets.length === 0) continue;
        const given = DAMPING * (rank[page] as number);
        const share = given / targets.length;
        passedOn += given;
        for (const target of targets) next[target] = (next[target] as number) + share;
      }
      const jump = (1 - passedOn) / count;
      moved = 0;
      for (const page of this.#pages) {
        const value = (next[page] as number) + jump;
        next[page] = value;
        moved += Math.abs(value - (rank[page] as number));
      }
      [rank, next] = [next, rank];
    }
    for (const page of this.#pages) scores.set(page, rank[page] as number);
  }
}
