import { setImmediate as breathe } from 'node:timers/promises';
import type { Clock } from '../model/clock.js';
import { expandRange } from '../model/range.js';
import { addressOf, hostOf } from '../model/url.js';
import type { ChangeHints } from '../record/change-hints.js';
import type { Intake } from '../record/intake.js';
import type { SourceFinder } from '../record/source-finder.js';
import type { SourceOffers } from '../record/source-offers.js';
import type { SourceRow } from '../store/sources.js';
import type { Tables } from '../store/store.js';
import type { SourceReading } from './source-reader.js';

const URLS_PER_TRANSACTION = 1000;

/** Takes in what a range, sitemap or feed lists, a batch at a time, so that visits go on meanwhile. */
export class SourceIntake {
  constructor(
    private readonly deps: {
      store: Tables<'transaction' | 'sources'>;
      offers: SourceOffers;
      intake: Intake;
      hints: ChangeHints;
      sources: SourceFinder;
      clock: Clock;
      signal: AbortSignal;
      /** There may be new pages to visit. */
      onChange(): void;
    },
  ) {}

  /** Takes in the ranges that are new, or that an earlier run left half done. */
  async takeRanges(): Promise<void> {
    const { sources } = this.deps.store;
    for (const range of sources.ranges().filter(({ isDue }) => isDue)) {
      await this.#takeIn(range, expandRange(range.url));
      sources.setRead(range.id, this.deps.clock.now());
    }
  }

  /** Returns the source's problem, if it has one that the user should be told of. */
  async use(source: SourceRow, reading: SourceReading): Promise<string | undefined> {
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
        const taken = await this.#takeIn(source, reading.pages, reading.dates);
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
    return this.deps.store.transaction(() => {
      for (const address of urls.flatMap((url) => addressOf(url, parent.url) ?? [])) {
        const limit = this.deps.sources.sawChild(parent, address.requestUrl, isGuess);
        if (limit) return `leads past the limit of ${limit}; the rest is not read`;
      }
      return undefined;
    });
  }

  /** Returns how many of the URLs are in scope. */
  async #takeIn(source: SourceRow, urls: Iterable<string>, dates?: ReadonlyMap<string, string>): Promise<number> {
    const { store, intake, offers, hints, signal, onChange } = this.deps;
    const base = source.kind === 'range' ? undefined : source.url;
    const batch: string[] = [];
    let taken = 0;
    const commit = async (): Promise<void> => {
      const dated = new Map<string, string>();
      const addresses = batch.splice(0).flatMap((url) => {
        const [address, date] = [addressOf(url, base), dates?.get(url)];
        if (address && date) dated.set(address.url, date);
        return address ?? [];
      });
      store.transaction(() => {
        taken += intake.addSwept(addresses, source, offers.by(source));
        hints.listed(source, dated);
      });
      onChange();
      await breathe();
      signal.throwIfAborted();
    };
    for (const url of urls) if (batch.push(url) === URLS_PER_TRANSACTION) await commit();
    await commit();
    return taken;
  }
}
