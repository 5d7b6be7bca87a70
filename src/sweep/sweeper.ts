import type { Frontier } from '../frontier/frontier.js';
import { HOST_CLOSED } from '../model/failure.js';
import type { HostId } from '../model/page.js';
import type { Settings } from '../model/settings.js';
import { hostOf } from '../model/url.js';
import type { SourceRow } from '../store/sources.js';
import type { Store } from '../store/store.js';
import type { SourceIntake } from './source-intake.js';
import type { SourceReader } from './source-reader.js';

export interface SweeperParts {
  readonly store: Store;
  readonly settings: Settings;
  readonly frontier: Frontier;
  readonly sourceIntake: SourceIntake;
  readonly reader: SourceReader;
  readonly signal: AbortSignal;
  /** How many more pages may be stored. */
  room(): number;
  /** There may be nothing more to wait for. */
  onChange(): void;
  notice(message: string): void;
  fail(error: unknown): void;
}

const HOSTS_AT_ONCE = 4;
/** No more is read while this many listed pages wait, so a short crawl of a vast site reads a few of its sitemaps. */
const ENOUGH_LISTED = 100_000;
const FAILURES_BEFORE_REST = 20;
/** Silence takes a whole timeout to learn of, so it counts as several failures. */
const SILENCE = 7;

/** Has the sitemaps and feeds that are due read beside the visits, one a host at a time. */
export class Sweeper {
  /** The latest notice about a sitemap or feed that was given as a seed. */
  seedProblem: string | undefined;
  readonly #reading = new Map<HostId, Promise<void>>();
  /** Failures in a row. A host with too many is left alone until its sources next expire. */
  readonly #failures = new Map<HostId, number>();

  constructor(private readonly parts: SweeperParts) {}

  /** Starts reading what is due. Returns whether a run should wait for that. */
  keepBusy(): boolean {
    const { store, settings, frontier, signal, room, onChange, fail } = this.parts;
    if (room() <= 0 || signal.aborted) return false;
    while (this.#reading.size < HOSTS_AT_ONCE && frontier.listed < ENOUGH_LISTED) {
      const resting = [...this.#failures].filter(([, count]) => count >= FAILURES_BEFORE_REST).map(([host]) => host);
      const source = store.sources.nextDue([...this.#reading.keys(), ...resting], { onlySeeds: !settings.sitemaps });
      if (!source) break;
      const reading = this.#read(source)
        .then(() => {
          this.#reading.delete(source.hostId);
          this.keepBusy();
          onChange();
        })
        .catch((error: unknown) => void (signal.aborted || fail(error)));
      this.#reading.set(source.hostId, reading);
    }
    return this.#reading.size > 0;
  }

  /** Has the sitemaps and feeds that were read up to a time read again. */
  expire(until: number): void {
    if (this.parts.store.sources.expire(until)) this.#failures.clear();
  }

  /** Resolves once nothing more will be written. The run has been stopped. */
  async close(): Promise<void> {
    await Promise.all(this.#reading.values());
  }

  async #read(source: SourceRow): Promise<void> {
    const { store, reader, signal, notice } = this.parts;
    const reading = await reader.read(source);
    signal.throwIfAborted();
    if (reading === HOST_CLOSED) return void this.#failures.set(source.hostId, Infinity);
    const hasFailed = reading.kind === 'failure' && reading.retry !== 'never';
    const failures = hasFailed
      ? (this.#failures.get(source.hostId) ?? 0) + (reading.fault === 'no-answer' ? SILENCE : 1)
      : 0;
    if (failures > 0) this.#failures.set(source.hostId, failures);
    else this.#failures.delete(source.hostId);
    const problem = await this.parts.sourceIntake.use(source, reading);
    store.sources.setRead(source.id, { hasFailed: hasFailed && !source.isGuess });
    const message = problem && `The ${source.kind === 'feed' ? 'feed' : 'sitemap'} ${source.url} ${problem}.`;
    if (message) notice(message);
    if (message && source.isSeed) this.seedProblem = message;
    if (failures >= FAILURES_BEFORE_REST)
      notice(`Sitemaps on ${hostOf(source.url)} keep failing; any others there are left for a later run.`);
  }
}
