import { isUnfollowed, type PageId } from '../model/page.js';
import { Column } from '../order/column.js';
import type { Store } from '../store/store.js';
import type { Frontier, KnownPage } from './frontier.js';

const STATES = ['ok', 'queued', 'skipped'] as const;

/** Tells a new frontier the crawl so far, in the order that it happened, which gives the strategy its scores back. */
export function restore(frontier: Frontier, store: Store): void {
  const hosts = Column.ofIntegers();
  /** All that the frontier asks of a state: is the page done, queued, or not to be followed? */
  const states = Column.ofIntegers();
  const queued: PageId[] = [];
  for (const page of store.pages.states()) {
    hosts.set(page.id, page.hostId);
    states.set(page.id, STATES.indexOf(page.state === 'queued' ? 'queued' : isUnfollowed(page) ? 'skipped' : 'ok'));
    if (page.state === 'queued') queued.push(page.id);
  }
  const known = (id: PageId): KnownPage => {
    const state = STATES[states.get(id)] ?? 'ok';
    return { id, hostId: hosts.get(id), state, skipReason: state === 'skipped' ? 'out-of-scope' : null };
  };

  for (const seed of store.pages.seeds()) frontier.seed(seed);
  const sweeps = store.sweeps.inOrder();
  let sweep = sweeps.next();
  const sweepBefore = (visitOrder: number): void => {
    for (; !sweep.done && sweep.value.afterVisit < visitOrder; sweep = sweeps.next())
      frontier.sweep(known(sweep.value.page), sweep.value.kind);
  };
  let visits = 0;
  for (const { page, visitOrder, targets, texts } of store.links.inVisitOrder()) {
    sweepBefore(visitOrder);
    frontier.visited(known(page), targets.map(known), texts);
    visits++;
  }
  sweepBefore(Infinity);
  // The link that led to a page may be gone from the page that held it.
  for (const id of queued) frontier.queue(known(id));
  frontier.resumeAfter(visits);
}
