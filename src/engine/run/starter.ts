import type { PageId } from '../../model/page.js';
import type { TypedSeed } from '../../model/range.js';
import { watchNamed } from '../../model/watch-list.js';
import type { CrawlOrder } from '../../planning/crawl-order.js';
import type { Schedulers } from '../../planning/schedulers.js';
import type { Intake } from '../../record/intake.js';
import type { LiveWatches } from '../../settings/live-watches.js';
import type { PageStub } from '../../store/pages.js';
import type { Tables } from '../../store/store.js';
import type { SourceIntake } from '../../sweep/source-intake.js';
import type { ExampleReader } from './examples.js';
import type { Prepared } from './prepare.js';
import type { Seeder } from './seeder.js';
import type { WatchChanges } from './watch-changes.js';

type Given = Pick<Prepared, 'seeds' | 'only' | 'settings' | 'credentials' | 'ownStrategy' | 'undoSettings'> & {
  readonly store: Tables<'transaction' | 'pages' | 'sources' | 'notes' | 'watches'>;
};

/** Brings the storage in line with a run's seeds and settings, before the first visit. */
export class Starter {
  constructor(
    private readonly given: Given,
    private readonly deps: {
      watches: LiveWatches;
      seeder: Seeder;
      watchChanges: WatchChanges;
      intake: Intake;
      sourceIntake: SourceIntake;
      examples: ExampleReader;
      order: CrawlOrder;
      scheduler: Schedulers;
    },
  ) {}

  /** Returns this run's seeds, or else those of the watches that it serves. */
  async start(): Promise<PageId[]> {
    const { store, seeds: typed, only, settings, credentials, ownStrategy, undoSettings } = this.given;
    const { watches, seeder, watchChanges, intake, examples, order, scheduler, sourceIntake } = this.deps;
    const target = only === undefined ? watches.default : watchNamed(watches.all, only);
    order.connect(() => watches.servedPages);
    const given = await seeder.resolve(target, typed);
    const listed = await seeder.resolveListed();
    const typedBefore = (): string[] => [
      ...store.watches.seeds(target.id).flatMap(({ url, kind }) => (kind === 'typed' ? url : [])),
      ...listed.flatMap(({ watch, seeds }) => (watch === target ? seeds.map(({ url }) => url) : [])),
    ];
    try {
      credentials.assign(
        given.seeds.map(({ url }) => url),
        typedBefore,
      );
      if (settings.strategy === 'topic' && !ownStrategy) await examples.readNew();
    } catch (error) {
      // A mistyped example that stayed in the settings would fail every later run.
      undoSettings();
      throw error;
    }
    const pages = store.transaction(() => {
      watchChanges.releaseUnlisted();
      const added = seeder.apply([...listed, given]).at(-1) ?? [];
      const { topic, topicExamples, minRelevance } = settings;
      store.notes.whenChanged('floor', ownStrategy ? [] : [topic, topicExamples, minRelevance], () =>
        intake.lift('off-topic', 'far-from-topic'),
      );
      store.notes.set('own strategy', ownStrategy !== undefined);
      store.sources.retryFailed();
      seeder.retryForbidden();
      seeder.applyRetention();
      return added;
    });
    scheduler.replanIfNeeded();
    order.resume();
    await sourceIntake.takeRanges();
    // A range has gaps, so a crawl that has pages does not fail just because its first number is missing.
    const isByRange = typed.length > 0 ? typed.some(({ range }) => range) : store.sources.ranges().length > 0;
    if (isByRange && store.pages.hasEverStored()) return [];
    return (typed.length > 0 ? pages : store.pages.seeds().filter((seed) => watches.isServed(seed))).map(
      ({ id }) => id,
    );
  }

  /** Gives `default` more seeds in a run that has started. */
  async addSeeds(typed: readonly TypedSeed[]): Promise<PageStub[]> {
    const { watches, seeder, order, sourceIntake } = this.deps;
    const [pages = []] = seeder.apply([await seeder.resolve(watches.default, typed)]);
    order.frontier.recheckBacklog();
    await sourceIntake.takeRanges();
    return pages;
  }
}
