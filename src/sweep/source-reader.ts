import { setTimeout as sleep } from 'node:timers/promises';
import type { Screening } from '../engine/visit/screening.js';
import type { PoliteFetcher } from '../hosts/polite-fetcher.js';
import { DAY } from '../model/duration.js';
import { type Failure, HOST_CLOSED, httpFailure, networkFailure } from '../model/failure.js';
import { LIMITS } from '../model/limits.js';
import type { HostId } from '../model/page.js';
import type { Settings } from '../model/settings.js';
import type { Fetch } from '../site/fetch.js';
import type { Listing, Refusal } from '../site/listing.js';
import type { Robots } from '../site/robots.js';
import type { SourceRow } from '../store/sources.js';

export interface SourceReaderParts {
  readonly errands: PoliteFetcher;
  readonly screening: Screening;
  readonly settings: Pick<Settings, 'delay' | 'timeout'>;
  readonly fetch: Fetch;
  readonly signal: AbortSignal;
}

export type SourceReading =
  Listing | Refusal | Failure | Robots | { readonly kind: 'redirect'; readonly location: string };

const RETRY_PAUSE = 1000;

/** Fetches one sitemap or feed. These keep `--delay` among themselves, and share only a `Crawl-delay` with the visits. */
export class SourceReader {
  readonly #askedAt = new Map<HostId, number>();

  constructor(private readonly parts: SourceReaderParts) {}

  async read(source: SourceRow): Promise<SourceReading> {
    const first = await this.#readOnce(source);
    if (first.kind !== 'failure' || first === HOST_CLOSED || first.retry === 'never' || first.fault === 'no-answer')
      return first;
    if (source.isGuess && first.retryAfter === undefined) return first;
    await sleep(RETRY_PAUSE, undefined, { signal: this.parts.signal });
    const second = await this.#readOnce(source);
    return second === HOST_CLOSED ? first : second;
  }

  async #readOnce(source: SourceRow): Promise<SourceReading> {
    const { errands, screening, fetch, settings } = this.parts;
    const { url } = source;
    if (!(await screening.admits(url, source.hostId, source.isVouched === 1))) return networkFailure('PRIVATE_ADDRESS');
    if (source.kind === 'robots') return errands.robotsFor(url);
    const robots = await errands.clear(url);
    if (robots.kind === 'failure') return robots;
    if (!(await this.#awaitTurn(source, robots.crawlDelay))) return HOST_CLOSED;

    // Redirects come back here, so that each target meets its own host's robots.txt.
    const reply = await fetch(url, {
      maxBytes: LIMITS.sitemapBytes + 1,
      timeout: settings.timeout,
      stopsAtRedirect: true,
    });
    if (reply.kind === 'failure') return reply;
    const { status, headers, body } = reply;
    if (status < 300) return (await import('../site/listing.js')).readListing(body);
    if (status < 400 && headers.location) return { kind: 'redirect', location: headers.location };
    return errands.failed(url, httpFailure(status, headers['retry-after'], Date.now()));
  }

  async #awaitTurn({ url, hostId }: SourceRow, crawlDelay: number): Promise<boolean> {
    const { errands, settings, signal } = this.parts;
    // Whoever waits for a turn goes before any new visit, so the gap is long enough to let a page in.
    const gap = Math.min(Math.max(settings.delay, 1.5 * crawlDelay), DAY);
    const wait = (this.#askedAt.get(hostId) ?? 0) + gap - Date.now();
    if (wait > 0) await sleep(wait, undefined, { signal });
    if (crawlDelay > 0) {
      const turn = await errands.turnFor(url);
      if (!turn) return false;
      turn.sent();
    }
    this.#askedAt.set(hostId, Date.now());
    return true;
  }
}
