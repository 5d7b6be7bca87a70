import type { Frontier } from '../frontier/frontier.js';
import { type HostId, type PageId, passesOnSeed, type SkipReason } from '../model/page.js';
import type { Link } from '../model/snapshot.js';
import { type Address, addressOf, siteOf } from '../model/url.js';
import { type HoldersId, UNHELD } from '../model/watch.js';
import type { LiveWatch, LiveWatches } from '../settings/live-watches.js';
import { widen } from '../settings/watch-scope.js';
import type { Robots } from '../site/robots.js';
import { SIGN_OUT_LABEL } from '../site/sign-out.js';
import type { LinkTarget, NewPage, PageRow, PageStub } from '../store/pages.js';
import type { SourceRow } from '../store/sources.js';
import type { Tables } from '../store/store.js';
import type { Depths } from './depths.js';
import type { Holdings } from './holdings.js';
import { KnownPages } from './known-pages.js';

/** The watches to which a listed URL is offered, and its depth. */
export interface Offer {
  readonly holders: HoldersId;
  readonly depth: number;
}

/** Keeps one link for each target page, with the first spelling of its URL and the first text that is not empty. */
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

/** Queues or skips each URL that is found, and gives it to the watches that have found it. */
export class Intake {
  readonly #known: KnownPages;

  constructor(
    private readonly store: Tables<'pages' | 'hosts' | 'links' | 'sweeps' | 'watches'>,
    private readonly watches: LiveWatches,
    private readonly holdings: Holdings,
    private readonly frontier: Frontier,
    private readonly depths: Depths,
    private readonly isSignedIn: (url: string) => boolean = () => false,
  ) {
    this.#known = new KnownPages(store, watches, holdings, frontier, depths);
  }

  /** A seed is always visited, even if it failed or was skipped before. The caller tells the frontier. */
  addSeed(watch: LiveWatch, address: Address, foundOn: PageId | null = null): PageStub {
    const seed = { watchId: watch.id, url: address.url, kind: foundOn === null ? 'typed' : 'redirect' } as const;
    this.store.watches.addSeed(seed);
    const isWider = widen(watch.scope, seed);
    const page = this.#admit(address, 0, foundOn, this.holdings.offerBy([watch], 0), false);
    this.store.pages.update(page.id, { isSeed: 1 });
    if (foundOn !== null) this.#known.spread(page);
    if (isWider && foundOn !== null) this.#reconsiderSite(siteOf(address.url));
    return page.state === 'failed' || page.state === 'skipped' ? this.#known.queue(page) : page;
  }

  /** Stores a visited page's links, and hands them to the frontier. */
  addLinks(page: PageRow, links: readonly Link[], { follow }: { follow: boolean }): void {
    this.depths.earnMove();
    const distinct = distinctLinks(links);
    const known = this.store.pages.findAll(distinct.map(({ address }) => address.url));
    const depth = page.depth + 1;
    const offer = this.holdings.offerOf(page, 1);
    const unknown = distinct
      .filter((_, index) => !known[index])
      .map(({ address }) => this.#judge(address, depth, offer, follow));
    const { isPrivate: isVouched } = this.store.hosts.get(page.hostId);
    const added = this.store.pages.addAll(unknown, { depth, foundOn: page.id, isVouched }).values();
    // Bringing one target closer may move others, which are then read again. No stored link leads to a new one.
    let hasMoved = false;
    const targets = distinct.map(({ address }, index) => {
      const before = hasMoved && known[index] ? this.store.pages.find(address.url) : known[index];
      if (!before) return added.next().value as PageStub;
      const target = follow ? this.#known.reach(before, depth, page.id, offer) : before;
      hasMoved ||= (target.depth !== before.depth || target.holders !== before.holders) && before.state !== 'queued';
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
  addSwept(addresses: readonly Address[], source: SourceRow, offerFor: (url: string) => Offer): number {
    const inScope = addresses
      .map((address) => ({ address, ...offerFor(address.url) }))
      .filter(({ address, holders, depth }) => !this.holdings.judge(holders, address.url, depth).refusal);
    const afterVisit = this.store.pages.nextVisitOrder() - 1;
    const listed = inScope.map(({ address, holders, depth }) => this.#admit(address, depth, null, holders));
    for (const page of this.#vouchFor(listed, source.hostId)) {
      const isNew = this.store.sweeps.add({ page: page.id, afterVisit }, source.id);
      if (isNew) this.frontier.sweep(page, source.kind === 'range' ? 'range' : 'listing');
      else this.#known.tellIfQueued(page);
    }
    return inScope.length;
  }

  /** Tells the frontier of a first visit that gave no links. */
  addDeadEnd(page: PageRow): void {
    this.frontier.visited(page, []);
  }

  /** A redirect is a page's only link, and adds nothing to the depth. */
  addRedirect(page: PageRow, address: Address): PageStub {
    const seeded = passesOnSeed(page) ? this.watches.holdersOf(page).filter(({ scope }) => scope.isSeed(page.url)) : [];
    for (const watch of seeded) this.addSeed(watch, address, page.id);
    const target = this.#admit(address, page.depth, page.id, this.holdings.offerOf(page, 0));
    this.#link(page, [target], [''], true);
    return target;
  }

  /** Queues a page again that was skipped for a reason that no longer holds. */
  requeue(page: PageStub): void {
    this.#known.tellIfQueued(this.#known.queue(page));
  }

  /** Queues all pages that were skipped for these reasons. */
  lift(...reasons: readonly SkipReason[]): void {
    for (const reason of reasons) for (const page of this.store.pages.skippedFor(reason)) this.requeue(page);
  }

  /** Queues the pages that an origin's robots.txt no longer disallows. */
  liftRobotsRefusals(host: HostId, origin: string, robots: Robots): void {
    for (const page of this.store.pages.skippedOn(host, 'robots')) {
      const isAllowed = page.url.startsWith(`${origin}/`) && robots.allows(page.requestUrl);
      if (isAllowed) this.requeue(page);
    }
  }

  /** Gives a page to other watches. The caller tells the frontier if that has queued it. */
  hold(page: PageStub, holders: HoldersId): PageStub {
    return this.#known.hold(page, holders);
  }

  /** Queues a site's pages that were out of scope, after a scope has grown during a run. */
  #reconsiderSite(site: string): void {
    const { pages } = this.store;
    for (const outsider of pages.outOfScopeOn(site))
      if (outsider.foundOn !== null)
        this.#known.tellIfQueued(this.#known.take(outsider, this.holdings.offerOf(pages.get(outsider.foundOn), 1)));
  }

  #admit(address: Address, depth: number, foundOn: PageId | null, offer: HoldersId, spreads = true): PageStub {
    const known = this.store.pages.find(address.url);
    if (known) return this.#known.reach(known, depth, foundOn, offer, spreads);
    const { hostId, state, skipReason, holders } = this.#judge(address, depth, offer, true);
    return this.store.pages.add(address, { hostId, depth, skipReason, state, holders }, foundOn);
  }

  /** Decides whether a new page is queued or skipped. */
  #judge({ url, requestUrl }: Address, depth: number, offer: HoldersId, follow: boolean): NewPage {
    const { holders, refusal } = this.holdings.judge(offer, url, depth);
    const skipReason = refusal ?? (follow ? null : 'nofollow');
    const hostId = this.store.hosts.idFor(url);
    if (skipReason) return { url, requestUrl, hostId, skipReason, state: 'skipped', holders: UNHELD };
    this.holdings.noteHost({ holders, hostId });
    return { url, requestUrl, hostId, skipReason, state: 'queued', holders };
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
    return pages.map((page) => (page.skipReason === 'private' ? this.#known.queue(page) : page));
  }

  #link(page: PageRow, linked: readonly LinkTarget[], texts: readonly string[], follow: boolean): void {
    const targets = this.#vouchFor(linked, page.hostId);
    const ids = targets.map(({ id }) => id);
    const haveMoved = this.store.links.set(page.id, ids, texts, follow);
    if (haveMoved) {
      // A new link may be a shorter way from the topic, which is judged when the page's turn comes.
      const followed = follow
        ? targets.map((each) => (each.skipReason === 'far-from-topic' ? this.#known.queue(each) : each))
        : [];
      this.frontier.visited(page, followed, texts);
    } else for (const target of targets) this.#known.tellIfQueued(target);
  }
}
