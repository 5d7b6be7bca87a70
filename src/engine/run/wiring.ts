import { LocalRenderer } from '../../browser/local-renderer.js';
import type { Renderer } from '../../browser/renderer.js';
import { Spotlight } from '../../browser/spotlight.js';
import type { PageHook } from '../../browser/tab.js';
import { Notifier } from '../../deliver/notify/notifier.js';
import { PageLoader } from '../../fetch/page-loader.js';
import { FreshReplies } from '../../fetch/revalidate/fresh-replies.js';
import { Revalidator } from '../../fetch/revalidate/revalidate-fetcher.js';
import { Routing } from '../../fetch/route/route-fetcher.js';
import type { Concurrency } from '../../frontier/crawl-loop.js';
import type { Frontier } from '../../frontier/frontier.js';
import { Throttle } from '../../frontier/throttle.js';
import { HostHealth } from '../../hosts/host-health.js';
import { PoliteFetcher } from '../../hosts/polite-fetcher.js';
import { RobotsCache } from '../../hosts/robots-cache.js';
import { SYSTEM_CLOCK } from '../../model/clock.js';
import { MINUTE, SECOND } from '../../model/duration.js';
import type { VisitEvent } from '../../model/events.js';
import { LIMITS } from '../../model/limits.js';
import type { PageId } from '../../model/page.js';
import type { TypedSeed } from '../../model/range.js';
import { HttpClient } from '../../network/http.js';
import { Network } from '../../network/network.js';
import { CrawlOrder } from '../../planning/crawl-order.js';
import type { AnyStrategy } from '../../planning/ordering.js';
import { Scheduler } from '../../planning/scheduler.js';
import { Judge } from '../../reading/version-comparer.js';
import { Admission } from '../../record/admission.js';
import { Hinter } from '../../record/change-hints.js';
import { Depths } from '../../record/depths.js';
import { Duplicates } from '../../record/duplicates.js';
import { FirstCrawl } from '../../record/first-crawl.js';
import { Impacts } from '../../record/impacts.js';
import { Intake } from '../../record/intake.js';
import { Recorder } from '../../record/recorder.js';
import { SourceFinder } from '../../record/source-finder.js';
import { Traps } from '../../record/traps.js';
import { Versioner } from '../../record/version-writer.js';
import type { Fleet } from '../../remote/fleet.js';
import { LiveSettings } from '../../settings/page-settings.js';
import type { PageStub } from '../../store/pages.js';
import { SettingsFile } from '../../store/settings-file.js';
import { SourceIntake } from '../../sweep/source-intake.js';
import { SourceReader } from '../../sweep/source-reader.js';
import { Sweeper } from '../../sweep/sweeper.js';
import { Looker } from '../visit/looker.js';
import { PageJob } from '../visit/page-job.js';
import { Screening } from '../visit/screening.js';
import { SignIns } from '../visit/sign-in-check.js';
import { Debugging } from './debugging.js';
import type { Prepared } from './prepare.js';
import { scopeOf } from './seeds.js';
import { start, takeSeeds } from './start.js';

/** What the parts need of their run. */
export interface RunHooks {
  readonly signal: AbortSignal;
  /** A host that is given up is tried again later. */
  readonly isWatching: boolean;
  readonly mode: { readonly chargesBudget: boolean; readonly onlyRequested: boolean };
  readonly onPage: PageHook | undefined;
  notice(message: string): void;
  emit(event: VisitEvent): void;
  fail(error: unknown): void;
}

export interface RunParts {
  readonly frontier: Frontier<AnyStrategy>;
  readonly order: CrawlOrder;
  readonly throttle: Throttle;
  readonly sweeper: Sweeper;
  readonly scheduler: Scheduler;
  readonly firstCrawl: FirstCrawl;
  readonly hinter: Hinter;
  readonly notifier: Notifier;
  readonly renderer: Renderer;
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
  const { store, settings, credentials, folder, browser } = prepared;
  const { signal, notice } = hooks;
  const room = (): number => admission.room;
  const network = new Network(credentials, settings.allowPrivate);
  const http = new HttpClient(network, settings.emulation.locale, signal);
  const { fetch } = http;
  const scope = scopeOf(store, settings);
  const throttle = new Throttle(settings.delay);
  const order = new CrawlOrder(store, settings, {
    onlyRequested: hooks.mode.onlyRequested,
    own: prepared.ownStrategy,
    gate: { readyAt: (host) => throttle.readyAt(host), isGivenUp: (host) => throttle.isGivenUp(host), room },
  });
  const { frontier } = order;
  const onChange = (): void => throttle.onChange();
  const base = {
    ...prepared,
    ...hooks,
    network,
    http,
    fetch,
    guard: network.guard,
    scope,
    throttle,
    frontier,
    room,
    onChange,
  };

  const depths = new Depths(store);
  const intake = new Intake(store, scope, frontier, depths);
  const live = new LiveSettings(settings, new SettingsFile(folder), notice);
  const scheduler = new Scheduler(store, scope, live, SYSTEM_CLOCK, hooks.mode.chargesBudget);
  const judge = new Judge(store);
  const keeping = {
    ...base,
    depths,
    intake,
    live,
    order,
    scheduler,
    judge,
    firstCrawl: new FirstCrawl(),
    finder: new SourceFinder(store, scope, settings),
    duplicates: new Duplicates(store, intake, frontier),
    traps: new Traps(store, settings.allowTraps),
    hinter: new Hinter(store, settings, scheduler),
    impacts: new Impacts(store, settings, folder),
    versioner: new Versioner(store, judge, settings),
    notifier: new Notifier(store, settings, { ...hooks, clock: SYSTEM_CLOCK }),
  };
  const admission = new Admission(keeping);
  const recorder = new Recorder({ ...keeping, admission, keepsInputs: !hooks.onPage });

  const manners = new RobotsCache(fetch, throttle, (host, origin, robots) =>
    intake.liftRobotsRefusals(host, origin, robots),
  );
  const restFor = (): number =>
    hooks.isWatching ? Math.min(Math.max(scheduler.period / 4, 5 * SECOND), 10 * MINUTE) : Infinity;
  const health = new HostHealth({ ...base, manners, restFor });
  const spotlight = browser.headed || browser.traces ? new Spotlight(browser.traces === true) : undefined;
  const remote = prepared.remote?.createRenderer(
    { isPatient: hooks.isWatching, notice, onChange },
    browser,
    credentials,
  );
  const concurrency = concurrencyOf(prepared, remote?.fleet);
  const asking = {
    ...keeping,
    recorder,
    manners,
    health,
    errands: new PoliteFetcher({ ...base, manners, health }),
    screening: new Screening({ ...keeping, focus: order }),
    sourceIntake: new SourceIntake(keeping),
    replies: new FreshReplies(fetch),
    renderer: remote ?? new LocalRenderer(browser, network, hooks.onPage, spotlight),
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
