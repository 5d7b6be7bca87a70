import type { Frontier, FrontierOptions } from '../frontier/frontier.js';
import { restore } from '../frontier/restore.js';
import type { PageId } from '../model/page.js';
import type { Settings } from '../model/settings.js';
import type { Store } from '../store/store.js';
import { type AnyStrategy, type CreateStrategy, createFrontier, lookupIn } from './ordering.js';

/** A storage's frontier, and the strategy that orders it. */
export class CrawlOrder {
  readonly frontier: Frontier<AnyStrategy>;

  constructor(
    private readonly store: Store,
    private readonly settings: Settings,
    options: FrontierOptions & { own?: CreateStrategy | undefined } = {},
  ) {
    this.frontier = createFrontier(lookupIn(store), settings, options);
  }

  /** Fills the frontier from the store. Call it once, after the run's seeds, examples and settings are stored. */
  resume(): void {
    for (const example of this.settings.topicExamples) {
      const text = this.store.excerpts.get(example);
      if (text !== undefined) this.frontier.strategy.focus?.learnExample(text);
    }
    restore(this.frontier, this.store);
  }

  /** Call it after each visit has been committed. */
  saveIfDue(): void {}

  /** Call it when no visit is under way: after each pass, and at the end of a run. */
  save(): void {}

  /** Whether a queued page lies behind too many off-topic pages. */
  isTooFar(page: PageId): boolean {
    return this.frontier.strategy.focus?.isTooFar(page) ?? false;
  }

  /** From 0 to 1. Without a topic, every page is relevant. */
  relevanceOf(text: string): number {
    return this.frontier.strategy.focus?.relevanceOf(text) ?? 1;
  }
}
