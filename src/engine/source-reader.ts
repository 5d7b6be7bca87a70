import { setTimeout as sleep } from 'node:timers/promises';
import type { Workbench } from '../frontier/workbench.js';
import { type Failure, failure, httpFailure } from '../model/failure.js';
import { LIMITS } from '../model/limits.js';
import { type HostId, SKIP_REASONS } from '../model/page.js';
import type { Fetch } from '../site/fetch.js';
import type { Listing, Refusal } from '../site/listing.js';
import type { SourceRow } from '../store/sources.js';
import type { Store } from '../store/store.js';
import type { HostHealth } from './host-health.js';
import type { Manners } from './manners.js';

export interface SourceReaderParts {
  readonly store: Store;
  readonly manners: Manners;
  readonly health: HostHealth;
  readonly workbench: Workbench;
  readonly fetch: Fetch;
  readonly timeout: number;
  readonly signal: AbortSignal;
}

/** `closed` means that the host may not be asked now. */
export type SourceReading =
  | Listing
  | Refusal
  | Failure
  | { readonly kind: 'robots'; readonly sitemaps: readonly string[] }
  | { readonly kind: 'redirect'; readonly location: string }
  | { readonly kind: 'closed' };

const CLOSED = { kind: 'closed' } as const;
const RETRY_PAUSE = 1000;

/** Fetches one sitemap or feed, with the manners of a visit. `--delay` is about pages, so only what a site asks for slows it. */
export class SourceReader {
  readonly #askedBefore = new Set<HostId>();

  constructor(private readonly parts: SourceReaderParts) {}

  async read(source: SourceRow): Promise<SourceReading> {
    const first = await this.#readOnce(source);
    const isWorthRetry = first.kind === 'failure' && first.retry !== 'never' && first.fault !== 'no-answer';
    if (!isWorthRetry || (source.isGuess && first.retryAfter === undefined)) return first;
    await sleep(RETRY_PAUSE, undefined, { signal: this.parts.signal });
    return this.#readOnce(source);
  }

  async #readOnce({ url, kind, hostId }: SourceRow): Promise<SourceReading> {
    const { manners, health, workbench, fetch, timeout } = this.parts;
    if (!health.isOpen(hostId) || workbench.isGivenUp(hostId)) return CLOSED;
    const robots = await manners.robotsFor(url, hostId);
    if (robots.kind === 'failure') return robots;
    if (kind === 'robots') return robots;
    if (!robots.allows(url)) return failure(SKIP_REASONS.robots, 'never');
    if (!(await this.#awaitTurn(hostId, robots.crawlDelay))) return CLOSED;

    // Redirects come back here, so that each target meets its own host's robots.txt.
    const reply = await fetch(url, { maxBytes: LIMITS.sitemapBytes + 1, timeout, stopsAtRedirect: true });
    if (reply.kind === 'failure') return reply;
    const { status, headers, body } = reply;
    if (status < 300) return (await import('../site/listing.js')).readListing(body);
    if (status < 400 && headers.location) return { kind: 'redirect', location: headers.location };
    const fault = httpFailure(status, headers['retry-after'], Date.now());
    if (fault.retryAfter !== undefined) health.stayAway(hostId, fault.retryAfter, fault.reason);
    return fault;
  }

  async #awaitTurn(host: HostId, crawlDelay: number): Promise<boolean> {
    const { store, workbench, signal } = this.parts;
    if (crawlDelay === 0 && store.hosts.get(host).notBefore <= Date.now()) return true;
    // Whoever waits for a turn goes before any new visit, so a page is let in between two sitemaps.
    if (this.#askedBefore.has(host)) await sleep(Math.min(1.5 * crawlDelay, 2 ** 30), undefined, { signal });
    this.#askedBefore.add(host);
    const turn = await workbench.wait(host, signal);
    turn?.sent();
    return turn !== undefined;
  }
}
