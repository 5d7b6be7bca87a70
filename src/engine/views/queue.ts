import { UNLINKED } from '../../model/page.js';
import type { Settings } from '../../model/settings.js';
import type { Store } from '../../store/store.js';
import { replayedFrontier } from '../replay.js';

export interface Queue {
  /** `own` if the last run had a program's own strategy, whose order is not known. */
  readonly strategy: Settings['strategy'] | 'own';
  readonly scoreMeaning: string | null;
  readonly total: number;
  /** In the order that they would go in, if no host had to wait and no more were found. */
  readonly pages: readonly {
    readonly url: string;
    readonly score: number | null;
    readonly depth: number;
    readonly foundOn: string | null;
  }[];
  /** The revisits that are planned first. */
  readonly revisits: readonly { readonly url: string; readonly title: string | null; readonly at: number }[];
}

export function queueOf(store: Store, settings: Settings, limit: number): Queue {
  const total = store.catalogue.find({
    state: 'queued',
    sort: 'order',
    isDescending: false,
    offset: 0,
    limit: 0,
  }).total;
  const revisits = store.tallies.dueNext(limit);
  const strategy = store.noted('own strategy') ? 'own' : settings.strategy;
  if (strategy === 'own' || total === 0) return { strategy, scoreMeaning: null, total, pages: [], revisits };
  const frontier = replayedFrontier(store, settings);
  const pages = [];
  let scoreMeaning: string | null = null;
  for (let id = frontier.lease(); id !== undefined && pages.length < limit; id = frontier.lease()) {
    const { url, depth, foundOn } = store.pages.get(id);
    const score = frontier.strategy.explain?.(id, []);
    scoreMeaning ??= score?.meaning ?? null;
    pages.push({
      url,
      score: score?.value ?? null,
      depth: depth % UNLINKED,
      foundOn: foundOn === null ? null : store.pages.urlOf(foundOn),
    });
    frontier.finish(id);
  }
  return { strategy, scoreMeaning, total, pages, revisits };
}
