import { setImmediate as breathe } from 'node:timers/promises';
import type { Frontier } from '../frontier/frontier.js';
import { type HostId, UNLINKED } from '../model/page.js';
import { expandRange } from '../model/range.js';
import type { Settings } from '../model/settings.js';
import { addressOf, hostOf } from '../model/url.js';
import type { SourceRow } from '../store/sources.js';
import type { Store } from '../store/store.js';
import { HOST_CLOSED } from './errands.js';
import type { Intake } from './intake.js';
import type { SourceFinder } from './source-finder.js';
import type { SourceReader, SourceReading } from './source-reader.js';

export interface SweeperParts {
  readonly store: Store;
  readonly settings: Settings;
  readonly frontier: Frontier;
  readonly intake: Intake;
  readonly finder: SourceFinder;
  readonly reader: SourceReader;
  readonly signal: AbortSignal;
  /** How many more pages may be stored. */
  room(): number;
  /** There may be new pages to visit, or nothing more to wait for. */
  onChange(): void;
  notice(message: string): void;
  fail(error: unknown): void;
}

const HOSTS_AT_ONCE = 4;
/** No more is read while this many listed pages wait, so a short crawl of a vast site reads a few of its sitemaps. */
const ENOUGH_LISTED = 100_000;
const URLS_PER_TRANSACTION = 1000;
const FAILURES_BEFORE_REST = 20;
/** Silence takes a whole timeout to learn of, so it counts as several failures. */
const SILENCE = 7;

/** The linear sweep: takes in the pages of ranges, sitemaps and feeds. It reads beside the visits, one file a host at a time. */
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

  /** Takes in the ranges that are new, or that an earlier run left half done. */
  async takeRanges(): Promise<void> {
    const { sources } = this.parts.store;
    for (const range of sources.ranges().filter(({ isDue }) => isDue)) {
      await this.#takeIn(range, expandRange(range.url), 0);
      sources.setRead(range.id, { hasFailed: false });
    }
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
    this.#failures.set(source.hostId, failures);
    const problem = await this.#use(source, reading);
    store.sources.setRead(source.id, { hasFailed: hasFailed && !source.isGuess });
    const message = problem && `The ${source.kind === 'feed' ? 'feed' : 'sitemap'} ${source.url} ${problem}.`;
    if (message) notice(message);
    if (message && source.isSeed) this.seedProblem = message;
    if (failures >= FAILURES_BEFORE_REST)
      notice(`Sitemaps on ${hostOf(source.url)} keep failing; any others there are left for a later run.`);
  }

  /** Returns what a person should hear of the source. */
  async #use(source: SourceRow, reading: SourceReading): Promise<string | undefined> {
    switch (reading.kind) {
      case 'failure':
        return source.isGuess || source.kind === 'robots' ? undefined : `was not read: ${reading.reason}`;
      case 'refusal':
        return source.isGuess && !reading.isListing ? undefined : `was refused: ${reading.reason}`;
      case 'redirect':
        // Many sites send every unknown path to their front page.
        if (source.isGuess && !source.isSeed && !/sitemap/i.test(reading.location)) return undefined;
        return this.#addChildren(source, [reading.location], source.isGuess);
      case 'robots':
        return this.#addChildren(source, reading.sitemaps, 0) ?? this.#addChildren(source, ['/sitemap.xml'], 1);
      default: {
        const countsAsLink = source.isSeed || this.parts.settings.maxDepth < Infinity;
        const taken = await this.#takeIn(source, reading.pages, countsAsLink ? 1 : UNLINKED + 1);
        const sample = taken === 0 ? addressOf(reading.pages[0] ?? 'none:', source.url)?.url : undefined;
        const problem = this.#addChildren(source, reading.sitemaps, 0);
        // A narrow scope leaves out whole sitemaps on purpose, but a sitemap that names another host is a surprise.
        if (sample && (source.isSeed || hostOf(sample) !== hostOf(source.url)))
          return `lists no page within the scope; its first is ${sample}`;
        return problem ?? (reading.isCutOff ? 'is cut off; its whole entries were taken' : undefined);
      }
    }
  }

  #addChildren(parent: SourceRow, urls: readonly string[], isGuess: 0 | 1): string | undefined {
    return this.parts.store.transaction(() => {
      for (const address of urls.flatMap((url) => addressOf(url, parent.url) ?? [])) {
        const limit = this.parts.finder.sawChild(parent, address.requestUrl, isGuess);
        if (limit) return `leads past the limit of ${limit}; the rest is not read`;
      }
      return undefined;
    });
  }

  /** Returns how many of the URLs are in scope. */
  async #takeIn(source: SourceRow, urls: Iterable<string>, depth: number): Promise<number> {
    const { store, intake, signal, onChange } = this.parts;
    const base = source.kind === 'range' ? undefined : source.url;
    const batch: string[] = [];
    let taken = 0;
    const commit = async (): Promise<void> => {
      const addresses = batch.splice(0).flatMap((url) => addressOf(url, base) ?? []);
      taken += store.transaction(() => intake.addSwept(addresses, source, depth));
      onChange();
      await breathe();
      signal.throwIfAborted();
    };
    for (const url of urls) if (batch.push(url) === URLS_PER_TRANSACTION) await commit();
    await commit();
    return taken;
  }
}
