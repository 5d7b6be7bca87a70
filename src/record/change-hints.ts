import { clamp } from '../model/clamp.js';
import type { Clock } from '../model/clock.js';
import { DAY } from '../model/duration.js';
import type { HostId } from '../model/page.js';
import type { Watch, WatchDirectory } from '../model/watch.js';
import type { Schedulers } from '../planning/schedulers.js';
import type { HintKind } from '../store/hints.js';
import type { PageRow } from '../store/pages.js';
import type { SourceRow } from '../store/sources.js';
import type { Tables } from '../store/store.js';

/** While a host's hints are on trial, only so many are followed at a time. The trial lasts for about as many. */
const TRIAL = 4;
/** The chance that a host's hint is true. Below the first none is followed, and below the second they stay on trial. */
const LEAST_TRUST = 0.3;
const FULL_TRUST = 0.5;

/** Brings a visit forward when a sitemap, a feed or a new script bundle says that the page has changed, where that has proved true. */
export class ChangeHints {
  constructor(
    private readonly store: Tables<'pages' | 'hints' | 'sources'>,
    private readonly watches: WatchDirectory,
    private readonly scheduler: Schedulers,
    private readonly clock: Clock,
  ) {}

  /** Sitemaps and feeds are read again after this time: sooner if there are few of them and their dates are used as hints. */
  rereadAfter(): (watch: Watch) => number {
    const part = this.store.hints.hasDates() ? clamp(this.store.sources.count() / 100, 1 / 8, 1) : 1;
    return (watch) => this.scheduler.periodOf(watch) * (watch.settings.policy === 'adaptive' ? part : 1);
  }

  /** Takes the dates that a source gives, by their pages' normalised URLs. */
  listed(source: SourceRow, dates: ReadonlyMap<string, string>): void {
    const { pages, hints } = this.store;
    const kind = source.kind === 'feed' ? 'feed' : 'sitemap';
    const hosts = new Set<HostId>();
    for (const [url, date] of dates) {
      const id = pages.find(url)?.id;
      const before = id === undefined ? undefined : hints.mark(id, kind, date);
      if (id === undefined || before === undefined) continue;
      const { hostId, checkedAt, changedAt, version } = pages.get(id);
      // A bare day may mean any time in it.
      const [time, slack] = [Date.parse(date), date.includes(':') ? 1000 : DAY];
      if (checkedAt === null) continue;
      const isOldNews =
        before === null ? !(time > checkedAt && time <= this.clock.now()) : time + slack <= checkedAt && version < 2;
      if (isOldNews) continue;
      const wasSeenAlready =
        before !== null && version > 1 && (changedAt ?? 0) > Math.max(source.readAt ?? 0, time || 0);
      if (wasSeenAlready) hints.addOutcome(hostId, kind, true);
      else {
        hints.raise(id, hostId, kind);
        hosts.add(hostId);
      }
    }
    for (const host of hosts) this.#heed(host, kind);
  }

  /** Takes a visit that did not fail, before its page is planned. */
  visited(page: PageRow, hasChanged: boolean, bundle: string | undefined): void {
    const { id, hostId } = page;
    const { hints } = this.store;
    const hint = hints.get(id);
    if (hint) {
      hints.drop(id);
      hints.addOutcome(hostId, hint.kind, hasChanged);
      this.#heed(hostId, hint.kind);
    }
    const before = bundle && hints.mark(id, 'bundle', bundle);
    if (!before || hint?.kind === 'bundle') return;
    hints.raiseForBundle(hostId, before);
    this.#heed(hostId, 'bundle');
  }

  #heed(host: HostId, kind: HintKind): void {
    const { hits, total } = this.store.hints.scoreOf(host, kind);
    const trust = (hits + 1) / (total + 2);
    // A host whose hints are not followed can regain trust, since they are still checked at its pages' usual visits.
    if (!this.watches.on(host).some(({ settings }) => settings.policy === 'adaptive') || trust < LEAST_TRUST) return;
    this.scheduler.replan(
      this.store.hints.heed(host, kind, total < TRIAL - 1 || trust < FULL_TRUST ? TRIAL : Infinity, this.clock.now()),
    );
  }
}
