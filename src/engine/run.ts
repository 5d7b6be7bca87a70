import { setMaxListeners } from 'node:events';
import { Notifier } from '../deliver/notify/notifier.js';
import type { Frontier } from '../frontier/frontier.js';
import { Workbench } from '../frontier/workbench.js';
import { MINUTE, SECOND } from '../model/duration.js';
import type { CrawlEvent, Summary, VisitEvent } from '../model/events.js';
import { isoTime, type Outcome, type PageId } from '../model/page.js';
import type { PageStub } from '../store/pages.js';
import { SettingsFile } from '../store/settings-file.js';
import type { Store } from '../store/store.js';
import { BrowserVisitor } from '../visit/browser-visitor.js';
import { HttpClient } from '../visit/network/http.js';
import { Network } from '../visit/network/network.js';
import type { Visitor } from '../visit/visitor.js';
import { Depths } from './depths.js';
import { Duplicates } from './duplicates.js';
import { Errands } from './errands.js';
import { Hinter } from './hinter.js';
import { HostHealth } from './host-health.js';
import { Impacts } from './impacts.js';
import { Intake } from './intake.js';
import { Judge } from './judge.js';
import { Manners } from './manners.js';
import type { RunOptions } from './options.js';
import { type AnyStrategy, createFrontier, lookupIn } from './ordering.js';
import { PageJob } from './page-job.js';
import { PageLoader } from './page-loader.js';
import type { Prepared } from './prepare.js';
import { rankIfNeeded } from './ranker.js';
import { Recorder } from './recorder.js';
import { RuleBook } from './rule-book.js';
import { Scheduler } from './scheduler.js';
import { Screening } from './screening.js';
import { scopeOf } from './seeds.js';
import { SignIns } from './sign-ins.js';
import { SourceFinder } from './source-finder.js';
import { SourceIntake } from './source-intake.js';
import { SourceReader } from './source-reader.js';
import { start } from './start.js';
import { Sweeper } from './sweeper.js';
import { Traps } from './traps.js';
import { Versioner } from './versioner.js';

/** The parts of one crawl, refresh or watch, joined together. */
export class Run {
  readonly store: Store;
  readonly frontier: Frontier<AnyStrategy>;
  readonly sweeper: Sweeper;
  readonly scheduler: Scheduler;
  readonly recorder: Recorder;
  readonly hinter: Hinter;
  readonly notifier: Notifier;
  readonly visitor: Visitor;
  /** Readies the run. Resolves to the seeds that it stands or falls by. */
  readonly start: () => Promise<PageId[]>;
  /** The first error that stopped the run. */
  failure: { error: unknown } | undefined;
  readonly #stop = new AbortController();
  readonly #workbench: Workbench;
  readonly #network: Network;
  readonly #http: HttpClient;
  readonly #depths: Depths;
  readonly #health: HostHealth;
  readonly #loader: PageLoader;
  readonly #job: PageJob;
  readonly #outcomes: Record<Outcome, number> = { new: 0, same: 0, changed: 0, removed: 0, error: 0 };
  readonly #startedAt = performance.now();

  constructor(
    private readonly command: Summary['command'],
    private readonly prepared: Prepared,
    private readonly options: RunOptions,
  ) {
    const { store, settings, keyring, folder } = prepared;
    const { signal, fail } = this;
    this.#network = new Network(keyring, settings.allowPrivate);
    this.#http = new HttpClient(this.#network, settings.surroundings.locale, signal);
    const { guard } = this.#network;
    setMaxListeners(0, signal);
    const notice = (message: string): void => this.emit({ type: 'notice', message });
    const room = (): number => this.recorder.room;
    const scope = scopeOf(store, settings);
    const workbench = new Workbench(settings.delay);
    const frontier = createFrontier(lookupIn(store), settings, {
      own: prepared.ownStrategy,
      gate: { readyAt: (host) => workbench.readyAt(host), isGivenUp: (host) => workbench.isGivenUp(host), room },
    });
    const finder = new SourceFinder(store, scope, settings);
    const depths = new Depths(store);
    const intake = new Intake(store, scope, frontier, depths);
    const duplicates = new Duplicates(store, intake, frontier);
    const traps = new Traps(store, settings.allowTraps);
    const screening = new Screening({ store, guard, keyring, duplicates, traps, focus: frontier.strategy.focus });
    const ruleBook = new RuleBook(settings.rules, new SettingsFile(folder), notice);
    const scheduler = new Scheduler(store, scope, settings, ruleBook);
    const hinter = new Hinter(store, settings, scheduler);
    const impacts = new Impacts(store, settings, folder);
    const notifier = new Notifier({ store, folder, settings, signal, notice, fail });
    const judge = new Judge(store);
    const versioner = new Versioner(store, judge, settings);
    const recorder = new Recorder({
      store,
      settings,
      frontier,
      finder,
      intake,
      duplicates,
      traps,
      keyring,
      scheduler,
      versioner,
      hinter,
      impacts,
      notifier,
    });
    const { fetch } = this.#http;
    const manners = new Manners(fetch, workbench, (host, origin, robots) =>
      intake.liftRobotsRefusals(host, origin, robots),
    );
    const restFor = (): number =>
      command === 'watch' ? Math.min(Math.max(scheduler.period / 4, 5 * SECOND), 10 * MINUTE) : Infinity;
    const health = new HostHealth({ store, manners, workbench, fetch, signal, restFor, fail, notice });
    const errands = new Errands({ store, manners, health, workbench, signal });
    const reader = new SourceReader({ errands, screening, settings, fetch, signal });
    const onChange = (): void => workbench.onChange();
    const sourceIntake = new SourceIntake({ store, settings, intake, hinter, finder, signal, onChange });
    this.sweeper = new Sweeper({
      store,
      settings,
      frontier,
      sourceIntake,
      reader,
      signal,
      room,
      onChange,
      notice,
      fail,
    });
    const visitor = new BrowserVisitor(prepared.browser, this.#network, options.onPage);
    const loader = new PageLoader({
      store,
      settings,
      ruleBook,
      scope,
      workbench,
      manners,
      health,
      screening,
      guard,
      keyring,
      visitor,
      signal,
    });
    this.#job = new PageJob({
      store,
      judge,
      manners,
      health,
      duplicates,
      loader,
      recorder,
      screening,
      signIns: new SignIns({ store, keyring, loader, health, notice }),
      emit: (event) => this.#visited(event),
    });
    this.start = () =>
      start(prepared, {
        scope,
        depths,
        intake,
        sourceIntake,
        frontier,
        scheduler,
        errands,
        guard,
        visitor,
        fetch,
        signal,
      });
    this.store = store;
    this.frontier = frontier;
    this.scheduler = scheduler;
    this.recorder = recorder;
    this.hinter = hinter;
    this.notifier = notifier;
    this.visitor = visitor;
    this.#workbench = workbench;
    this.#depths = depths;
    this.#health = health;
    this.#loader = loader;
  }

  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  readonly stop = (): void => this.#stop.abort();

  readonly fail = (error: unknown): void => {
    this.failure ??= { error };
    this.stop();
  };

  revisit(due: readonly PageStub[]): void {
    if (due.length === 0) return;
    this.#loader.freshSince = Date.now();
    for (const page of due) this.frontier.revisit(page);
    this.#workbench.onChange();
  }

  hasWork(): boolean {
    return this.sweeper.keepBusy() || !this.frontier.isFinished();
  }

  /** Visits until the frontier is finished, or the run is stopped. */
  async drain(): Promise<void> {
    if (this.signal.aborted || !this.hasWork()) return;
    this.#progress(0);
    const { runLoop } = await import('../frontier/crawl-loop.js');
    await runLoop({
      frontier: this.frontier,
      workbench: this.#workbench,
      concurrency: this.prepared.settings.concurrency,
      signal: this.signal,
      urlOf: (page) => this.store.pages.get(page).requestUrl,
      handle: (page, turn) => this.#job.run(page, turn),
      expectsMore: () => this.sweeper.keepBusy(),
      fail: this.fail,
    });
    if (this.failure) return;
    this.#job.reportStranded();
    if (!this.signal.aborted) {
      this.#depths.settle();
      await rankIfNeeded(this.store, this.signal);
    }
    this.scheduler.replanIfNeeded();
  }

  emit(event: CrawlEvent): void {
    this.options.onEvent?.(event);
  }

  summary(): Summary {
    const { pages, skipped } = this.store.tallies.pages();
    return {
      type: 'summary',
      command: this.command,
      visited: this.#visits,
      ...this.#outcomes,
      seconds: Math.round(performance.now() - this.#startedAt) / 1000,
      interrupted: this.signal.aborted,
      pages,
      skipped,
      unreachable: [...this.#health.givenUp.values()],
      nextVisitAt: isoTime(this.store.pages.nextDueAfter(0)),
    };
  }

  async close(): Promise<void> {
    this.stop();
    await Promise.allSettled([this.visitor.close(), this.sweeper.close(), this.notifier.close(), this.#http.close()]);
    await this.#network.close();
  }

  get #visits(): number {
    return Object.values(this.#outcomes).reduce((sum, count) => sum + count, 0);
  }

  #visited(event: VisitEvent): void {
    this.#outcomes[event.outcome]++;
    this.emit(event);
    this.#progress(1);
  }

  /** A page that was just reported still holds its lease. */
  #progress(finishing: number): void {
    this.emit({ type: 'progress', visited: this.#visits, waiting: Math.max(this.frontier.size - finishing, 0) });
  }
}
