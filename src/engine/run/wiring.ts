import { LocalRenderer } from '../../browser/local-renderer.js';
import type { Renderer } from '../../browser/renderer.js';
import { Spotlight } from '../../browser/spotlight.js';
import { Notifier } from '../../deliver/notify/notifier.js';
import { ClockTest } from '../../fetch/clock-test.js';
import { PageLoader } from '../../fetch/page-loader.js';
import { ParseFetcher } from '../../fetch/parse/parse-fetcher.js';
import { PlainRequests } from '../../fetch/plain-requests.js';
import { RenderFetcher } from '../../fetch/render-fetcher.js';
import { RevalidateFetcher } from '../../fetch/revalidate/revalidate-fetcher.js';
import { OwnDocuments } from '../../fetch/route/own-documents.js';
import { RouteFetcher } from '../../fetch/route/route-fetcher.js';
import { TabSlots } from '../../fetch/tab-slots.js';
import type { Concurrency } from '../../frontier/fair-slots.js';
import type { Frontier, Gatekeeper } from '../../frontier/frontier.js';
import { Throttle } from '../../frontier/throttle.js';
import { FlakyHosts } from '../../hosts/flaky-hosts.js';
import { HostHealth } from '../../hosts/host-health.js';
import { PoliteFetcher } from '../../hosts/polite-fetcher.js';
import { RedirectGate } from '../../hosts/redirect-gate.js';
import { RobotsCache } from '../../hosts/robots-cache.js';
import { UrlSafety } from '../../hosts/url-safety.js';
import { clamp } from '../../model/clamp.js';
import type { Clock } from '../../model/clock.js';
import { MINUTE, SECOND } from '../../model/duration.js';
import type { VisitEvent } from '../../model/events.js';
import { LIMITS } from '../../model/limits.js';
import { HttpClient } from '../../network/http.js';
import { Network } from '../../network/network.js';
import { CrawlOrder } from '../../planning/crawl-order.js';
import { Scheduler } from '../../planning/scheduler.js';
import { Baselines } from '../../reading/baselines.js';
import { Extractor } from '../../reading/extractor.js';
import { SiteEdits } from '../../reading/site-edits.js';
import { VersionComparer } from '../../reading/version-comparer.js';
import { Admission } from '../../record/admission.js';
import { ChangeHints } from '../../record/change-hints.js';
import { Depths } from '../../record/depths.js';
import { Duplicates } from '../../record/duplicates.js';
import { FirstCrawl } from '../../record/first-crawl.js';
import { Impacts } from '../../record/impacts.js';
import { InputKeeper } from '../../record/input-keeper.js';
import { Intake } from '../../record/intake.js';
import { PageLimit } from '../../record/page-limit.js';
import { Recorder } from '../../record/recorder.js';
import { SourceFinder } from '../../record/source-finder.js';
import { Traps } from '../../record/traps.js';
import { VersionWriter } from '../../record/version-writer.js';
import { VisitLog } from '../../record/visit-log.js';
import type { Fleet } from '../../remote/fleet.js';
import { LiveSettings } from '../../settings/page-settings.js';
import type { PageRow } from '../../store/pages.js';
import { SettingsFile } from '../../store/settings-file.js';
import { SourceIntake } from '../../sweep/source-intake.js';
import { SourceReader } from '../../sweep/source-reader.js';
import { Sweeper } from '../../sweep/sweeper.js';
import { Visits } from '../../visit/visit.js';
import { PageHandler } from '../page-handler.js';
import { CompareStage } from '../stages/compare-stage.js';
import { RecordStage } from '../stages/record-stage.js';
import { ScreenStage } from '../stages/screen-stage.js';
import { SignInCheck } from '../stages/sign-in-check.js';
import type { Stages } from '../visit-page.js';
import { Debugging } from './debugging.js';
import { ExampleReader } from './examples.js';
import type { Prepared } from './prepare.js';
import { scopeOf } from './seeds.js';
import { Starter } from './starter.js';

/** How the parts behave in one kind of run. */
export interface RunTraits {
  /** False where the user asks for the visits, beyond the revisit budget. */
  readonly chargesBudget: boolean;
  /** A host that is down, or the lack of workers, is waited for and does not end the run. */
  readonly outlastsOutages?: boolean;
  /** Only the pages that a person asks for are visited. */
  readonly onlyRequested?: boolean;
}

/** How the parts reach their run. */
interface RunHooks {
  readonly signal: AbortSignal;
  notice(message: string): void;
  emit(event: VisitEvent): void;
  fail(error: unknown): void;
  visited(): number;
}

/** The parts that a run steers itself. */
export interface RunParts {
  readonly clock: Clock;
  readonly order: CrawlOrder;
  readonly frontier: Frontier;
  readonly throttle: Throttle;
  readonly concurrency: TabSlots;
  readonly scheduler: Scheduler;
  readonly hints: ChangeHints;
  readonly depths: Depths;
  readonly firstCrawl: FirstCrawl;
  readonly notifier: Notifier;
  readonly health: HostHealth;
  readonly renderer: Renderer;
  /** Only with `--redis`. */
  readonly fleet: Fleet | undefined;
  readonly visits: Visits;
  readonly stages: Stages;
  readonly handler: PageHandler;
  readonly sweeper: Sweeper;
  readonly starter: Starter;
  /** Call it once the run is stopped. */
  close(): Promise<void>;
}

/** Builds a run's parts. Each is given just what it uses, and uses only what stands above it. */
export function wire(prepared: Prepared, traits: RunTraits, hooks: RunHooks): RunParts {
  const { signal, notice, emit, fail } = hooks;
  const { store, settings, credentials, browser, clock, onPage } = prepared;
  const { chargesBudget, onlyRequested, outlastsOutages = false } = traits;
  const live = new LiveSettings(settings, new SettingsFile(store.folder), notice);
  const { settingsFor } = live;
  const isSignedIn = (url: string): boolean => credentials.isSignedIn(url);

  // Which page goes next, and when it goes again.
  const scope = scopeOf(store, settings);
  const limit = new PageLimit(settings.maxPages, () => store.stats.storedPages());
  const throttle = new Throttle(settings.delay, clock);
  const onChange = (): void => throttle.onChange();
  const gate: Gatekeeper = {
    readyAt: (host) => throttle.readyAt(host),
    isGivenUp: (host) => throttle.isGivenUp(host),
    room: () => limit.room,
  };
  const order = new CrawlOrder(store, settings, { own: prepared.ownStrategy, gate, onlyRequested, clock });
  const { frontier } = order;
  const scheduler = new Scheduler(store, scope, live, clock, chargesBudget);
  const depths = new Depths(store);
  const intake = new Intake(store, scope, frontier, depths, isSignedIn);

  // How a host is asked.
  const network = new Network(credentials, settings.allowPrivate);
  const { guard } = network;
  const http = new HttpClient(network, settings.emulation.locale, signal);
  const { fetch } = http;
  const robots = new RobotsCache(fetch, throttle, clock, intake.liftRobotsRefusals.bind(intake));
  const giveUpFor = (): number => (outlastsOutages ? clamp(scheduler.period / 4, 5 * SECOND, 10 * MINUTE) : Infinity);
  const health = new HostHealth({ store, throttle, robots, fetch, clock, signal, giveUpFor, notice, fail });
  const safety = new UrlSafety(store, guard, isSignedIn);
  const polite = new PoliteFetcher({ store, robots, health, throttle, clock, signal });

  // Fetching, extracting and comparing.
  const spotlight = browser.headed || browser.traces ? new Spotlight(browser.traces === true) : undefined;
  const fleetOptions = { isPatient: outlastsOutages, notice, onChange };
  const remote = prepared.remote?.createRenderer(fleetOptions, browser, credentials);
  const renderer = remote ?? new LocalRenderer(browser, network, onPage, spotlight);
  const tabs = concurrencyOf(settings.concurrency, prepared.isConcurrencyChosen ? undefined : remote?.fleet);
  const concurrency = new TabSlots(tabs, throttle.stalls, {
    isFixed: prepared.isConcurrencyChosen || remote !== undefined,
    isObserved: spotlight !== undefined || prepared.pausing !== undefined,
  });
  const redirects = new RedirectGate({ store, scope, guard, safety, robots, health, throttle });
  const extractor = new Extractor(store, settingsFor, isSignedIn, clock);
  const loader = new PageLoader(renderer, throttle, guard, redirects, extractor, concurrency);
  const baselines = new Baselines(store);
  const comparer = new VersionComparer(store, baselines, new SiteEdits(), clock);
  const isEnding = (): boolean => frontier.size <= concurrency.now();
  const pagesInRun = (): number => hooks.visited() + frontier.size;
  const requests = new PlainRequests(fetch, guard, clock);
  const ownDocuments = new OwnDocuments(store, requests);
  const clockTest = new ClockTest({ store, loader, comparer, clock });
  const fetchers = [
    new RevalidateFetcher({ store, requests, ownDocuments, robots, clockTest, clock }),
    new ParseFetcher({
      store,
      requests,
      robots,
      extractor,
      comparer,
      clockTest,
      clock,
      isSignedIn,
      pagesInRun,
      notice,
    }),
    new RouteFetcher({ store, loader, extractor, comparer, ownDocuments, clock, isEnding, notice }),
    new RenderFetcher(loader),
  ];

  // Recording.
  const firstCrawl = new FirstCrawl(clock.now());
  const duplicates = new Duplicates(store, intake, frontier);
  const traps = new Traps(store, settingsFor);
  const hints = new ChangeHints(store, live, scheduler, clock);
  const sources = new SourceFinder(store, scope, settingsFor);
  const notifier = new Notifier(store, settings, { signal, clock, notice, fail });
  const versions = new VersionWriter(store, settingsFor, firstCrawl, clock);
  const admission = new Admission({ store, settingsFor, order, limit, firstCrawl, duplicates, traps, scheduler });
  const inputs = new InputKeeper(store, settingsFor, isSignedIn, clock, onPage !== undefined);
  const impacts = new Impacts(store, settingsFor);
  const log = new VisitLog({ store, intake, limit, firstCrawl, duplicates, hints, scheduler, notifier, clock });
  const claim = ({ id, url }: PageRow): boolean => robots.allows(url) && frontier.claim(id);
  const recorder = new Recorder({ store, intake, admission, versions, inputs, sources, impacts, log, clock, claim });

  // A visit.
  const visits = new Visits(settingsFor, throttle, clock, signal);
  const signIns = new SignInCheck({ store, visits, loader, health, isSignedIn, notice });
  const stages: Stages = {
    screening: new ScreenStage({ order, duplicates, traps, firstCrawl, safety, health, robots, clock }),
    fetchers,
    extractor,
    comparing: new CompareStage({ store, settingsFor, loader, baselines, comparer, clock }),
    recording: new RecordStage(recorder, new FlakyHosts(store, clock), health, signIns, clock),
  };
  const debugging = new Debugging(prepared, live, spotlight, signal, notice);
  const handler = new PageHandler({ store, visits, stages, debugging, clock, emit });

  // Seeds, sitemaps and feeds.
  const reader = new SourceReader({ polite, safety, settingsFor, fetch, clock, signal });
  const sourceIntake = new SourceIntake({ store, settingsFor, intake, hints, sources, clock, signal, onChange });
  const sweeper = new Sweeper({ store, settings, frontier, limit, reader, sourceIntake, clock, onChange }, hooks);
  const examples = new ExampleReader({ store, settings, polite, throttle, guard, renderer, fetch, signal });
  const starter = new Starter(prepared, { scope, guard, fetch, intake, sourceIntake, examples, order, scheduler });

  return {
    clock,
    order,
    frontier,
    throttle,
    concurrency,
    scheduler,
    hints,
    depths,
    firstCrawl,
    notifier,
    health,
    renderer,
    fleet: remote?.fleet,
    visits,
    stages,
    handler,
    sweeper,
    starter,
    async close(): Promise<void> {
      await Promise.allSettled([renderer.close(), sweeper.close(), notifier.close(), http.close()]);
      await Promise.all([network.close(), remote?.fleet.leave()]);
    },
  };
}

/** Revalidation needs no tab, so a coordinator keeps its usual concurrency while it has few workers or none. */
function concurrencyOf(concurrency: number, fleet: Fleet | undefined): Concurrency {
  return fleet
    ? { most: LIMITS.visitsAtOnce, now: () => Math.max(concurrency, fleet.tabs) }
    : { most: concurrency, now: () => concurrency };
}
