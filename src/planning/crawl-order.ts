import type { Frontier } from '../frontier/frontier.js';
import { restore } from '../frontier/restore.js';
import type { PageId } from '../model/page.js';
import type { Settings } from '../model/settings.js';
import type { Among } from '../model/watch.js';
import type { Tables } from '../store/store.js';
import { Checkpoint } from './checkpoint.js';
import { type AnyStrategy, createFrontier, type LookupTables, lookupIn, type OrderOptions } from './ordering.js';

export type OrderTables = LookupTables & Tables<'folder' | 'hasRolledBack' | 'links' | 'notes' | 'progress' | 'sweeps'>;

/** Fewer visits and swept pages than this are replayed too quickly to be worth a checkpoint. */
const LEAST_TO_SAVE = 200;
/** While visits go on, a checkpoint waits for this many of them, and takes at most this share of the time. */
const LEAST_BETWEEN_SAVES = 2000;
const SAVING_SHARE = 0.01;

/** A storage's frontier, and the strategy that orders it. */
export class CrawlOrder {
  readonly frontier: Frontier<AnyStrategy>;
  /** A user's own strategy has none. */
  readonly #checkpoint: Checkpoint | undefined;
  /** How much the strategy had been told at the last checkpoint, and the earliest time for the next. */
  #saved = { told: 0, notBefore: 0 };
  #isConnected = false;
  #isRestored = false;

  constructor(
    private readonly store: OrderTables,
    private readonly settings: Settings,
    options: OrderOptions = {},
  ) {
    this.frontier = createFrontier(lookupIn(store), settings, options);
    const { strategy, candidates } = this.frontier;
    this.#checkpoint = strategy.state && new Checkpoint(store, [strategy.state, candidates.state]);
  }

  /** Connects the frontier to the store. Until it is restored, the frontier tells the strategy nothing. */
  connect(served: () => Among = () => undefined): void {
    this.frontier.restoreLater({
      hasQueued: () => this.store.pages.firstQueued(served()) !== undefined,
      restore: () => this.#restore(),
    });
    this.#isConnected = true;
  }

  /**
   * Call it once, after the run's seeds, examples and settings are stored.
   * A built-in strategy gets its state back only when there is a queued page to order.
   */
  resume(): void {
    if (!this.#isConnected) this.connect();
    if (!this.#checkpoint) this.frontier.restoreNow();
  }

  /** Call it after each visit has been committed. */
  saveIfDue(): void {
    if (this.#unsaved >= LEAST_BETWEEN_SAVES && performance.now() >= this.#saved.notBefore) this.save();
  }

  /** Call it when no visit is under way: after each pass, and at the end of a run. */
  save(): void {
    // After a rollback the strategy may know of pages that the database does not have.
    if (!this.#isRestored || this.#unsaved < LEAST_TO_SAVE || this.store.hasRolledBack) return;
    const startedAt = performance.now();
    this.#checkpoint?.save(this.#inputs(this.store.pages.seeds().map(({ id }) => id)));
    const notBefore = startedAt + (performance.now() - startedAt) / SAVING_SHARE;
    this.#saved = { told: this.frontier.candidates.told, notBefore };
  }

  /** Whether a queued page lies behind too many off-topic pages. */
  isTooFar(page: PageId): boolean {
    return this.#focus()?.isTooFar(page) ?? false;
  }

  /** From 0 to 1. Without a topic, every page is relevant. */
  relevanceOf(text: string): number {
    return this.#focus()?.relevanceOf(text) ?? 1;
  }

  get #unsaved(): number {
    return this.frontier.candidates.told - this.#saved.told;
  }

  #focus(): AnyStrategy['focus'] {
    const { focus } = this.frontier.strategy;
    if (focus) this.frontier.restoreNow();
    return focus;
  }

  #restore(): PageId[] {
    const { strategy, candidates } = this.frontier;
    const { seeds, queued } = this.store.pages.seedsAndQueued();
    const inputs = this.#inputs(seeds);
    const from = this.#checkpoint?.load(inputs);
    if (!from) for (const text of inputs.examples) if (text !== undefined) strategy.focus?.learnExample(text);
    const withTexts = !this.#checkpoint || strategy.focus !== undefined;
    restore(candidates, this.store, { from, seeds, queued, withTexts });
    strategy.catchUp?.();
    this.#isRestored = true;
    this.save();
    return queued;
  }

  /** What a replay depends on besides the visits. The scope decides which links the strategy hears of. */
  #inputs(seeds: readonly PageId[]): { examples: (string | undefined)[]; rest: unknown } {
    const { strategy, recomputeEvery, topic, topicExamples, minRelevance } = this.settings;
    const { excerpts, notes } = this.store;
    return {
      examples: topicExamples.map((url) => excerpts.get(url)),
      rest: [seeds, strategy, recomputeEvery, topic, minRelevance, notes.get('scope'), notes.get('rescopes')],
    };
  }
}
