import { Notifier } from '../../deliver/notify/notifier.js';
import type { Concurrency } from '../../frontier/crawl-loop.js';
import type { Frontier } from '../../frontier/frontier.js';
import { Workbench } from '../../frontier/workbench.js';
import { MINUTE, SECOND } from '../../model/duration.js';
import type { VisitEvent } from '../../model/events.js';
import { LIMITS } from '../../model/limits.js';
import type { PageId } from '../../model/page.js';
import type { TypedSeed } from '../../model/range.js';
import type { PageStub } from '../../store/pages.js';
import { SettingsFile } from '../../store/settings-file.js';
import { BrowserVisitor } from '../../visit/browser-visitor.js';
import { HttpClient } from '../../visit/network/http.js';
import { Network } from '../../visit/network/network.js';
import type { Fleet } from '../../visit/remote/fleet.js';
import { Spotlight } from '../../visit/spotlight.js';
import type { PageHook } from '../../visit/tab.js';
import type { Visitor } from '../../visit/visitor.js';
import { Errands } from '../hosts/errands.js';
import { HostHealth } from '../hosts/host-health.js';
import { Manners } from '../hosts/manners.js';
import { SignIns } from '../hosts/sign-ins.js';
import { Hinter } from '../planning/hinter.js';
import { Impacts } from '../planning/impacts.js';
import { type AnyStrategy, createFrontier, lookupIn } from '../planning/ordering.js';
import { Scheduler } from '../planning/scheduler.js';
import { Admission } from '../recording/admission.js';
import { Depths } from '../recording/depths.js';
import { Duplicates } from '../recording/duplicates.js';
import { FirstCrawl } from '../recording/first-crawl.js';
import { Intake } from '../recording/intake.js';
import { Recorder } from '../recording/recorder.js';
import { Traps } from '../recording/traps.js';
import { Versioner } from '../recording/versioner.js';
import { RuleBook } from '../rule-book.js';
import { FreshReplies } from '../shortcuts/fresh-replies.js';
import { Revalidator } from '../shortcuts/revalidator.js';
import { Routing } from '../shortcuts/routing.js';
import { SourceFinder } from '../sweep/source-finder.js';
import { SourceIntake } from '../sweep/source-intake.js';
import { SourceReader } from '../sweep/source-reader.js';
import { Sweeper } from '../sweep/sweeper.js';
import { Judge } from '../visiting/judge.js';
import { Looker } from '../visiting/looker.js';
import { PageJob } from '../visiting/page-job.js';
import { PageLoader } from '../visiting/page-loader.js';
import { Screening } from '../visiting/screening.js';
import { Debugging } from './debugging.js';
import type { Prepared } from './prepare.js';
import { scopeOf } from './seeds.js';
import { start, takeSeeds } from './start.js';

/** What the parts need of their run. */
export interface RunHooks {
  readonly signal: AbortSignal;
  /** A host that is given up is tried again later. */
  readonly isWatching: boolean;
  readonly onPage: PageHook | undefined;
  notice(message: string): void;
  emit(event: VisitEvent): void;
  fail(error: unknown): void;
}

export interface RunParts {
  readonly frontier: Frontier<AnyStrategy>;
  readonly workbench: Workbench;
  readonly sweeper: Sweeper;
  readonly scheduler: Scheduler;
  readonly firstCrawl: FirstCrawl;
  readonly hinter: Hinter;
  readonly notifier: Notifier;
  readonly visitor: Visitor;
  /** Only with `--redis`. */
  readonly fleet: Fleet | undefined;
  readonly concurrency: Concurrency;
  readonly network: Network;
  readonly http: HttpClient;
  readonly depths: Depths;
  readonly health: HostHealth;
  readonly loader: PageLoader;
  readonly replies: FreshReplies;
  readonly job: PageJob;
  /** Readies the run. Resolves to the seeds that it stands or falls by. */
  start(): Promise<PageId[]>;
  takeSeeds(typed: readonly TypedSeed[]): Promise<PageStub[]>;
}

/** Builds a run's parts in layers. Each takes what it needs from all that was built before it. */
export function buildParts(prepared: Prepared, hooks: RunHooks): RunParts {
  const { store, settings, keyring, folder, browser } = prepared;
  const { signal, notice } = hooks;
  const room = (): number => admission.room;
  const network = new Network(keyring, settings.allowPrivate);
  const http = new HttpClient(network, settings.surroundings.locale, signal);
  const { fetch } = http;
  const scope = scopeOf(store, settings);
  const workbench = new Workbench(settings.delay);
  const frontier = createFrontier(lookupIn(store), settings, {
    own: prepared.ownStrategy,
    gate: { readyAt: (host) => workbench.readyAt(host), isGivenUp: (host) => workbench.isGivenUp(host), room },
  });
  const onChange = (): void => workbench.onChange();
  const base = {
    ...prepared,
    ...hooks,
    network,
    http,
    fetch,
    guard: network.guard,
    scope,
    workbench,
    frontier,
    room,
    onChange,
  };

  const depths = new Depths(store);
  const intake = new Intake(store, scope, frontier, depths);
  const ruleBook = new RuleBook(settings.rules, new SettingsFile(folder), notice);
  const scheduler = new Scheduler(store, scope, settings, ruleBook);
  const judge = new Judge(store);
  const keeping = {
    ...base,
    depths,
    intake,
    ruleBook,
    scheduler,
    judge,
    firstCrawl: new FirstCrawl(),
    finder: new SourceFinder(store, scope, settings),
    duplicates: new Duplicates(store, intake, frontier),
    traps: new Traps(store, settings.allowTraps),
    hinter: new Hinter(store, settings, scheduler),
    impacts: new Impacts(store, settings, folder),
    versioner: new Versioner(store, judge, settings),
    notifier: new Notifier(base),
  };
  const admission = new Admission(keeping);
  const recorder = new Recorder({ ...keeping, admission, keepsInputs: !hooks.onPage });

  const manners = new Manners(fetch, workbench, (host, origin, robots) =>
    intake.liftRobotsRefusals(host, origin, robots),
  );
  const restFor = (): number =>
    hooks.isWatching ? Math.min(Math.max(scheduler.period / 4, 5 * SECOND), 10 * MINUTE) : Infinity;
  const health = new HostHealth({ ...base, manners, restFor });
  const spotlight = browser.headed || browser.traces ? new Spotlight(browser.traces === true) : undefined;
  const remote = prepared.remote?.createVisitor({ isPatient: hooks.isWatching, notice, onChange }, browser, keyring);
  const concurrency = concurrencyOf(prepared, remote?.fleet);
  const asking = {
    ...keeping,
    recorder,
    manners,
    health,
    errands: new Errands({ ...base, manners, health }),
    screening: new Screening({ ...keeping, focus: frontier.strategy.focus }),
    sourceIntake: new SourceIntake(keeping),
    replies: new FreshReplies(fetch),
    visitor: remote ?? new BrowserVisitor(browser, network, hooks.onPage, spotlight),
  };

  const visiting = { ...asking, loader: new PageLoader(asking) };
  const routing = new Routing({ ...visiting, isEnding: () => frontier.size <= concurrency.now() });
  const looker = new Looker({ ...visiting, routing, revalidator: new Revalidator(visiting) });
  return {
    ...visiting,
    fleet: remote?.fleet,
    concurrency,
    sweeper: new Sweeper({ ...asking, reader: new SourceReader(asking) }),
    job: new PageJob({
      ...visiting,
      looker,
      signIns: new SignIns(visiting),
      debugging: new Debugging({ ...base, spotlight }),
    }),
    async start() {
      await remote?.fleet.join(signal);
      return start(prepared, asking);
    },
    takeSeeds: (typed) => takeSeeds(prepared, asking, typed),
  };
}

/** Revalidation needs no tab, so it goes on at its usual width while there are few workers or none. */
function concurrencyOf(
  { settings: { concurrency }, isConcurrencyChosen }: Prepared,
  fleet: Fleet | undefined,
): Concurrency {
  return fleet && !isConcurrencyChosen
    ? { most: LIMITS.visitsAtOnce, now: () => Math.max(concurrency, fleet.tabs) }
    : { most: concurrency, now: () => concurrency };
}
