import type { Frontier } from '../frontier/frontier.js';
import type { PageId } from '../model/page.js';
import type { Settings } from '../model/settings.js';
import type { Tables } from '../store/store.js';
import { CrawlOrder, type OrderTables } from './crawl-order.js';
import type { AnyStrategy } from './ordering.js';

/** The frontier that a resumed run would have. */
export function replayedFrontier(store: OrderTables, settings: Settings): Frontier<AnyStrategy> {
  const order = new CrawlOrder(store, settings);
  order.resume();
  order.frontier.restoreNow();
  return order.frontier;
}

/** `own` if the last run had a program's own strategy, which cannot be replayed. */
export function strategyIn(store: Tables<'notes'>, settings: Settings): Settings['strategy'] | 'own' {
  return store.notes.get('own strategy') ? 'own' : settings.strategy;
}

/** Empties a frontier in the order that its pages would go in, if no host had to wait and no more were found. */
function* drained(frontier: Frontier): Generator<PageId> {
  for (let id = frontier.lease(); id !== undefined; id = frontier.lease()) {
    yield id;
    frontier.finish(id);
  }
}

/** A queued page's place in that order, from 1. It may empty the frontier. */
export function placeInQueue(frontier: Frontier<AnyStrategy>, page: PageId): number | null {
  const { queue } = frontier.strategy;
  let place = 1;
  if (queue && frontier.isInStrategyOrder) {
    queue.forEach((other) => {
      if (frontier.holds(other) && queue.goesBefore(other, page)) place++;
    });
    return place;
  }
  for (const next of drained(frontier)) {
    if (next === page) return place;
    place++;
  }
  return null;
}

export interface QueueInOrder {
  /** What a score is, in words. */
  readonly meaning: string | null;
  readonly pages: readonly { readonly id: PageId; readonly score: number }[];
}

export function queueInOrder(store: OrderTables, settings: Settings, limit: number): QueueInOrder {
  const first = strategyIn(store, settings) === 'own' ? undefined : store.pages.firstQueued();
  if (first === undefined) return { meaning: null, pages: [] };
  const frontier = replayedFrontier(store, settings);
  const { explain } = frontier.strategy;
  // This comes before any page is taken, because the first explanation fixes the scores that the later ones give.
  const meaning = explain?.(first, []).meaning ?? null;
  const pages = [];
  for (const id of drained(frontier)) {
    if (pages.length === limit) break;
    pages.push({ id, score: explain?.(id, []).value ?? 0 });
  }
  return { meaning, pages };
}
