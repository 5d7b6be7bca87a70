import type { Throttle } from '../frontier/throttle.js';
import { passesOnSeed } from '../model/page.js';
import { addressOf } from '../model/url.js';
import type { Guarding } from '../network/guard.js';
import type { PageRow } from '../store/pages.js';
import type { Tables } from '../store/store.js';
import type { HostHealth } from './host-health.js';
import type { RobotsCache } from './robots-cache.js';
import type { UrlSafety } from './url-safety.js';

/** Holds a redirect's target to the rules of any other page, while the browser waits to follow it. */
export class RedirectGate {
  constructor(
    private readonly deps: {
      store: Tables<'hosts'>;
      /** Whether a watch that holds the page would hold its target too. */
      isInScope(from: PageRow, url: string): boolean;
      guard: Guarding;
      safety: UrlSafety;
      robots: RobotsCache;
      health: HostHealth;
      throttle: Throttle;
    },
  ) {}

  /** Whether robots.txt allows a URL on the origin of a page that has just been loaded. */
  mayProbe(url: string): boolean {
    return this.deps.robots.allows(url);
  }

  /** A target that is refused here is still recorded, and then waits or is skipped like any other page. */
  async mayFollow(from: PageRow, url: string): Promise<boolean> {
    const { store, isInScope, guard, safety, robots, health, throttle } = this.deps;
    const address = addressOf(url);
    if (!address) return false;
    const isOtherPage = address.url !== from.url;
    if (isOtherPage && !passesOnSeed(from) && !isInScope(from, address.url)) return false;
    const hostId = store.hosts.idFor(address.url);
    const isVouched = store.hosts.get(from.hostId).isPrivate;
    if (isOtherPage && (await safety.refusal({ url: address.url, hostId, isSeed: 0, isVouched }))) return false;
    if (!(await guard.allowsRedirect(from.url, address.url))) return false;
    if (!health.isOpen(hostId) || throttle.isGivenUp(hostId)) return false;
    await robots.rulesFor(address.requestUrl, hostId, from.url);
    if (!robots.allows(address.requestUrl)) return false;
    if (hostId === from.hostId) return true;
    if (!throttle.isReady(hostId)) return false;
    throttle.take(hostId).sent();
    return true;
  }
}
