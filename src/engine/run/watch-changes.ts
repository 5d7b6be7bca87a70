import type { Notifier } from '../../deliver/notify/notifier.js';
import type { Frontier } from '../../frontier/frontier.js';
import type { Throttle } from '../../frontier/throttle.js';
import type { Clock } from '../../model/clock.js';
import type { HostId } from '../../model/page.js';
import { hostOf } from '../../model/url.js';
import type { Watch } from '../../model/watch.js';
import type { Schedulers } from '../../planning/schedulers.js';
import type { FirstCrawl } from '../../record/first-crawl.js';
import type { PageLimit } from '../../record/page-limit.js';
import { deletePages, releaseWatch } from '../../record/release.js';
import type { LiveWatches } from '../../settings/live-watches.js';
import { unlistWatch } from '../../settings/watch-edits.js';
import type { Tables } from '../../store/store.js';
import type { SourceIntake } from '../../sweep/source-intake.js';
import type { Visits } from '../../visit/visit.js';
import type { Seeder, SeederTables } from './seeder.js';
import type { WatchGate } from './watch-gate.js';

const LEASE_POLL = 20;

/** Keeps a run in step with its watches, as they are added, changed, paused and removed. */
export class WatchChanges {
  #hasSeedsToTake = false;

  constructor(
    private readonly deps: {
      store: SeederTables & Tables<'folder' | 'purge'>;
      watches: LiveWatches;
      seeder: Seeder;
      sourceIntake: SourceIntake;
      gate: WatchGate;
      frontier: Frontier;
      visits: Visits;
      scheduler: Schedulers;
      notifier: Notifier;
      firstCrawl: FirstCrawl;
      limit: PageLimit;
      throttle: Throttle;
      clock: Clock;
      signal: AbortSignal;
    },
  ) {}

  /** Takes an edit of the settings file, as far as that needs no waiting. Returns whether there was one. */
  follow(): boolean {
    const { watches, notifier } = this.deps;
    if (!watches.reload()) return false;
    this.releaseUnlisted();
    notifier.update();
    this.#settle();
    this.#hasSeedsToTake = true;
    return true;
  }

  /** The rest of such an edit: new seeds and scopes. Returns whether there was one. */
  async takeSeeds(): Promise<boolean> {
    const { seeder, sourceIntake } = this.deps;
    if (!this.#hasSeedsToTake) return false;
    this.#hasSeedsToTake = false;
    seeder.apply(await seeder.resolveListed());
    this.#settle();
    await sourceIntake.takeRanges();
    return true;
  }

  /** Lets go of the watches that someone has taken out of the settings file. */
  releaseUnlisted(): void {
    const { store, watches } = this.deps;
    const unlisted = store.watches.all().filter(({ id }) => !watches.get(id));
    for (const { id } of unlisted) releaseWatch(store, id);
    if (unlisted.length > 0) watches.reread();
  }

  async remove(name: string, deletes: boolean): Promise<void> {
    const { store, watches, frontier, scheduler, firstCrawl, clock, signal } = this.deps;
    const watch = watches.all.find((one) => one.name === name);
    unlistWatch(store.folder, name);
    if (watch) firstCrawl.end(watch);
    const orphans = watch ? releaseWatch(store, watch.id) : [];
    watches.reread(watch);
    this.follow();
    if (!deletes) return;
    // Their visits have been cut short, and end in a moment. The run's own end does so too.
    while (!signal.aborted && orphans.some((page) => frontier.isLeased(page)))
      await clock.sleep(LEASE_POLL, signal).catch(() => {});
    deletePages(store, orphans);
    scheduler.forget();
    this.#settle();
  }

  /** Ends the first crawl of each watch that has stored a page, and has nothing left to crawl. */
  endFirstCrawls({ isSweeping }: { isSweeping: boolean }): void {
    const { store, watches, firstCrawl, limit } = this.deps;
    const isOver = (watch: Watch): boolean =>
      watch.isServed &&
      store.pages.hasEverStored(watches.pagesOf(watch)) &&
      (limit.roomOf(watch) <= 0 ||
        !(this.#hasQueued(watch) || (isSweeping && store.sources.hasDueOn(store.watches.hostsOf(watch.id)))));
    const over = firstCrawl.unfinished.filter(isOver);
    if (over.length > 0) store.transaction(() => over.map((watch) => firstCrawl.end(watch)));
  }

  /** A side host that is down may never come back, so only a seed's own host is waited for. */
  #hasQueued(watch: Watch): boolean {
    const { store, watches, throttle } = this.deps;
    const hasSeed = (host: HostId): boolean =>
      store.watches.seeds(watch.id).some(({ url, kind }) => kind !== 'range' && store.hosts.find(hostOf(url)) === host);
    return store.pages.queuedHosts(watches.pagesOf(watch)).some((host) => !throttle.isGivenUp(host) || hasSeed(host));
  }

  #settle(): void {
    const { store, watches, visits, gate, frontier, scheduler, firstCrawl, throttle } = this.deps;
    visits.abort(({ id }) => !watches.isServed(store.pages.get(id) ?? { holders: 0 }));
    frontier.recheckBacklog();
    gate.unpark(frontier);
    scheduler.prepare((watch) => firstCrawl.isUnderWayFor(watch));
    scheduler.replanIfNeeded();
    throttle.onChange();
  }
}
