import type { Settings } from '../model/settings.js';

/** A URL that has never had content counts as this part of a page, so it takes no visits from real ones. */
export const MINOR_PART = 1 / 6;
/** The most that may be saved, in visits per page. */
const MOST_SAVED = 3;
/** In visits per page. A burst needs savings of `RESERVE`, and savings above `SURPLUS` speed all visits up. */
export const RESERVE = 0.2;
export const SURPLUS = 1;

/** A page's share in the budget. */
export interface Claim {
  /** 1 for a page. */
  readonly part: number;
  readonly weight: number;
}

/** The sum of the watched pages' parts, and that of their parts times their weights. */
interface Claims {
  pages: number;
  total: number;
}

export interface Ledger {
  /** The visits that have been earned and not made. */
  readonly balance: number;
  readonly at: number;
}

/** Turns weights into intervals, so that the visits of all pages together come to the budget, and keeps its account. */
export class Budget {
  #sums: Claims | undefined;

  constructor(
    private readonly settings: Pick<Settings, 'every' | 'budgetGap'>,
    public ledger: Ledger,
    /** Called when the sums are first needed, because it may read every page. */
    private readonly readClaims = (): Claims => ({ pages: 0, total: 0 }),
  ) {}

  get #claims(): Claims {
    this.#sums ??= this.readClaims();
    return this.#sums;
  }

  /** Has the sums read again, after pages have gone to another budget. */
  forgetClaims(): void {
    this.#sums = undefined;
  }

  /** The time between two visits to a page, if all pages were alike. */
  period(): number {
    const { every, budgetGap } = this.settings;
    return budgetGap === undefined ? every : budgetGap * Math.max(this.#claims.pages, 1);
  }

  /** Updates the sums after a page's claim has changed. A page that is not watched has none. */
  reweigh(before: Claim | undefined, after: Claim | undefined): void {
    this.#claims.pages += (after?.part ?? 0) - (before?.part ?? 0);
    this.#claims.total += (after ? after.part * after.weight : 0) - (before ? before.part * before.weight : 0);
  }

  /** The weight that earns a page one visit in each period. */
  meanWeight(): number | undefined {
    return this.#claims.pages > MINOR_PART / 2 ? this.#claims.total / this.#claims.pages : undefined;
  }

  /** The visits that may be made now. A long gap, as in a laptop's sleep, earns one visit for each page and no more. */
  balance(now: number): number {
    const { balance, at } = this.ledger;
    if (now <= at) return balance;
    const { pages } = this.#claims;
    const earned = (pages * (now - at)) / this.period();
    const most = earned > 2 * pages ? Math.max(balance, pages, 1) : Math.max(MOST_SAVED * pages, 1);
    this.ledger = { balance: Math.min(balance + earned, most), at: now };
    return this.ledger.balance;
  }

  /** The balance, in visits for each page. */
  savings(now: number): number {
    return this.balance(now) / Math.max(this.#claims.pages, 1);
  }

  /** Pays for one visit. The debt never exceeds one visit per page. */
  spend(now: number): void {
    this.ledger = { balance: Math.max(this.balance(now) - 1, -this.#claims.pages), at: Math.max(now, this.ledger.at) };
  }

  /** When the balance will allow one visit. */
  allowsAt(now: number): number {
    const lacking = 1 - this.balance(now);
    return lacking < 1e-6 ? now : now + Math.ceil((lacking * this.period()) / Math.max(this.#claims.pages, MINOR_PART));
  }
}
