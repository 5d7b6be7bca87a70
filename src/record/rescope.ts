import { isUnfollowed, type PageId } from '../model/page.js';
import { DEFAULT_WATCH_ID, UNHELD } from '../model/watch.js';
import { Column } from '../order/column.js';
import type { LiveWatch } from '../settings/live-watches.js';
import type { PageRow, PageStub } from '../store/pages.js';
import type { Tables } from '../store/store.js';
import { countsOwnDepth, type Holdings } from './holdings.js';
import type { Intake } from './intake.js';

interface Parts {
  readonly store: Tables<'pages' | 'links' | 'holders' | 'watches' | 'notes'>;
  readonly holdings: Holdings;
  readonly intake: Intake;
  onQueued(page: PageStub): void;
}

/**
 * Works out anew which pages a watch holds, after its seeds or its scope have changed.
 * It walks the stored links from the seeds, as a crawl would, and makes no request.
 */
export function rescope(watch: LiveWatch, hasLostSeeds: boolean, { store, holdings, intake, onQueued }: Parts): void {
  const { pages, links, holders } = store;
  const { scope } = watch;
  const isDefault = watch.id === DEFAULT_WATCH_ID;
  const heldBefore = pages.idsAmong(holders.of(watch.id));
  const isJudged = Column.ofBytes();
  const line: { id: PageId; depth: number }[] = [];
  const ownDepthOf = (page: PageRow): number | null | undefined =>
    new Map(holders.holdings(page.holders)).get(watch.id);

  const judge = (page: PageRow, depth: number): void => {
    isJudged.set(page.id, 1);
    const wasHeld = ownDepthOf(page) !== undefined;
    // As in the first release, a narrower scope takes no visited page from `default`.
    const isKept = isDefault && !hasLostSeeds && wasHeld && page.visitOrder !== null;
    const refusal = isKept ? undefined : scope.refusal(page.url, isDefault && !hasLostSeeds ? page.depth : depth);
    const others = holders.without(page.holders, watch.id);
    if (refusal) {
      if (page.holders === UNHELD && isUnfollowed(page) && page.skipReason !== refusal)
        pages.update(page.id, { skipReason: refusal });
      holdings.set(page, others, refusal);
      return;
    }
    const own = holdings.offerBy([watch], depth);
    // A page that the watch held already needs no room under its limit.
    const joined = holdings.joined({ ...page, holders: others, ...(wasHeld && { state: 'queued' }) }, own);
    const held = joined === page.holders ? page : intake.hold(page, joined);
    if (held.state === 'queued' && !wasHeld) onQueued(held);
    if (page.state === 'redirected') follow(page.id, depth);
    else if (page.visitOrder !== null && joined !== others) line.push({ id: page.id, depth });
  };
  const follow = (from: PageId, depth: number): void => {
    for (const target of links.followedFrom(from)) if (!isJudged.get(target)) judge(pages.get(target), depth);
  };
  const walk = (): void => {
    for (const { id, depth } of line) follow(id, depth + 1);
    line.length = 0;
  };

  for (const id of heldBefore) {
    const page = pages.get(id);
    if (scope.isSeed(page.url) && !isJudged.get(id)) judge(page, 0);
  }
  walk();
  // A page that nothing links to any more, or that only a sitemap lists, stays while it is within the scope.
  for (const id of heldBefore) {
    if (isJudged.get(id)) continue;
    const page = pages.get(id);
    if (hasLostSeeds && (scope.limitsDepth || !scope.isOnSeedSite(page.url)))
      holdings.set(page, holders.without(page.holders, watch.id));
    else judge(page, countsOwnDepth(watch) ? (ownDepthOf(page) ?? Infinity) : page.depth);
    walk();
  }
  store.watches.pruneHosts(watch.id);
  store.notes.countRescope();
}
