import type { Frontier } from '../frontier/frontier.js';
import type { PageId } from '../model/page.js';
import type { Settings } from '../model/settings.js';
import type { Store } from '../store/store.js';
import { CrawlOrder } from './crawl-order.js';
import type { AnyStrategy } from './ordering.js';

/** The frontier that a resumed run would have. */
export function replayedFrontier(store: Store, settings: Settings): Frontier<AnyStrategy> {
  const order = new CrawlOrder(store, settings);
  order.resume();
  return order.frontier;
}

/** `own` if the last run had a program's own strategy, which cannot be replayed. */
export function strategyIn(store: Store, settings: Settings): Settings['strategy'] | 'own' {
  return store.notes.get('own strategy') ? 'own' : settings.strategy;
}

/** Empties a frontier in the order that its pages would go in, if no host had to wait and no more were found. */
export function* drained(frontier: Frontier): Generator<PageId> {
  for (let id = frontier.lease(); id !== undefined; id = frontier.lease()) {
    yield id;
    frontier.finish(id);
  }
}

export interface QueueInOrder {
  /** What a score is, in words. */
  readonly meaning: string | null;
  readonly pages: readonly { readonly id: PageId; readonly score: number }[];
}

export function queueInOrder(store: Store, settings: Settings, limit: number): QueueInOrder {
  const queued = strategyIn(store, settings) === 'own' ? [] : store.catalogue.queuedIds();
  const [first] = queued;
  if (first === undefined) return { meaning: null, pages: [] };
  const frontier = replayedFrontier(store, settings);
  const { explain } = frontier.strategy;
  // Taking a page out of the queue may change its score.
  const scores = new Map(queued.map((id) => [id, explain?.(id, []).value ?? 0]));
  const meaning = explain?.(first, []).meaning ?? null;
  const pages = [];
  for (const id of drained(frontier)) {
    if (pages.length === limit) break;
    pages.push({ id, score: scores.get(id) ?? 0 });
  }
  return { meaning, pages };
}
