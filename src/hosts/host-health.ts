import type { Throttle } from '../frontier/throttle.js';
import type { Clock } from '../model/clock.js';
import { formatDuration } from '../model/duration.js';
import { type Failure, httpFailure, isServerTrouble } from '../model/failure.js';
import { LIMITS } from '../model/limits.js';
import type { HostId } from '../model/page.js';
import type { Fetch } from '../site/fetch.js';
import type { PageRow } from '../store/pages.js';
import type { Tables } from '../store/store.js';
import type { Cause } from './health-verdict.js';
import { PLAIN_REQUEST_TIMEOUT, type RobotsCache } from './robots-cache.js';

interface Health {
  /** The latest URL that the host served in this run. */
  goodUrl?: string;
  /** The pages that have failed since then, and when the first of them did. */
  readonly failing: Set<number>;
  failingSince?: number;
  /** The pages that have already had one failure blamed on an outage. The next is their own. */
  readonly excused: Set<number>;
  outages: number;
  /** Resolves to whether the host answered. It stays set while the host is down. */
  check?: Promise<boolean> | undefined;
}

/** With the 30 s of a visit that got no answer, these keep the wait for a dead host under a minute. */
const OUTAGE_PATIENCE = 22_000;
const RETRY_AFTER_PATIENCE = 50_000;
/** A host that refuses the very first connection is more likely mistyped than restarting. */
const FIRST_CONTACT_PATIENCE = 2500;
const FAILING_PAGES_BEFORE_DOUBT = 8;
const SILENT_PAGES_BEFORE_DOUBT = 4;
/** A host that keeps coming back without ever serving a page is given up too. */
const MOST_OUTAGES = 4;

/** Tells a bad page from a host that is down or wants a pause, and gives up a host that stays away. */
export class HostHealth {
  readonly #hosts = new Map<HostId, Health>();
  /** The hosts given up, until they answer again. */
  readonly givenUp = new Map<HostId, { host: string; reason: string }>();

  constructor(
    private readonly deps: {
      store: Tables<'hosts'>;
      throttle: Throttle;
      robots: RobotsCache;
      fetch: Fetch;
      clock: Clock;
      signal: AbortSignal;
      /** How long a host stays given up; Infinity for the rest of the run. */
      giveUpFor(host: HostId): number;
      /** False once all the host's watches are paused or removed. */
      isWanted(host: HostId): boolean;
      /** A host has been given up for a failure, or has answered again. */
      onMove(host: HostId, failure: Cause | undefined): void;
      notice(message: string, holds?: () => boolean): void;
      fail(error: unknown): void;
    },
  ) {}

  /** Whether a host may be contacted. A pause that it asked for in an earlier run still holds. */
  isOpen(host: HostId): boolean {
    if (this.#hosts.has(host)) return true;
    this.#healthOf(host);
    const wait = this.deps.store.hosts.get(host).notBefore - this.deps.clock.now();
    if (wait > 0) this.backOff(host, wait, { reason: 'Retry-After' });
    return wait <= 0;
  }

  answered({ id, hostId }: PageRow, goodUrl: string | undefined): void {
    const health = this.#healthOf(hostId);
    health.goodUrl = goodUrl ?? health.goodUrl;
    health.failing.clear();
    health.excused.delete(id);
    health.failingSince = undefined;
    health.outages = 0;
    // A visit that was under way when its host was given up does not undo that.
    if (this.isGivenUp(hostId)) return;
    this.givenUp.delete(hostId);
    if (this.deps.store.hosts.clearTrouble(hostId)) this.deps.onMove(hostId, undefined);
  }

  /** The host's robots.txt did not come, so none of its pages may be visited for now. */
  robotsFailed(page: PageRow, failure: Failure): void {
    const health = this.#healthOf(page.hostId);
    if (failure.retryAfter !== undefined) this.backOff(page.hostId, Math.max(failure.retryAfter, 1000), failure);
    else if (!health.check) {
      const isFirstContact = !health.goodUrl && failure.fault === 'no-server';
      health.check = Promise.resolve(false);
      this.#waitOut(page.hostId, robotsUrl(page), failure, isFirstContact ? FIRST_CONTACT_PATIENCE : OUTAGE_PATIENCE);
    }
  }

  /** Whose fault a failed visit is. A failure that is the host's does not use up one of the page's tries. */
  async blame(page: PageRow, failure: Failure): Promise<'page' | 'host'> {
    if (failure.retry !== 'host') return 'page';
    const { hostId } = page;
    const health = this.#healthOf(hostId);
    health.failing.add(page.id);
    if (failure.retryAfter !== undefined || failure.status === 429) {
      this.backOff(hostId, failure.retryAfter ?? Math.min(1000 * 2 ** health.failing.size, 16_000), failure);
    } else {
      const url = this.#probeUrl(page, failure);
      if (url) health.check ??= this.#check(hostId, url);
      // A page that brings its server down whenever it is asked for is at fault itself.
      if (health.check && !(await health.check) && !health.excused.has(page.id)) {
        health.excused.add(page.id);
        return 'host';
      }
    }
    return this.deps.throttle.isGivenUp(hostId) ? 'host' : 'page';
  }

  /** A URL whose answer shows whether the host is up; undefined if the failure gives no cause to doubt that. */
  #probeUrl(page: PageRow, { status, fault }: Failure): string | undefined {
    const { failing, goodUrl } = this.#healthOf(page.hostId);
    const home = new URL('/', page.url).href;
    // A server may fail every page and still serve its robots.txt. Each silent page costs a whole timeout, so silence raises doubt sooner.
    const isInDoubt =
      fault === 'no-answer'
        ? !goodUrl || failing.size >= SILENT_PAGES_BEFORE_DOUBT
        : failing.size >= FAILING_PAGES_BEFORE_DOUBT;
    if (isInDoubt) return goodUrl ?? (this.deps.robots.allows(home) ? home : robotsUrl(page));
    return status === undefined ? robotsUrl(page) : undefined;
  }

  #check(host: HostId, url: string): Promise<boolean> {
    return this.deps.throttle.hold(host, async () => {
      const startedAt = this.deps.clock.now();
      const failure = await this.#ask(url, PLAIN_REQUEST_TIMEOUT);
      if (failure) this.#waitOut(host, url, failure, OUTAGE_PATIENCE - (this.deps.clock.now() - startedAt));
      else if (url.endsWith('/robots.txt')) this.#healthOf(host).check = undefined;
      else this.#clear(host);
      return !failure;
    });
  }

  /** Asks again at growing intervals, in the background, while other hosts go on. */
  #waitOut(host: HostId, url: string, first: Failure, patience: number): void {
    const { throttle, clock, signal, store, notice, fail } = this.deps;
    const endsAt = clock.now() + patience;
    const isNews = patience > FIRST_CONTACT_PATIENCE && !this.givenUp.has(host);
    const isAway = (): boolean =>
      this.deps.isWanted(host) && (this.#healthOf(host).check !== undefined || this.givenUp.has(host));
    if (isNews) notice(`${store.hosts.get(host).host} is not answering (${first.reason}); trying again.`, isAway);
    const wait = async (): Promise<void> => {
      let failure: Failure | undefined = first;
      for (let pause = 500; failure && clock.now() + pause < endsAt; pause = Math.min(2 * pause, 4000)) {
        await clock.sleep(pause, signal);
        if (!this.deps.isWanted(host)) return this.#clear(host);
        failure = await this.#ask(url, Math.min(PLAIN_REQUEST_TIMEOUT, Math.max(endsAt - clock.now(), 1000)));
      }
      this.#clear(host);
      if (failure || ++this.#healthOf(host).outages >= MOST_OUTAGES) this.giveUp(host, first);
    };
    throttle.hold(host, wait).catch((error: unknown) => signal.aborted || fail(error));
  }

  async #ask(url: string, timeout: number): Promise<Failure | undefined> {
    const reply = await this.deps.fetch(url, { maxBytes: LIMITS.robotsBytes, timeout });
    if (reply.kind === 'failure') return reply.retry === 'never' ? undefined : reply;
    return isServerTrouble(reply.status) ? httpFailure(reply.status, undefined, 0) : undefined;
  }

  /** The host has asked for a pause. */
  backOff(host: HostId, wait: number, cause: Cause): void {
    const health = this.#healthOf(host);
    const until = this.deps.clock.now() + wait;
    health.failingSince ??= this.deps.clock.now();
    this.deps.throttle.pause(host, until);
    this.deps.store.hosts.setNotBefore(host, until);
    if (until - health.failingSince > RETRY_AFTER_PATIENCE)
      this.giveUp(
        host,
        { ...cause, reason: `${cause.reason}, and a pause of ${formatDuration(wait)} is asked for` },
        until,
      );
  }

  isGivenUp(host: HostId): boolean {
    return this.deps.throttle.isGivenUp(host);
  }

  giveUp(id: HostId, cause: Cause, notBefore = 0): void {
    const { store, throttle, giveUpFor, onMove } = this.deps;
    const { reason } = cause;
    store.hosts.setTrouble(id, reason);
    Object.assign(this.#healthOf(id), { failingSince: undefined, outages: 0, excused: new Set() });
    this.givenUp.set(id, { host: store.hosts.get(id).host, reason });
    throttle.giveUp(id, Math.max(this.deps.clock.now() + giveUpFor(id), notBefore));
    onMove(id, cause);
  }

  #clear(host: HostId): void {
    const health = this.#healthOf(host);
    health.check = undefined;
    health.failing.clear();
  }

  #healthOf(host: HostId): Health {
    const health = this.#hosts.get(host) ?? { failing: new Set(), excused: new Set(), outages: 0 };
    this.#hosts.set(host, health);
    return health;
  }
}

function robotsUrl({ url }: PageRow): string {
  return new URL('/robots.txt', url).href;
}
