import type { Throttle, Turn } from '../frontier/throttle.js';
import { type Failure, failure, HOST_CLOSED } from '../model/failure.js';
import { SKIP_REASONS } from '../model/page.js';
import type { Robots } from '../site/robots.js';
import type { Store } from '../store/store.js';
import type { HostHealth } from './host-health.js';
import type { RobotsCache } from './robots-cache.js';

export interface ErrandParts {
  readonly store: Store;
  readonly manners: RobotsCache;
  readonly health: HostHealth;
  readonly throttle: Throttle;
  readonly signal: AbortSignal;
}

/** Gives the requests that the frontier does not hand out, for sitemaps and examples, the manners of a visit. */
export class PoliteFetcher {
  constructor(private readonly parts: ErrandParts) {}

  /** The rules of a URL's origin, once any pause that its host has asked for is over. */
  async robotsFor(url: string): Promise<Robots | Failure> {
    const { store, manners, health, throttle } = this.parts;
    const host = store.hosts.idFor(url);
    health.isOpen(host);
    if (throttle.isGivenUp(host)) return HOST_CLOSED;
    if (store.hosts.get(host).notBefore > Date.now()) {
      const turn = await this.turnFor(url);
      if (!turn) return HOST_CLOSED;
      turn.end();
    }
    const robots = await manners.robotsFor(url, host);
    return robots.kind === 'failure' ? this.failed(url, robots) : robots;
  }

  /** As `robotsFor`, but a failure too if the URL is disallowed. */
  async clear(url: string): Promise<Robots | Failure> {
    const robots = await this.robotsFor(url);
    return robots.kind === 'failure' || robots.allows(url) ? robots : failure(SKIP_REASONS.robots, 'never');
  }

  /** Undefined if the host is given up meanwhile. */
  turnFor(url: string): Promise<Turn | undefined> {
    return this.parts.throttle.wait(this.parts.store.hosts.idFor(url), this.parts.signal);
  }

  /** Passes a failure through, and has the host left alone for as long as it asks. */
  failed(url: string, fault: Failure): Failure {
    const { store, health } = this.parts;
    if (fault.retryAfter !== undefined) health.stayAway(store.hosts.idFor(url), fault.retryAfter, fault.reason);
    return fault;
  }
}
