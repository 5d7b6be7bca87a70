import type { PoliteFetcher } from '../hosts/polite-fetcher.js';
import type { UrlSafety } from '../hosts/url-safety.js';
import type { Clock } from '../model/clock.js';
import { DAY } from '../model/duration.js';
import { type Failure, HOST_CLOSED, httpFailure, networkFailure } from '../model/failure.js';
import { LIMITS } from '../model/limits.js';
import type { HostId } from '../model/page.js';
import type { SettingsFor } from '../model/settings.js';
import type { Fetch } from '../site/fetch.js';
import type { Listing, Refusal } from '../site/listing.js';
import type { Robots } from '../site/robots.js';
import type { SourceRow } from '../store/sources.js';

export type SourceReading =
  Listing | Refusal | Failure | Robots | { readonly kind: 'redirect'; readonly location: string };

const RETRY_PAUSE = 1000;

/** Fetches one sitemap or feed. These requests keep `--delay` between each other, and a `Crawl-delay` to the visits too. */
export class SourceReader {
  readonly #askedAt = new Map<HostId, number>();

  constructor(
    private readonly deps: {
      polite: PoliteFetcher;
      safety: UrlSafety;
      settingsFor: SettingsFor;
      clock: Clock;
      fetch: Fetch;
      signal: AbortSignal;
    },
  ) {}

  async read(source: SourceRow): Promise<SourceReading> {
    const first = await this.#readOnce(source);
    if (first.kind !== 'failure' || first === HOST_CLOSED || first.retry === 'never' || first.fault === 'no-answer')
      return first;
    if (source.isGuess && first.retryAfter === undefined) return first;
    await this.deps.clock.sleep(RETRY_PAUSE, this.deps.signal);
    const second = await this.#readOnce(source);
    return second === HOST_CLOSED ? first : second;
  }

  async #readOnce(source: SourceRow): Promise<SourceReading> {
    const { polite, safety, fetch, settingsFor, clock } = this.deps;
    const { url } = source;
    if (!(await safety.mayConnect(source))) return networkFailure('PRIVATE_ADDRESS');
    if (source.kind === 'robots') return polite.robotsFor(url);
    const robots = await polite.permit(url);
    if (robots.kind === 'failure') return robots;
    if (!(await this.#awaitTurn(source, robots.crawlDelay))) return HOST_CLOSED;

    // Redirects come back here, so that each target meets its own host's robots.txt.
    const reply = await fetch(url, {
      maxBytes: LIMITS.sitemapBytes + 1,
      timeout: settingsFor(source).timeout,
      stopsAtRedirect: true,
    });
    if (reply.kind === 'failure') return reply;
    const { status, headers, body } = reply;
    if (status < 300) return (await import('../site/listing.js')).readListing(body, url);
    if (status < 400 && headers.location) return { kind: 'redirect', location: headers.location };
    return polite.failed(url, httpFailure(status, headers['retry-after'], clock.now()));
  }

  async #awaitTurn({ url, hostId }: SourceRow, crawlDelay: number): Promise<boolean> {
    const { polite, settingsFor, clock, signal } = this.deps;
    // A request that waits for a turn goes before any new visit, so the gap is made long enough for a page to get in.
    const gap = Math.min(Math.max(settingsFor({ url }).delay, 1.5 * crawlDelay), DAY);
    const wait = (this.#askedAt.get(hostId) ?? 0) + gap - clock.now();
    if (wait > 0) await clock.sleep(wait, signal);
    if (crawlDelay > 0) {
      const turn = await polite.turnFor(url);
      if (!turn) return false;
      turn.sent();
    }
    this.#askedAt.set(hostId, clock.now());
    return true;
  }
}
