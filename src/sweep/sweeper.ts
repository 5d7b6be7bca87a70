import type { Frontier } from '../frontier/frontier.js';
import type { Clock } from '../model/clock.js';
import { HOST_CLOSED } from '../model/failure.js';
import { LIMITS } from '../model/limits.js';
import type { HostId } from '../model/page.js';
import { hostOf } from '../model/url.js';
import type { Watch, WatchDirectory } from '../model/watch.js';
import type { PageLimit } from '../record/page-limit.js';
import type { SourceRow } from '../store/sources.js';
import type { Tables } from '../store/store.js';
import type { SourceIntake } from './source-intake.js';
import type { SourceReader } from './source-reader.js';

const HOSTS_AT_ONCE = 4;
/** No more is read while this many listed pages wait, so a short crawl of a vast site reads a few of its sitemaps. */
const ENOUGH_LISTED = 100_000;
const FAILURES_BEFORE_REST = 20;
/** A request that gets no answer costs a whole timeout, so it counts as several failures. */
const SILENCE = 7;

/** Reads the sitemaps and feeds that are due while the visits go on, one at a time on each host. */
export class Sweeper {
  /** The latest notice about a sitemap or feed that was given as a seed. */
  seedProblem: string | undefined;
  readonly #reading = new Map<HostId, Promise<void>>();
  /** The hosts whose reading takes long. They leave their places to others. */
  readonly #slow = new Set<HostId>();
  /** Failures in a row. A host with too many is left alone until its sources next expire. */
  readonly #failures = new Map<HostId, number>();
  /** The hosts on which no source is wanted, and those on which only the sources that are seeds may be. */
  #unwanted = { revision: 0, all: [] as HostId[], unseeded: [] as HostId[] };

  constructor(
    private readonly deps: {
      store: Tables<'sources' | 'watches'>;
      watches: WatchDirectory;
      frontier: Pick<Frontier, 'listed' | 'isPaused'>;
      sourceIntake: SourceIntake;
      reader: SourceReader;
      limit: PageLimit;
      clock: Clock;
      /** Called when a source has been read, since the run may have been waiting for that alone. */
      onChange(): void;
    },
    private readonly run: { signal: AbortSignal; notice(message: string): void; fail(error: unknown): void },
  ) {}

  /** Starts reading what is due. Returns whether a run should wait for that. */
  keepBusy(): boolean {
    const { frontier, limit, clock, onChange } = this.deps;
    const { signal, fail } = this.run;
    if (limit.room <= 0 || signal.aborted) return false;
    while (
      this.#reading.size < HOSTS_AT_ONCE + Math.min(this.#slow.size, LIMITS.slowSources) &&
      !frontier.isPaused &&
      frontier.listed < ENOUGH_LISTED
    ) {
      const resting = [...this.#failures].filter(([, count]) => count >= FAILURES_BEFORE_REST).map(([host]) => host);
      const source = this.#nextWanted([...this.#reading.keys(), ...resting]);
      if (!source) break;
      const cancel = clock.after(LIMITS.stallMilliseconds, () => this.#slow.add(source.hostId) && onChange());
      const reading = this.#read(source)
        .finally(cancel)
        .then(() => {
          this.#reading.delete(source.hostId);
          this.#slow.delete(source.hostId);
          this.keepBusy();
          onChange();
        })
        .catch((error: unknown) => void (signal.aborted || fail(error)));
      this.#reading.set(source.hostId, reading);
    }
    return this.#reading.size > 0;
  }

  /** Makes the sitemaps and feeds due that were last read before the time that one of their watches gives. */
  expire(untilFor: (watch: Watch) => number): void {
    const { store, watches, clock } = this.deps;
    const latestOf = (some: readonly Watch[]): number =>
      some.reduce(
        (latest, watch) => (watch.isServed && watch.hasSeeds ? Math.max(latest, untilFor(watch)) : latest),
        -1,
      );
    for (const [host, readAt] of store.sources.readBefore(latestOf(watches.all))) {
      const until = latestOf(watches.on(host));
      if (readAt > until) continue;
      store.sources.expire(host, until, clock.now());
      this.#failures.clear();
    }
  }

  /** Call it once the run is stopped. Resolves when nothing more will be written. */
  async close(): Promise<void> {
    await Promise.all(this.#reading.values());
  }

  /** Passes over the sources that no served watch wants, and remembers their hosts until the watches change. */
  #nextWanted(busy: readonly HostId[]): SourceRow | undefined {
    const { store, watches, limit } = this.deps;
    if (this.#unwanted.revision !== watches.revision)
      this.#unwanted = { revision: watches.revision, all: [], unseeded: [] };
    const { all, unseeded } = this.#unwanted;
    const full: HostId[] = [];
    for (;;) {
      const source = store.sources.nextDue([...busy, ...all, ...full], unseeded);
      if (!source) return undefined;
      const served = watches.on(source.hostId).filter(({ isServed }) => isServed);
      const seeded = source.isSeed ? store.watches.seededWith(source.url) : [];
      const wanting = served.filter(
        ({ id, settings }) => settings.sitemaps || (source.isSeed && (seeded.length === 0 || seeded.includes(id))),
      );
      if (wanting.some((watch) => limit.roomOf(watch) > 0)) return source;
      if (wanting.length > 0) full.push(source.hostId);
      else if (source.isSeed || served.length === 0) all.push(source.hostId);
      else unseeded.push(source.hostId);
    }
  }

  async #read(source: SourceRow): Promise<void> {
    const { store, reader, sourceIntake, clock } = this.deps;
    const { signal, notice } = this.run;
    const reading = await reader.read(source);
    signal.throwIfAborted();
    if (reading === HOST_CLOSED) return void this.#failures.set(source.hostId, Infinity);
    const hasFailed = reading.kind === 'failure' && reading.retry !== 'never';
    const failures = hasFailed
      ? (this.#failures.get(source.hostId) ?? 0) + (reading.fault === 'no-answer' ? SILENCE : 1)
      : 0;
    if (failures > 0) this.#failures.set(source.hostId, failures);
    else this.#failures.delete(source.hostId);
    const problem = await sourceIntake.use(source, reading);
    store.sources.setRead(source.id, clock.now(), hasFailed && !source.isGuess);
    const message = problem && `The ${source.kind === 'feed' ? 'feed' : 'sitemap'} ${source.url} ${problem}.`;
    if (message) notice(message);
    if (message && source.isSeed) this.seedProblem = message;
    if (failures >= FAILURES_BEFORE_REST)
      notice(`Sitemaps on ${hostOf(source.url)} keep failing; any others there are left for a later run.`);
  }
}
