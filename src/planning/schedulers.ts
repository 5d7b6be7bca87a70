import type { Clock } from '../model/clock.js';
import { groupBy } from '../model/group-by.js';
import type { PageId } from '../model/page.js';
import type { Among, HoldersId, Watch } from '../model/watch.js';
import type { LiveWatch, LiveWatches } from '../settings/live-watches.js';
import type { PageStub } from '../store/pages.js';
import type { Tables } from '../store/store.js';
import { payerAmong } from './payer.js';
import { type Account, Scheduler, type SchedulerTables, type VisitFacts } from './scheduler.js';

/** Each watch has a policy and a budget of its own. This gives a page to the scheduler of the watch that pays for it. */
export class Schedulers {
  readonly #byWatch = new Map<Watch, { readonly key: string; readonly scheduler: Scheduler }>();
  readonly #payers = new Map<HoldersId, LiveWatch | undefined>();
  #revision = 0;
  /** What all the plans were last checked against. */
  #checked = '';

  constructor(
    private readonly store: SchedulerTables & Tables<'holders' | 'transaction'>,
    private readonly watches: LiveWatches,
    private readonly clock: Clock,
    /** False for a run whose visits the user asked for, beyond the budget. */
    private readonly chargesBudget: boolean,
  ) {}

  of(watch: LiveWatch): Scheduler {
    this.#follow();
    const known = this.#byWatch.get(watch)?.scheduler;
    if (known) return known;
    const scheduler = new Scheduler(this.store, this.#accountOf(watch), this.clock, this.chargesBudget);
    this.#byWatch.set(watch, { key: keyOf(watch), scheduler });
    return scheduler;
  }

  /** Undefined for a page that no watch holds. */
  payerOf({ holders }: { readonly holders: HoldersId }): LiveWatch | undefined {
    this.#follow();
    if (!this.#payers.has(holders)) {
      const pagesOf = (watch: Watch): number => this.store.stats.storedPages(this.watches.pagesOf(watch));
      this.#payers.set(holders, payerAmong(this.watches.holdersOf({ holders }), pagesOf));
    }
    return this.#payers.get(holders);
  }

  /** The time between two visits to a page of the watch, if all its pages were alike. */
  periodOf({ id, settings }: Watch): number {
    const watch = settings.budgetGap === undefined ? undefined : this.watches.get(id);
    return watch ? this.of(watch).period : settings.every;
  }

  /** The pages of the served watches, by who pays for them. */
  served(): [payer: LiveWatch, pages: Among][] {
    const sets = this.watches.servedPages;
    if (!sets) return [[this.watches.default, undefined]];
    const byPayer = groupBy(sets, (holders) => this.payerOf({ holders }));
    return [...byPayer].flatMap(([payer, held]): [LiveWatch, Among][] => (payer ? [[payer, held]] : []));
  }

  /** Call it before a pass of visits. */
  prepare(isFirstCrawl: (watch: Watch) => boolean): void {
    for (const [payer] of this.served()) this.of(payer).prepare({ isFirstCrawl: isFirstCrawl(payer) });
  }

  /** Plans the next visit of a page whose visit was just stored. */
  visited(page: Pick<PageStub, 'id' | 'holders'>, facts?: VisitFacts): void {
    const payer = this.payerOf(page);
    if (payer) this.of(payer).visited(page.id, facts);
  }

  replan(pages: readonly PageId[]): void {
    for (const id of pages) {
      const payer = this.payerOf(this.store.pages.get(id));
      if (payer) this.of(payer).replan([id]);
    }
  }

  /** A page has gone from some holders to others, and maybe from one budget to another. */
  handedOver(page: PageStub, from: HoldersId): void {
    const before = this.payerOf({ holders: from });
    if (page.state === 'queued' || before === this.payerOf(page)) return;
    if (before) this.#byWatch.get(before)?.scheduler.budget.forgetClaims();
    this.store.pages.update(page.id, { part: null, weight: null });
    this.visited(page);
  }

  /** Has all the policies taught again, so that none remembers a page that has been deleted. */
  forget(): void {
    this.#byWatch.clear();
  }

  /** Plans a watch's pages again if its policy, its budget, its URL patterns or the ranks have changed. Returns whether any had. */
  replanIfNeeded(): boolean {
    const { store, watches } = this;
    const key = JSON.stringify([watches.revision, store.holders.count, store.notes.get('ranked links')]);
    // With --budget, the period also moves with the number of pages.
    const doubtful = watches.all.filter(
      ({ hasSeeds, settings }) => hasSeeds && (key !== this.#checked || settings.budgetGap),
    );
    this.#checked = key;
    if (doubtful.length === 0) return false;
    return store.transaction(() => doubtful.map((watch) => this.of(watch).replanIfNeeded()).includes(true));
  }

  #accountOf(watch: LiveWatch): Account {
    const { holders } = this.store;
    const pays = (page: { readonly holders: HoldersId }): boolean => this.payerOf(page) === watch;
    const pages = (): Among => this.watches.pagesOf(watch)?.filter((set) => pays({ holders: set }));
    return { watch, pays, pages, shared: () => (pages() ?? []).filter((set) => holders.holdings(set).length > 1) };
  }

  #follow(): void {
    if (this.#revision === this.watches.revision) return;
    this.#revision = this.watches.revision;
    this.#payers.clear();
    for (const [watch, { key, scheduler }] of this.#byWatch) {
      if (key === keyOf(watch) && this.watches.get(watch.id) === watch) scheduler.budget.forgetClaims();
      else this.#byWatch.delete(watch);
    }
  }
}

function keyOf({ settings: { policy, every, budgetGap } }: Watch): string {
  return JSON.stringify([policy, every, budgetGap]);
}
