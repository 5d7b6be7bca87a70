import { randomUUID } from 'node:crypto';
import type { Clock } from '../model/clock.js';
import { DAY } from '../model/duration.js';
import type { VisitEvent } from '../model/events.js';
import type { Failure } from '../model/failure.js';
import type { HealthMessage } from '../model/messages.js';
import { type HostId, isoTime, isPresent } from '../model/page.js';
import { siteOf } from '../model/url.js';
import type { Watch, WatchDirectory } from '../model/watch.js';
import type { PageRow } from '../store/pages.js';
import type { HealthRow } from '../store/site-health.js';
import type { Tables } from '../store/store.js';
import { type Cause, type Evidence, judge, UP, type Verdict, verdictOn } from './health-verdict.js';

interface Tally extends Evidence {
  readonly startedAt: number;
  hasRemovals?: boolean;
}

/**
 * Keeps the health of each watch's sites. A state is stored as soon as it is seen, but a fault is told only once
 * a later pass has seen it too. A recovery is told if the fault was.
 */
export class SiteHealth {
  readonly #tallies = new Map<Watch, Map<string, Tally>>();
  /** The new failures since the last success, by watch and site. */
  readonly #streaks = new Map<string, number>();

  constructor(
    private readonly deps: {
      store: Tables<'transaction' | 'health' | 'hosts'>;
      watches: WatchDirectory;
      clock: Clock;
      /** What began before this time began in an earlier pass. */
      passStartedAt(watch: Watch): number;
      /** Called within the transaction that stores the state. */
      tell(watch: Watch, message: HealthMessage): void;
    },
  ) {}

  /** Takes a page as it was before its visit, and how that ended. */
  sawVisit(before: PageRow, { outcome, state, reason = '' }: VisitEvent, failure?: Failure): void {
    const hadContent = isPresent(before.state);
    const isBareSeed = before.isSeed === 1 && before.version === 0;
    if (outcome === 'removed') for (const tally of this.#talliesOf(before)) tally.hasRemovals = true;
    else if (outcome !== 'error' && isPresent(state)) {
      const hadFailed =
        before.lastError !== null || (!hadContent && (before.version > 0 || (isBareSeed && before.state !== 'queued')));
      for (const tally of this.#talliesOf(before)) {
        tally.successes++;
        tally.recoveries += Number(hadFailed);
      }
    }
    // A broken link says nothing of its site, but a seed that has never answered does.
    else if (hadContent || (isBareSeed && state !== 'redirected')) this.sawFailure(before, failure ?? { reason });
  }

  sawFailure(before: PageRow, failure: Cause): void {
    for (const tally of this.#talliesOf(before)) {
      tally.failures++;
      tally.newFailures += Number(before.lastError === null);
      tally.fault = verdictOn(failure);
    }
  }

  /** A host has been given up, or has answered again. */
  sawHost(host: HostId, failure: Cause | undefined): void {
    const { store, watches } = this.deps;
    for (const watch of watches.on(host).filter(({ isServed }) => isServed)) {
      const tally = this.#tallyOf(watch, store.hosts.get(host).site);
      if (failure) Object.assign(tally, { failures: tally.failures + 1, recoveries: 0, fault: verdictOn(failure) });
      else tally.isHostBack = true;
    }
  }

  /** Judges the sites whose evidence has been gathering since some time. Call it for all of them at the end of a pass. */
  judge(startedBefore = Infinity): void {
    const { store, watches } = this.deps;
    if (this.#tallies.size === 0) return;
    const present = new Set(watches.all);
    store.transaction(() => {
      for (const [watch, sites] of this.#tallies) {
        for (const [site, tally] of sites) {
          if (tally.startedAt > startedBefore) continue;
          sites.delete(site);
          if (present.has(watch) && watch.hasSeeds) this.#judge(watch, site, tally);
        }
        if (sites.size === 0) this.#tallies.delete(watch);
      }
    });
  }

  #judge(watch: Watch, site: string, tally: Tally): void {
    const { store, watches, clock } = this.deps;
    const key = `${watch.id} ${site}`;
    const streak = tally.successes > 0 ? 0 : (this.#streaks.get(key) ?? 0) + tally.newFailures;
    if (streak > 0) this.#streaks.set(key, streak);
    else this.#streaks.delete(key);

    const before = store.health.get(watch.id, site);
    // Counting takes a pass over the watch's pages, which a site that is well is spared.
    const isWell = (before?.state ?? 'up') === 'up' && tally.failures === 0 && !tally.hasRemovals;
    if (isWell && tally.successes > 0) this.#move(watch, site, before, UP);
    if (isWell) return;
    const counts = store.health.counts(watches.pagesOf(watch), site, clock.now() - DAY);
    const verdict =
      counts.pages + counts.lost > 0 ? (judge(tally, counts, streak) ?? (before ? undefined : UP)) : undefined;
    if (verdict) this.#move(watch, site, before, verdict);
  }

  #move(watch: Watch, site: string, before: HealthRow | undefined, { state, reason }: Verdict): void {
    const { store, clock, passStartedAt, tell } = this.deps;
    const { told = 'up' } = before ?? {};
    // One fault that turns into another before it is told has lasted all the same.
    const goesOn =
      before && (before.state === state || (state !== 'up' && before.state !== 'up' && before.state !== told));
    const since = goesOn ? before.since : clock.now();
    if (before?.state === 'up' && state === 'up') return;
    const isTold = watch.settings.alertHealth && state !== told && (state === 'up' || since < passStartedAt(watch));
    store.health.set({ watchId: watch.id, site, state, reason, since, told: isTold || state === 'up' ? state : told });
    if (!isTold) return;
    const why = reason ?? 'its pages answer again';
    tell(watch, {
      type: 'health',
      id: randomUUID(),
      watch: watch.name,
      site,
      state,
      reason: why,
      at: isoTime(clock.now()),
    });
  }

  #talliesOf(page: PageRow): Tally[] {
    const served = this.deps.watches.holdersOf(page).filter(({ isPaused }) => !isPaused);
    return served.map((watch) => this.#tallyOf(watch, siteOf(page.url)));
  }

  #tallyOf(watch: Watch, site: string): Tally {
    const sites = this.#tallies.get(watch) ?? new Map<string, Tally>();
    const tally = sites.get(site) ?? {
      successes: 0,
      recoveries: 0,
      failures: 0,
      newFailures: 0,
      startedAt: this.deps.clock.now(),
    };
    this.#tallies.set(watch, sites.set(site, tally));
    return tally;
  }
}
