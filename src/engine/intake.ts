import type { Frontier } from '../frontier/frontier.js';
import type { HostId, PageId, SkipReason } from '../model/page.js';
import type { Link } from '../model/snapshot.js';
import { type Address, addressOf, siteOf } from '../model/url.js';
import type { Robots } from '../site/robots.js';
import type { Scope } from '../site/scope.js';
import type { PageRow, PageStub } from '../store/pages.js';
import type { Store } from '../store/store.js';

/** The refusals that depend on the settings, the seeds or the path to a page, and so may be lifted without a visit. */
const LIFTABLE: ReadonlySet<SkipReason | null> = new Set(['out-of-scope', 'excluded', 'too-deep', 'nofollow']);

/** A seed's redirect makes its target a seed, unless the seed has had content: it may be away only for maintenance. */
export function passesOnSeed({ isSeed, version }: PageRow): boolean {
  return isSeed === 1 && version === 0;
}

/** Decides of each URL that is found whether it is queued or skipped, and keeps that true as the scope moves. */
export class Intake {
  constructor(
    private readonly store: Store,
    private readonly scope: Scope,
    private readonly frontier: Frontier,
  ) {}

  /** A seed is always visited, even if it failed or was skipped before. The caller tells the frontier. */
  addSeed(address: Address, foundOn: PageId | null = null): PageStub {
    const isWider = this.scope.addSeed(address.url);
    const page = this.#admit(address, 0, foundOn, true);
    this.store.pages.update(page.id, { isSeed: 1 });
    if (isWider && foundOn !== null) {
      for (const outsider of this.store.pages.outOfScopeOn(siteOf(address.url)))
        this.#tellIfQueued(this.reconsider(outsider));
    }
    return page.state === 'failed' || page.state === 'skipped' ? this.#queue(page) : page;
  }

  /** Stores a visited page's links, and hands them to the frontier. */
  addLinks(page: PageRow, links: readonly Link[], { follow }: { follow: boolean }): void {
    const addresses = new Map<string, Address>();
    for (const spelling of new Set(links.map((link) => link.url))) {
      const address = addressOf(spelling);
      if (address && !addresses.has(address.url)) addresses.set(address.url, address);
    }
    this.#link(
      page,
      [...addresses.values()].map((address) => this.#admit(address, page.depth + 1, page.id, follow)),
      follow,
    );
  }

  /** A redirect is a page's only link, and adds nothing to the depth. */
  addRedirect(page: PageRow, address: Address): PageStub {
    const target = passesOnSeed(page)
      ? this.addSeed(address, page.id)
      : this.#admit(address, page.depth, page.id, true);
    this.#link(page, [target], true);
    return target;
  }

  /** Queues a page again that was skipped for a reason that no longer holds. */
  requeue(page: PageStub): void {
    this.frontier.sweep(this.#queue(page));
  }

  /** Queues the pages that an origin's robots.txt no longer disallows. */
  liftRobotsRefusals(host: HostId, origin: string, robots: Robots): void {
    for (const page of this.store.pages.skippedOn(host, 'robots')) {
      const isAllowed = page.url.startsWith(`${origin}/`) && robots.allows(page.requestUrl);
      if (isAllowed && !this.scope.refusal(page.url, page.depth)) this.requeue(page);
    }
  }

  /** Judges a page that waits, or that the scope refused, by today's scope. The caller tells the frontier. */
  reconsider(page: PageStub): PageStub {
    if (page.state !== 'queued' && !LIFTABLE.has(page.skipReason)) return page;
    const skipReason = this.scope.refusal(page.url, page.depth) ?? null;
    if (skipReason === page.skipReason) return page;
    if (skipReason === null) return this.#queue(page);
    this.store.pages.update(page.id, { state: 'skipped', skipReason });
    return { ...page, state: 'skipped', skipReason };
  }

  #admit(address: Address, depth: number, foundOn: PageId | null, follow: boolean): PageStub {
    const known = this.store.pages.find(address.url);
    if (!known) {
      const skipReason = this.scope.refusal(address.url, depth) ?? (follow ? null : 'nofollow');
      const hostId = this.store.hosts.idFor(address.url);
      return this.store.pages.add(
        address,
        { hostId, depth, skipReason, state: skipReason ? 'skipped' : 'queued' },
        foundOn,
      );
    }
    if (!follow) return known;
    if (depth < known.depth) return this.#bringCloser(known, depth, foundOn);
    return known.skipReason === 'nofollow' ? this.reconsider(known) : known;
  }

  /** Only `bfs` finds the shortest path first. A shorter one brings all that lies behind the page closer too. */
  #bringCloser(first: PageStub, depth: number, foundOn: PageId | null): PageStub {
    const move = (page: PageStub, to: number, from: PageId | null): PageStub => {
      this.store.pages.update(page.id, { depth: to, foundOn: from });
      return this.reconsider({ ...page, depth: to });
    };
    const moved = [move(first, depth, foundOn)];
    for (const page of moved) {
      const next = page.depth + (page.state === 'redirected' ? 0 : 1);
      for (const target of this.store.links.from(page.id, { onlyFollowed: true })) {
        if (target.depth <= next) continue;
        const closer = move(target, next, page.id);
        moved.push(closer);
        if (target.state === 'skipped') this.#tellIfQueued(closer);
      }
    }
    return moved[0] as PageStub;
  }

  #link(page: PageRow, targets: readonly PageStub[], follow: boolean): void {
    const haveMoved = this.store.links.set(
      page.id,
      targets.map(({ id }) => id),
      follow,
    );
    if (haveMoved) this.frontier.visited(page, follow ? targets : []);
    else for (const target of targets) this.#tellIfQueued(target);
  }

  #tellIfQueued(page: PageStub): void {
    if (page.state === 'queued') this.frontier.sweep(page);
  }

  #queue(page: PageStub): PageStub {
    this.store.pages.update(page.id, {
      state: 'queued',
      skipReason: null,
      detail: null,
      sameAs: null,
      visitOrder: null,
    });
    return { ...page, state: 'queued', skipReason: null };
  }
}
