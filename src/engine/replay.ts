import type { Frontier } from '../frontier/frontier.js';
import { restore } from '../frontier/restore.js';
import type { Settings } from '../model/settings.js';
import type { Store } from '../store/store.js';
import { keptExamples } from './examples.js';
import { type AnyStrategy, createFrontier, lookupIn } from './ordering.js';

/** The frontier that a resumed run would have. */
export function replayedFrontier(store: Store, settings: Settings): Frontier<AnyStrategy> {
  const frontier = createFrontier(lookupIn(store), settings);
  for (const text of keptExamples(store, settings)) frontier.strategy.focus?.learnExample(text);
  restore(frontier, store);
  return frontier;
}
