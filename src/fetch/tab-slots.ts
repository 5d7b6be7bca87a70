import { type Concurrency, FairSlots } from '../frontier/fair-slots.js';
import type { Stalls } from '../frontier/stalls.js';
import { SYSTEM_CLOCK } from '../model/clock.js';
import { LIMITS } from '../model/limits.js';
import type { HostId, Via } from '../model/page.js';
import type { Visit } from '../visit/visit.js';

/** A visit without a browser mostly waits for the network, so this many may run for each tab. */
const VISITS_PER_TAB = 4;
/** A script that never ends waits for no request, so a host is also slow if it has every tab and a load lasts this long. */
const LONGEST_MONOPOLY = 5000;

export type OnStall = (isStalled: boolean) => void;

interface Options {
  /** There are never more visits than tabs, beside those to slow hosts. */
  readonly isFixed: boolean;
  /** A person follows the run, so nothing goes on beside a slow host. */
  readonly isObserved: boolean;
}

/** Keeps loads within the number of tabs, and lets more visits run at once while they need none. */
export class TabSlots implements Concurrency {
  readonly most: number;
  readonly spare: number;
  readonly #slots: FairSlots;
  /** In the order of their coming. */
  readonly #waiters = new Set<{ readonly host: HostId; grant(): void }>();
  /** The share of the latest visits that needed no browser. */
  #browserless = 0;

  constructor(
    private readonly tabs: Concurrency,
    private readonly stalls: Stalls,
    { isFixed, isObserved }: Options,
  ) {
    this.most = isFixed || isObserved ? tabs.most : tabs.most * VISITS_PER_TAB;
    this.spare = isObserved ? 0 : LIMITS.slowVisits;
    this.#slots = new FairSlots({ ...tabs, spare: isObserved ? 0 : LIMITS.slowTabs }, stalls);
    stalls.listen(() => this.#serve());
  }

  now(): number {
    const tabs = this.tabs.now();
    return Math.min(this.most, Math.round(tabs * (1 + (VISITS_PER_TAB - 1) * this.#browserless)));
  }

  noteVisit(via: Via): void {
    this.#browserless += (Number(via === 'parse' || via === 'revalidate') - this.#browserless) / 8;
  }

  /** The load tells `onStall` when the network keeps it waiting, and when that is over. */
  async use<Result>(visit: Visit, load: (onStall: OnStall) => Promise<Result>): Promise<Result> {
    const host = visit.page.hostId;
    const waiter = { host, grant: (): void => {} };
    const granted = new Promise<void>((grant) => this.#waiters.add(Object.assign(waiter, { grant })));
    this.#serve();
    try {
      if (this.#waiters.has(waiter)) await visit.waitFor(granted);
      return await this.#watch(host, load);
    } finally {
      if (!this.#waiters.delete(waiter)) this.#slots.release(host);
      this.#serve();
    }
  }

  async #watch<Result>(host: HostId, load: (onStall: OnStall) => Promise<Result>): Promise<Result> {
    let endStall: (() => void) | undefined;
    const onStall = (isStalled: boolean): void => {
      endStall?.();
      endStall = isStalled ? this.stalls.begin(host) : undefined;
    };
    const cancel = SYSTEM_CLOCK.after(LONGEST_MONOPOLY, () => {
      if (this.#slots.heldBy(host) >= Math.max(this.tabs.now(), 2)) onStall(true);
    });
    try {
      return await load(onStall);
    } finally {
      cancel();
      onStall(false);
    }
  }

  #serve(): void {
    for (const waiter of this.#waiters) {
      if (this.#slots.isFull) return;
      if (!this.#slots.admits(waiter.host)) continue;
      this.#waiters.delete(waiter);
      this.#slots.take(waiter.host);
      waiter.grant();
    }
  }
}
