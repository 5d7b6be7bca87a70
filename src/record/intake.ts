import type { Frontier } from '../frontier/frontier.js';
import { passesOnSeed } from '../hosts/redirect-gate.js';
import { type HostId, isUnfollowed, type PageId, type SkipReason } from '../model/page.js';
import type { Link } from '../model/snapshot.js';
import { type Address, addressOf, siteOf } from '../model/url.js';
import type { Robots } from '../site/robots.js';
import type { Scope } from '../site/scope.js';
import { SIGN_OUT_LABEL } from '../site/sign-out.js';
import type { LinkTarget, NewPage, PageRow, PageStub } from '../store/pages.js';
import type { SourceRow } from '../store/sources.js';
import type { Tables } from '../store/store.js';
import type { Depths } from './depths.js';

/** One link for each page, as first spelt. Its text is the first that any link to the page has. */
function distinctLinks(links: readonly Link[]): { address: Address; text: string }[] {
  const distinct = new Map<string, { address: Address; text: string }>();
  for (const { url, text } of links) {
    const address = addressOf(url);
    if (!address) continue;
    const first = distinct.get(address.url);
    if (first) first.text ||= text;
    else distinct.set(address.url, { address, text });
  }
  return [...distinct.values()];
}

/** Queues or skips each URL that is found, and looks at it again when the scope changes. */
export class Intake {
  constructor(
    private readonly store: Tables<'pages' | 'hosts' | 'links' | 'sweeps'>,
    private readonly scope: Scope,
    private readonly frontier: Frontier,
    private readonly depths: Depths,
    private readonly isSignedIn: (url: string) => boolean = () => false,
  ) {}

  /** A seed is always visited, even if it failed or was skipped before. The caller tells the frontier. */
  addSeed(address: Address, foundOn: PageId | null = null): PageStub {
    const isWider = this.scope.addSeed(address.url);
    const page = this.#admit(address, 0, foundOn);
    this.store.pages.update(page.id, { isSeed: 1 });
    if (isWider && foundOn !== null) this.reconsiderSite(siteOf(address.url));
    return page.state === 'failed' || page.state === 'skipped' ? this.#queue(page) : page;
  }

  /** Queues a site's pages that were out of scope, after the scope has grown during a run. */
  reconsiderSite(site: string): void {
    for (const outsider of this.store.pages.outOfScopeOn(site)) this.#tellIfQueued(this.reconsider(outsider));
  }

  /** Stores a visited page's links, and hands them to the frontier. */
  addLinks(page: PageRow, links: readonly Link[], { follow }: { follow: boolean }): void {
    this.depths.earnMove();
    const distinct = distinctLinks(links);
    const known = this.store.pages.findAll(distinct.map(({ address }) => address.url));
    const depth = page.depth + 1;
    const unknown = distinct
      .filter((_, index) => !known[index])
      .map(({ address }) => this.#judge(address, depth, follow));
    const { isPrivate: isVouched } = this.store.hosts.get(page.hostId);
    const added = this.store.pages.addAll(unknown, { depth, foundOn: page.id, isVouched }).values();
    // Bringing one target closer may move others, which are then read again. No stored link leads to a new one.
    let hasMoved = false;
    const targets = distinct.map(({ address }, index) => {
      const before = hasMoved && known[index] ? this.store.pages.find(address.url) : known[index];
      if (!before) return added.next().value as PageStub;
      const target = follow ? this.#reach(before, depth, page.id) : before;
      hasMoved ||= target.depth !== before.depth && before.state !== 'queued';
      return target;
    });
    const texts = distinct.map(({ text }) => text);
    const isSignedIn = this.isSignedIn(page.url);
    const screened = targets.map((target, index) =>
      isSignedIn && SIGN_OUT_LABEL.test(texts[index] ?? '') ? this.#skipSignOut(target) : target,
    );
    this.#link(page, screened, texts, follow);
  }

  /**
   * Takes in what a range, sitemap or feed lists, and returns how much of it is in scope.
   * The rest is not recorded, since it may be most of a vast site.
   */
  addSwept(addresses: readonly Address[], source: SourceRow, depth: number): number {
    const inScope = addresses.filter(({ url }) => !this.scope.refusal(url, depth));
    const afterVisit = this.store.pages.nextVisitOrder() - 1;
    const listed = inScope.map((address) => this.#admit(address, depth, null));
    for (const page of this.#vouchFor(listed, source.hostId)) {
      const isNew = this.store.sweeps.add({ page: page.id, afterVisit }, source.id);
      if (isNew) this.frontier.sweep(page, source.kind === 'range' ? 'range' : 'listing');
      else this.#tellIfQueued(page);
    }
    return inScope.length;
  }

  /** Tells the frontier of a first visit that gave no links. */
  addDeadEnd(page: PageRow): void {
    this.frontier.visited(page, []);
  }

  /** A redirect is a page's only link, and adds nothing to the depth. */
  addRedirect(page: PageRow, address: Address): PageStub {
    const target = passesOnSeed(page) ? this.addSeed(address, page.id) : this.#admit(address, page.depth, page.id);
    this.#link(page, [target], [''], true);
    return target;
  }

  /** Queues a page again that was skipped for a reason that no longer holds. */
  requeue(page: PageStub): void {
    this.frontier.queue(this.#queue(page));
  }

  /** Queues all pages that were skipped for these reasons. The caller tells the frontier. */
  lift(...reasons: readonly SkipReason[]): void {
    for (const reason of reasons)
      for (const page of this.store.pages.skippedFor(reason)) this.reconsider(this.#queue(page));
  }

  /** Queues the pages that an origin's robots.txt no longer disallows. */
  liftRobotsRefusals(host: HostId, origin: string, robots: Robots): void {
    for (const page of this.store.pages.skippedOn(host, 'robots')) {
      const isAllowed = page.url.startsWith(`${origin}/`) && robots.allows(page.requestUrl);
      if (isAllowed && !this.scope.refusal(page.url, page.depth)) this.requeue(page);
    }
  }

  /** Holds a queued page, or one that the scope refused, against today's scope. The caller tells the frontier. */
  reconsider(page: PageStub): PageStub {
    if (page.state !== 'queued' && !isUnfollowed(page)) return page;
    const skipReason = this.scope.refusal(page.url, page.depth) ?? null;
    if (skipReason === page.skipReason) return page;
    if (skipReason === null) return this.#queue(page);
    this.store.pages.update(page.id, { state: 'skipped', skipReason });
    return { ...page, state: 'skipped', skipReason };
  }

  #admit(address: Address, depth: number, foundOn: PageId | null): PageStub {
    const known = this.store.pages.find(address.url);
    if (known) return this.#reach(known, depth, foundOn);
    const { hostId, state, skipReason } = this.#judge(address, depth, true);
    return this.store.pages.add(address, { hostId, depth, skipReason, state }, foundOn);
  }

  /** Decides whether a new page is queued or skipped. */
  #judge({ url, requestUrl }: Address, depth: number, follow: boolean): NewPage {
    const skipReason = this.scope.refusal(url, depth) ?? (follow ? null : 'nofollow');
    const hostId = this.store.hosts.idFor(url);
    return { url, requestUrl, hostId, skipReason, state: skipReason ? 'skipped' : 'queued' };
  }

  #reach(known: PageStub, depth: number, foundOn: PageId | null): PageStub {
    if (depth < known.depth && (foundOn === null || depth === 0 || this.#mayMove()))
      return this.#bringCloser(known, depth, foundOn);
    return known.skipReason === 'nofollow' ? this.reconsider(known) : known;
  }

  /** Under a depth limit every depth is lowered at once, since that may bring a page into the scope. The limit keeps this cheap. */
  #mayMove(): boolean {
    return this.scope.limitsDepth || this.depths.spendMove();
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
      if (page.state === 'queued') continue;
      if (!this.#mayMove()) break;
      for (const target of this.store.links.deeperThan(page.id, next)) {
        const closer = move(target, next, page.id);
        moved.push(closer);
        if (target.state === 'skipped') this.#tellIfQueued(closer);
      }
    }
    return moved[0] as PageStub;
  }

  #skipSignOut(page: PageStub): PageStub {
    if (page.state !== 'queued') return page;
    this.store.pages.update(page.id, { state: 'skipped', skipReason: 'sign-out' });
    return { ...page, state: 'skipped', skipReason: 'sign-out' };
  }

  /** A private host's pages may lead to other private addresses, so its links are marked as allowed. */
  #vouchFor(pages: readonly LinkTarget[], from: HostId): readonly PageStub[] {
    if (!this.store.hosts.get(from).isPrivate) return pages;
    this.store.pages.vouchFor(pages.filter(({ isVouched }) => !isVouched).map(({ id }) => id));
    return pages.map((page) => (page.skipReason === 'private' ? this.#queue(page) : page));
  }

  #link(page: PageRow, linked: readonly LinkTarget[], texts: readonly string[], follow: boolean): void {
    const targets = this.#vouchFor(linked, page.hostId);
    const ids = targets.map(({ id }) => id);
    const haveMoved = this.store.links.set(page.id, ids, texts, follow);
    if (haveMoved) {
      // A new link may be a shorter way from the topic, which is judged when the page's turn comes.
      const followed = follow
        ? targets.map((each) => (each.skipReason === 'far-from-topic' ? this.#queue(each) : each))
        : [];
      this.frontier.visited(page, followed, texts);
    } else for (const target of targets) this.#tellIfQueued(target);
  }

  #tellIfQueued(page: PageStub): void {
    if (page.state === 'queued') this.frontier.queue(page);
  }

  /** The page's links are forgotten, so that the strategy hears of its next visit as of a first one. */
  #queue(page: PageStub): PageStub {
    this.store.links.forget(page.id);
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
