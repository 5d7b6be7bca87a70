import pLimit, { type LimitFunction } from 'p-limit';
import type { Concurrency } from '../frontier/crawl-loop.js';
import type { Via } from '../model/page.js';
import type { Visit } from '../visit/visit.js';

/** A visit without a browser mostly waits for the network, so this many may run for each tab. */
const VISITS_PER_TAB = 4;

/** Keeps loads within the number of tabs, and lets more visits run at once while they need none. */
export class TabSlots implements Concurrency {
  readonly most: number;
  readonly #limit: LimitFunction;
  /** The share of the latest visits that needed no browser. */
  #browserless = 0;

  /** With `isFixed`, there are never more visits than tabs. */
  constructor(
    private readonly tabs: Concurrency,
    isFixed: boolean,
  ) {
    this.most = isFixed ? tabs.most : tabs.most * VISITS_PER_TAB;
    this.#limit = pLimit(tabs.most);
  }

  now(): number {
    const tabs = this.tabs.now();
    return Math.min(this.most, Math.round(tabs * (1 + (VISITS_PER_TAB - 1) * this.#browserless)));
  }

  noteVisit(via: Via): void {
    this.#browserless += (Number(via === 'parse' || via === 'revalidate') - this.#browserless) / 8;
  }

  async use<Result>(visit: Visit, load: () => Promise<Result>): Promise<Result> {
    const isFull = this.#limit.activeCount + this.#limit.pendingCount >= this.tabs.most;
    let release = (): void => {};
    const used = new Promise<void>((resolve) => {
      release = resolve;
    });
    const granted = new Promise<void>((grant) => void this.#limit(() => Promise.all([grant(), used])));
    try {
      await (isFull ? visit.waitFor(granted) : granted);
      return await load();
    } finally {
      release();
    }
  }
}
