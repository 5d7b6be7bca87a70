import type { PageId } from '../../model/page.js';
import type { TypedSeed } from '../../model/range.js';
import { siteOf } from '../../model/url.js';
import type { Guard } from '../../network/guard.js';
import type { CrawlOrder } from '../../planning/crawl-order.js';
import type { Scheduler } from '../../planning/scheduler.js';
import type { Intake } from '../../record/intake.js';
import { applyRetention } from '../../record/version-writer.js';
import type { Fetch } from '../../site/fetch.js';
import type { Scope } from '../../site/scope.js';
import type { PageStub } from '../../store/pages.js';
import type { Tables } from '../../store/store.js';
import type { SourceIntake } from '../../sweep/source-intake.js';
import type { ExampleReader } from './examples.js';
import type { Prepared } from './prepare.js';
import { noteRange, type ResolvedSeed, resolveSeeds } from './seeds.js';

type Given = Pick<Prepared, 'seeds' | 'settings' | 'credentials' | 'ownStrategy' | 'undoSettings' | 'clock'> & {
  readonly store: Tables<'transaction' | 'pages' | 'hosts' | 'sources' | 'notes' | 'versions' | 'changes'>;
};

/** Brings the storage in line with a run's seeds and settings, before the first visit. */
export class Starter {
  constructor(
    private readonly given: Given,
    private readonly deps: {
      scope: Scope;
      guard: Guard;
      fetch: Fetch;
      intake: Intake;
      sourceIntake: SourceIntake;
      examples: ExampleReader;
      order: CrawlOrder;
      scheduler: Scheduler;
    },
  ) {}

  /** Returns this run's seeds, or else the storage's. */
  async start(): Promise<PageId[]> {
    const { store, seeds: typed, settings, credentials, ownStrategy, undoSettings, clock } = this.given;
    const { examples, order, scheduler, sourceIntake } = this.deps;
    const seeds = await this.#resolve(typed);
    const urls = seeds.map(({ url }) => url);
    const typedBefore = (): string[] =>
      store.pages.seeds().flatMap(({ id, url }) => (store.pages.get(id).foundOn === null ? url : []));
    try {
      credentials.assign(urls, typedBefore);
      if (settings.strategy === 'topic' && !ownStrategy) await examples.readNew();
    } catch (error) {
      // A mistyped example that stayed in the settings would fail every later run.
      undoSettings();
      throw error;
    }
    const pages = store.transaction(() => {
      const added = this.#add(seeds, typed);
      this.#applyChangedSettings();
      applyRetention(store, settings, clock.now());
      return added;
    });
    scheduler.replanIfNeeded();
    order.resume();
    await sourceIntake.takeRanges();
    // A range has gaps, so a crawl that has pages does not fail just because its first number is missing.
    const isByRange = typed.length > 0 ? typed.some(({ range }) => range) : store.sources.ranges().length > 0;
    if (isByRange && store.pages.hasEverStored()) return [];
    return (typed.length > 0 ? pages : store.pages.seeds()).map(({ id }) => id);
  }

  /** Takes more seeds into a run that has started. */
  async addSeeds(typed: readonly TypedSeed[]): Promise<PageStub[]> {
    const { order, intake, sourceIntake } = this.deps;
    const seeds = await this.#resolve(typed);
    const pages = this.given.store.transaction(() => {
      const added = this.#add(seeds, typed);
      for (const page of added) order.frontier.seed(page);
      for (const site of new Set(added.map(({ url }) => siteOf(url)))) intake.reconsiderSite(site);
      return added;
    });
    await sourceIntake.takeRanges();
    return pages;
  }

  #resolve(typed: readonly TypedSeed[]): Promise<ResolvedSeed[]> {
    const spellings = typed.map(({ choices }) => choices);
    return resolveSeeds(spellings, this.deps.guard, this.deps.fetch, this.given.store);
  }

  #add(seeds: readonly ResolvedSeed[], typed: readonly TypedSeed[]): PageStub[] {
    const { store, settings } = this.given;
    const { scope, intake, guard } = this.deps;
    return seeds.map(({ mayBePrivate, ...address }, index) => {
      const range = typed[index]?.range;
      if (range) noteRange(store, scope, range, address);
      const page = intake.addSeed(address);
      if (mayBePrivate) store.pages.vouchFor([page.id]);
      if (!guard.guards(address.url) && !settings.allowPrivate) store.hosts.setPrivate(page.hostId, true);
      return page;
    });
  }

  /** Looks again at the pages that earlier runs skipped or queued, where the settings or the seeds have changed. */
  #applyChangedSettings(): void {
    const { store, settings, ownStrategy, clock } = this.given;
    const { intake } = this.deps;
    const { notes, pages, sources } = store;
    const { scope, include, exclude, maxDepth, topic, topicExamples, minRelevance, allowPrivate, allowTraps } =
      settings;
    const seedCount = pages.seeds().length + sources.ranges().length;
    notes.whenChanged('scope', [scope, include, exclude, maxDepth, seedCount], () => {
      for (const page of pages.unvisited()) if (page.skipReason !== 'nofollow') intake.reconsider(page);
      // The sitemaps are read again, since what the scope refused of them was not recorded.
      sources.expire(clock.now(), clock.now());
    });
    const floor = ownStrategy ? [] : [topic, topicExamples, minRelevance];
    notes.whenChanged('floor', floor, () => intake.lift('off-topic', 'far-from-topic'));
    notes.whenChanged('private', allowPrivate, () => allowPrivate && intake.lift('private'));
    notes.whenChanged('traps', allowTraps, () => allowTraps && intake.lift('trap'));
    notes.set('own strategy', ownStrategy !== undefined);
    sources.retryFailed();
  }
}
