import type { Frontier } from '../frontier/frontier.js';
import { isUnfollowed, type PageId } from '../model/page.js';
import { type HoldersId, UNHELD } from '../model/watch.js';
import type { LiveWatches } from '../settings/live-watches.js';
import type { PageStub } from '../store/pages.js';
import type { Tables } from '../store/store.js';
import type { Depths } from './depths.js';
import type { Holdings } from './holdings.js';

/** Updates the depth, watches and state of a page that already has a row, and passes that on along its stored links. */
export class KnownPages {
  constructor(
    private readonly store: Tables<'pages' | 'links'>,
    private readonly watches: LiveWatches,
    private readonly holdings: Holdings,
    private readonly frontier: Frontier,
    private readonly depths: Depths,
  ) {}

  /** Takes a known page that has been found again, perhaps by a shorter path or by other watches. */
  reach(known: PageStub, depth: number, foundOn: PageId | null, offer: HoldersId, spreads = true): PageStub {
    const isCloser = depth < known.depth && (foundOn === null || depth === 0 || this.#mayMove());
    const page = this.take(isCloser ? this.#move(known, depth, foundOn) : known, offer);
    if (isCloser) this.#bringCloser(page);
    if (spreads && page.holders !== known.holders) this.spread(page);
    return page;
  }

  /** Adds the watches of an offer that accept a known page. */
  take(page: PageStub, offer: HoldersId): PageStub {
    if (page.holders === offer) return page;
    const holders = this.holdings.joined(page, this.holdings.judge(offer, page.url, page.depth).holders);
    return holders === page.holders ? page : this.hold(page, holders);
  }

  /** A watch that gains a visited page is offered all that lies behind it, without waiting for its next visit. */
  spread(first: PageStub): void {
    const gained = [first];
    for (const page of gained) {
      if (page.state === 'queued') continue;
      const offer = this.holdings.offerOf(page, page.state === 'redirected' ? 0 : 1);
      for (const target of this.store.links.deeperThan(page.id, -1)) {
        const taken = this.take(target, offer);
        if (taken === target) continue;
        gained.push(taken);
        this.tellIfQueued(taken);
      }
    }
  }

  /** Gives a page to other watches. One that none followed so far is queued; the caller tells the frontier. */
  hold(page: PageStub, holders: HoldersId): PageStub {
    const held = this.holdings.set(page, holders);
    return isUnfollowed(held) ? this.queue(held) : held;
  }

  tellIfQueued(page: PageStub): void {
    if (page.state === 'queued') this.frontier.queue(page);
  }

  /** The page's links are forgotten, so that the strategy hears of its next visit as of a first one. */
  queue(page: PageStub): PageStub {
    if (page.holders === UNHELD) return page;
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

  /** Under a depth limit every depth is lowered at once, since that may bring a page into the scope. The limit keeps this cheap. */
  #mayMove(): boolean {
    return this.watches.default.scope.limitsDepth || this.depths.spendMove();
  }

  /** Only `bfs` finds the shortest path first. A shorter one brings all that lies behind the page closer too. */
  #bringCloser(first: PageStub): void {
    const moved = [first];
    for (const page of moved) {
      const steps = page.state === 'redirected' ? 0 : 1;
      if (page.state === 'queued') continue;
      if (!this.#mayMove()) break;
      const offer = this.holdings.offerOf(page, steps);
      for (const target of this.store.links.deeperThan(page.id, page.depth + steps)) {
        const closer = this.take(this.#move(target, page.depth + steps, page.id), offer);
        moved.push(closer);
        if (target.state === 'skipped') this.tellIfQueued(closer);
        if (closer.holders !== target.holders) this.spread(closer);
      }
    }
  }

  #move(page: PageStub, depth: number, foundOn: PageId | null): PageStub {
    this.store.pages.update(page.id, { depth, foundOn });
    return { ...page, depth };
  }
}
