import type { PageId } from '../model/page.js';
import { Column } from './column.js';

/**
 * OPIC's books. Invariant: the pages' cash and the pool add up to one.
 * Amounts are kept in starter's shares, of which there are `#shares`. So a levy on everyone, to fund a starter
 * that the pool cannot, is one more share, and no page's amount has to be rewritten.
 */
export class Cash {
  readonly #held = new Column();
  readonly #received = new Column();
  readonly #paidPerLink = new Column();
  readonly #isStarter = Column.ofIntegers();
  #pool = 1;
  #shares = 1;

  get pool(): number {
    return this.#pool / this.#shares;
  }

  heldBy(page: PageId): number {
    return this.#held.get(page) / this.#shares;
  }

  /** In starter's shares. */
  receivedBy(page: PageId): number {
    return this.#received.get(page);
  }

  /** In starter's shares. */
  paidPerLinkBy(page: PageId): number {
    return this.#paidPerLink.get(page);
  }

  isStarter(page: PageId): boolean {
    return this.#isStarter.get(page) === 1;
  }

  /** Gives a page one share, once. */
  fund(page: PageId): void {
    if (this.isStarter(page)) return;
    this.#isStarter.set(page, 1);
    const fromPool = Math.min(this.#pool, 1);
    this.#pool -= fromPool;
    this.#shares += 1 - fromPool;
    this.#pay(page, 1);
  }

  /** A page splits all its cash among its links, or pays it into the pool if it has none. */
  spend(page: PageId, targets: readonly PageId[]): void {
    const amount = this.#held.get(page);
    this.#held.set(page, 0);
    if (targets.length === 0) this.#pool += amount;
    else this.#paidPerLink.add(page, amount / targets.length);
    for (const target of targets) this.#pay(target, amount / targets.length);
  }

  #pay(page: PageId, amount: number): void {
    this.#held.add(page, amount);
    this.#received.add(page, amount);
  }
}
