import type { PageId } from '../model/page.js';
import { Column } from './column.js';

/**
 * OPIC's accounts. Invariant: the pages' cash and the pool add up to all the shares.
 * Amounts are counted in shares, and each seed or swept page starts with one. When the pool cannot pay for that,
 * a new share is issued, which dilutes all others without rewriting any page's amount.
 */
export class Cash {
  private readonly held = new Column();
  private readonly received = new Column();
  private readonly paidPerLink = new Column();
  private readonly funded = Column.ofBytes();
  private pooled = 1;
  private shares = 1;

  receivedBy(page: PageId): number {
    return this.received.get(page);
  }

  paidPerLinkBy(page: PageId): number {
    return this.paidPerLink.get(page);
  }

  isFunded(page: PageId): boolean {
    return this.funded.get(page) === 1;
  }

  /** Gives a page one share, once. */
  fund(page: PageId): void {
    if (this.isFunded(page)) return;
    this.funded.set(page, 1);
    const fromPool = Math.min(this.pooled, 1);
    this.pooled -= fromPool;
    this.shares += 1 - fromPool;
    this.#pay(page, 1);
  }

  /** A page splits all its cash among its links, or pays it into the pool if it has none. */
  spend(page: PageId, targets: readonly PageId[]): void {
    const amount = this.held.get(page);
    this.held.set(page, 0);
    if (targets.length === 0) this.pooled += amount;
    else this.paidPerLink.add(page, amount / targets.length);
    for (const target of targets) this.#pay(target, amount / targets.length);
  }

  #pay(page: PageId, amount: number): void {
    this.held.add(page, amount);
    this.received.add(page, amount);
  }
}
