import type { Throttle, Turn } from '../frontier/throttle.js';
import type { Clock } from '../model/clock.js';
import { type Failure, failure, HOST_CLOSED } from '../model/failure.js';
import { SKIP_REASONS } from '../model/page.js';
import type { Robots } from '../site/robots.js';
import type { Tables } from '../store/store.js';
import type { HostHealth } from './host-health.js';
import type { RobotsCache } from './robots-cache.js';

/** Sitemaps and example pages do not come from the frontier. This holds their requests to robots.txt and the host's pauses. */
export class PoliteFetcher {
  constructor(
    private readonly deps: {
      store: Tables<'hosts'>;
      robots: RobotsCache;
      health: HostHealth;
      throttle: Throttle;
      clock: Clock;
      signal: AbortSignal;
    },
  ) {}

  /** The rules of a URL's origin, once any pause that its host has asked for is over. */
  async robotsFor(url: string): Promise<Robots | Failure> {
    const { store, robots, health, throttle, clock } = this.deps;
    const host = store.hosts.idFor(url);
    health.isOpen(host);
    if (throttle.isGivenUp(host)) return HOST_CLOSED;
    if (store.hosts.get(host).notBefore > clock.now()) {
      const turn = await this.turnFor(url);
      if (!turn) return HOST_CLOSED;
      turn.end();
    }
    const rules = await robots.rulesFor(url, host);
    return rules.kind === 'failure' ? this.failed(url, rules) : rules;
  }

  /** As `robotsFor`, but a failure too if the URL is disallowed. */
  async permit(url: string): Promise<Robots | Failure> {
    const robots = await this.robotsFor(url);
    return robots.kind === 'failure' || robots.allows(url) ? robots : failure(SKIP_REASONS.robots, 'never');
  }

  /** Undefined if the host is given up meanwhile. */
  turnFor(url: string): Promise<Turn | undefined> {
    return this.deps.throttle.wait(this.deps.store.hosts.idFor(url), this.deps.signal);
  }

  /** Returns the failure, after pausing the host for as long as its `Retry-After` asks. */
  failed(url: string, fault: Failure): Failure {
    const { store, health } = this.deps;
    if (fault.retryAfter !== undefined) health.backOff(store.hosts.idFor(url), fault.retryAfter, fault);
    return fault;
  }
}
