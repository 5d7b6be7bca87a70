import type { Throttle } from '../frontier/throttle.js';
import type { Clock } from '../model/clock.js';
import { DAY } from '../model/duration.js';
import type { Failure } from '../model/failure.js';
import type { HostId } from '../model/page.js';
import type { Fetch } from '../site/fetch.js';
import { fetchRobots, type Robots } from '../site/robots.js';

export const PLAIN_REQUEST_TIMEOUT = 10_000;

/** Reads each origin's robots.txt once a day, and keeps its host to the delay that it asks for. */
export class RobotsCache {
  readonly #known = new Map<string, { robots: Robots; readAt: number }>();
  readonly #reading = new Map<string, Promise<Robots | Failure>>();

  constructor(
    private readonly fetch: Fetch,
    private readonly throttle: Throttle,
    private readonly clock: Clock,
    private readonly onRead: (host: HostId, origin: string, robots: Robots) => void = () => {},
  ) {}

  /** The rules for a URL's origin. After a failure, nothing there may be requested for now. */
  async rulesFor(url: string, host: HostId, onBehalfOf?: string): Promise<Robots | Failure> {
    const { origin } = new URL(url);
    const known = this.#known.get(origin);
    if (known && this.clock.now() - known.readAt < DAY) return known.robots;
    const reading = this.#reading.get(origin) ?? this.#read(origin, host, onBehalfOf);
    this.#reading.set(origin, reading);
    return reading;
  }

  /** False too for an origin whose rules have not been read. */
  allows(url: string): boolean {
    return this.#known.get(new URL(url).origin)?.robots.allows(url) ?? false;
  }

  async #read(origin: string, host: HostId, onBehalfOf: string | undefined): Promise<Robots | Failure> {
    try {
      const fetch: Fetch = (url, options) => this.fetch(url, { ...options, onBehalfOf });
      const robots = await fetchRobots(origin, fetch, PLAIN_REQUEST_TIMEOUT);
      if (robots.kind === 'robots') {
        this.#known.set(origin, { robots, readAt: this.clock.now() });
        this.throttle.setCrawlDelay(host, robots.crawlDelay);
        this.onRead(host, origin, robots);
      }
      return robots;
    } finally {
      this.#reading.delete(origin);
    }
  }
}
