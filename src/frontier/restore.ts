import { PAGE_STATES, type PageId, type PageState } from '../model/page.js';
import { Column } from '../order/column.js';
import type { Store } from '../store/store.js';
import type { Frontier, KnownPage } from './frontier.js';

/** Tells a new frontier the crawl so far, in the order that it happened, which gives the strategy its scores back. */
export function restore(frontier: Frontier, store: Store): void {
  const hosts = new Column();
  const states = new Column();
  const queued: PageId[] = [];
  for (const { id, hostId, state } of store.pages.stubs()) {
    hosts.set(id, hostId);
    states.set(id, PAGE_STATES.indexOf(state));
    if (state === 'queued') queued.push(id);
  }
  const known = (id: PageId): KnownPage => ({
    id,
    hostId: hosts.get(id),
    state: PAGE_STATES[states.get(id)] as PageState,
  });

  for (const seed of store.pages.seeds()) frontier.seed(seed);
  for (const { page, targets } of store.links.inVisitOrder()) frontier.visited(known(page), targets.map(known));
  // The link that led to a page may be gone from the page that held it.
  for (const id of queued) frontier.sweep(known(id));
}
