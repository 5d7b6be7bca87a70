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
import type { Frontier } from '../../frontier/frontier.js';
import { Throttle } from '../../frontier/throttle.js';
import { FlakyHosts } from '../../hosts/flaky-hosts.js';
import { HostHealth } from '../../hosts/host-health.js';
import { PoliteFetcher } from '../../hosts/polite-fetcher.js';
import { RedirectGate } from '../../hosts/redirect-gate.js';
import { RobotsCache } from '../../hosts/robots-cache.js';
import { SiteHealth } from '../../hosts/site-health.js';
import { UrlSafety } from '../../hosts/url-safety.js';
import { clamp } from '../../model/clamp.js';
import type { Clock } from '../../model/clock.js';
import { MINUTE, SECOND } from '../../model/duration.js';
import type { VisitEvent } from '../../model/events.js';
import { LIMITS } from '../../model/limits.js';
import { healthText } from '../../model/messages.js';
import type { HostId } from '../../model/page.js';
import type { Watch } from '../../model/watch.js';
import { CrawlOrder } from '../../planning/crawl-order.js';
import { Schedulers } from '../../planning/schedulers.js';
import { Baselines } from '../../reading/baselines.js';
import { Extractor } from '../../reading/extractor.js';
import { SiteEdits } from '../../reading/site-edits.js';
import { VersionComparer } from '../../reading/version-comparer.js';
import { Admission } from '../../record/admission.js';
import { ChangeHints } from '../../record/change-hints.js';
import { ChangeLog } from '../../record/change-log.js';
import { Depths } from '../../record/depths.js';
import { Duplicates } from '../../record/duplicates.js';
import { FirstCrawl } from '../../record/first-crawl.js';
import { Holdings } from '../../record/holdings.js';
import { Impacts } from '../../record/impacts.js';
import { InputKeeper } from '../../record/input-keeper.js';
import { Intake } from '../../record/intake.js';
import { Moves } from '../../record/moves.js';
import { PageLimit } from '../../record/page-limit.js';
import { Recorder } from '../../record/recorder.js';
import { SourceFinder } from '../../record/source-finder.js';
import { SourceOffers } from '../../record/source-offers.js';
import { Traps } from '../../record/traps.js';
import { VersionWriter } from '../../record/version-writer.js';
import { VisitLog } from '../../record/visit-log.js';
import type { Fleet } from '../../remote/fleet.js';
import { LiveWatches } from '../../settings/live-watches.js';
import type { PageRow } from '../../store/pages.js';
import { SourceIntake } from '../../sweep/source-intake.js';
import { SourceReader } from '../../sweep/source-reader.js';
import { Sweeper } from '../../sweep/sweeper.js';
import { Visits } from '../../visit/visit.js';
import { PageHandler } from '../page-handler.js';
import { CompareStage } from '../stages/compare-stage.js';
import { EmptiedCheck } from '../stages/emptied-check.js';
import { RecordStage } from '../stages/record-stage.js';
import { ScreenStage } from '../stages/screen-stage.js';
import { SignInCheck } from '../stages/sign-in-check.js';
import { SignInStage } from '../stages/sign-in-stage.js';
import type { Stages } from '../visit-page.js';
import { Debugging } from './debugging.js';
import { ExampleReader } from './examples.js';
import { Identities } from './identities.js';
import type { Prepared } from './prepare.js';
import { Seeder } from './seeder.js';
import { Starter } from './starter.js';
import { WatchChanges } from './watch-changes.js';
import { WatchGate } from './watch-gate.js';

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
  notice(message: string, holds?: () => boolean): void;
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
  readonly watches: LiveWatches;
  readonly scheduler: Schedulers;
  readonly hints: ChangeHints;
  readonly depths: Depths;
  readonly moves: Moves;
  readonly firstCrawl: FirstCrawl;
  readonly notifier: Notifier;
  readonly health: HostHealth;
  readonly sites: SiteHealth;
  readonly signIns: SignInCheck;
  readonly renderer: Renderer;
  /** Only with `--redis`. */
  readonly fleet: Fleet | undefined;
  readonly visits: Visits;
  readonly stages: Stages;
  readonly handler: PageHandler;
  readonly sweeper: Sweeper;
  readonly starter: Starter;
  readonly watchChanges: WatchChanges;
  /** Call it once the run is stopped. */
  close(): Promise<void>;
}

/** Builds a run's parts. Each is given just what it uses, which is built above it. Only `isScripted` looks ahead. */
export function wire(prepared: Prepared, traits: RunTraits, hooks: RunHooks): RunParts {
  const { signal, notice, emit, fail } = hooks;
  const { store, settings, credentials, browser, clock, onPage, only, overrides } = prepared;
  const { chargesBudget, onlyRequested, outlastsOutages = false } = traits;
  const startedAt = clock.now();
  const watches = new LiveWatches(store, { only, overrides, notice });
  const { settingsFor } = watches;
  const identities = new Identities(store.folder, watches, signal);
  const { isSignedIn, guard, fetch } = identities;

  // Which page goes next, and when it goes again.
  const limit = new PageLimit(store, watches);
  const throttle = new Throttle(watches.delayOf, clock);
  const onChange = (): void => throttle.onChange();
  const gate = new WatchGate(store, watches, throttle, limit);
  const order = new CrawlOrder(store, settings, { own: prepared.ownStrategy, gate, onlyRequested, clock });
  const { frontier } = order;
  const scheduler = new Schedulers(store, watches, clock, chargesBudget);
  const depths = new Depths(store);
  const holdings = new Holdings(store, watches, {
    hasRoom: (watch) => limit.roomOf(watch) > 0,
    moved(page, from): void {
      limit.handedOver(page, from);
      scheduler.handedOver(page, from);
    },
  });
  const intake = new Intake(store, watches, holdings, frontier, depths, isSignedIn);

  // How a host is asked, and how its sites are doing.
  const notifier = new Notifier(store, watches, { signal, clock, notice, fail });
  /** A `watch` tries a host that is down again after this time. Visits that are half of it apart belong to different passes. */
  const retryTime = (some: readonly Watch[]): number =>
    outlastsOutages
      ? clamp(Math.min(...some.map((watch) => scheduler.periodOf(watch))) / 4, 5 * SECOND, 10 * MINUTE)
      : Infinity;
  const sites = new SiteHealth({
    store,
    watches,
    clock,
    passStartedAt: (watch) => Math.max(startedAt, clock.now() - retryTime([watch]) / 2),
    tell(watch, message): void {
      notifier.healthMoved(watch, message);
      notice(healthText(message), () => store.health.get(watch.id, message.site)?.state === message.state);
    },
  });
  const robots = new RobotsCache(fetch, throttle, clock, intake.liftRobotsRefusals.bind(intake));
  const health = new HostHealth({
    store,
    throttle,
    robots,
    fetch,
    clock,
    signal,
    giveUpFor: (host) => retryTime(watches.on(host)),
    isWanted: (host: HostId) => watches.on(host).some(({ isServed }) => isServed),
    onMove: (host, failure) => sites.sawHost(host, failure),
    notice,
    fail,
  });
  const safety = new UrlSafety(store, guard, isSignedIn);
  const polite = new PoliteFetcher({ store, robots, health, throttle, clock, signal });

  // Fetching, extracting and comparing.
  const spotlight = browser.headed || browser.traces ? new Spotlight(browser.traces === true) : undefined;
  const fleetOptions = { isPatient: outlastsOutages, notice, onChange };
  const remote = prepared.remote?.createRenderer(fleetOptions, browser, credentials);
  const renderer = identities.around(
    remote ?? new LocalRenderer(browser, identities.of(watches.default).network, onPage, spotlight),
  );
  const tabs = concurrencyOf(settings.concurrency, prepared.isConcurrencyChosen ? undefined : remote?.fleet);
  const concurrency = new TabSlots(tabs, throttle.stalls, {
    isFixed: prepared.isConcurrencyChosen || remote !== undefined,
    isObserved: spotlight !== undefined || prepared.pausing !== undefined,
  });
  const isInScope = (from: PageRow, url: string): boolean => !holdings.judge(from.holders, url, from.depth).refusal;
  const redirects = new RedirectGate({ store, isInScope, guard, safety, robots, health, throttle });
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
  const firstCrawl = new FirstCrawl(store, watches, startedAt);
  const duplicates = new Duplicates(store, intake, frontier);
  const traps = new Traps(store, settingsFor);
  const hints = new ChangeHints(store, watches, scheduler, clock);
  const sources = new SourceFinder(store, watches);
  const versions = new VersionWriter(store, settingsFor, firstCrawl, clock);
  const admission = new Admission({
    store,
    settingsFor,
    watches,
    holdings,
    order,
    limit,
    firstCrawl,
    duplicates,
    traps,
    scheduler,
  });
  const inputs = new InputKeeper(store, settingsFor, isSignedIn, clock, onPage !== undefined);
  const impacts = new Impacts(store, settingsFor);
  const moves = new Moves(store, watches, (page) => frontier.isLeased(page));
  const changeLog = new ChangeLog({ store, watches, firstCrawl, moves, notifier });
  const log = new VisitLog({ store, intake, limit, firstCrawl, duplicates, hints, scheduler, changeLog, moves, clock });
  const claim = ({ id, url }: PageRow): boolean => robots.allows(url) && frontier.claim(id);
  const recorder = new Recorder({ store, intake, admission, versions, inputs, sources, impacts, log, clock, claim });

  // A visit.
  const visits = new Visits(settingsFor, throttle, clock, signal);
  const isScripted = (page: PageRow): boolean => signingIn.covers(page);
  const signIns = new SignInCheck({ store, watches, visits, loader, health, isSignedIn, isScripted, notice });
  const signingIn: SignInStage = new SignInStage({
    store,
    watches,
    identities,
    renderer,
    loader,
    check: signIns,
    throttle,
    guard,
    clock,
    signal,
  });
  const emptied = new EmptiedCheck({ store, watches, visits, loader, clock });
  const stages: Stages = {
    screening: new ScreenStage({ order, duplicates, traps, firstCrawl, safety, health, robots, clock }),
    signingIn,
    fetchers,
    extractor,
    comparing: new CompareStage({ store, settingsFor, loader, baselines, comparer, clock }),
    recording: new RecordStage(recorder, new FlakyHosts(store, clock), health, signIns, emptied, sites, clock),
  };
  const debugging = new Debugging(prepared, watches, spotlight, signal, notice);
  const handler = new PageHandler({ store, watches, gate, frontier, visits, stages, debugging, clock, emit });

  // Seeds, sitemaps and feeds.
  const reader = new SourceReader({ polite, safety, settingsFor, fetch, clock, signal });
  const offers = new SourceOffers(store, watches, holdings);
  const sourceIntake = new SourceIntake({ store, offers, intake, hints, sources, clock, signal, onChange });
  const sweeper = new Sweeper({ store, watches, frontier, limit, reader, sourceIntake, clock, onChange }, hooks);
  const examples = new ExampleReader({ store, settings, polite, throttle, guard, renderer, fetch, signal });
  const seeder = new Seeder({ store, watches, identities, holdings, intake, frontier, firstCrawl, clock });
  const watchChanges = new WatchChanges({
    store,
    watches,
    seeder,
    sourceIntake,
    gate,
    frontier,
    visits,
    scheduler,
    notifier,
    firstCrawl,
    limit,
    throttle,
    clock,
    signal,
  });
  const starter = new Starter(prepared, {
    watches,
    seeder,
    watchChanges,
    intake,
    sourceIntake,
    examples,
    order,
    scheduler,
  });

  return {
    clock,
    order,
    frontier,
    throttle,
    concurrency,
    watches,
    scheduler,
    hints,
    depths,
    moves,
    firstCrawl,
    notifier,
    health,
    sites,
    signIns,
    renderer,
    fleet: remote?.fleet,
    visits,
    stages,
    handler,
    sweeper,
    starter,
    watchChanges,
    async close(): Promise<void> {
      await Promise.allSettled([renderer.close(), sweeper.close(), notifier.close()]);
      await Promise.all([identities.close(), remote?.fleet.leave()]);
    },
  };
}

/** Revalidation needs no tab, so a coordinator keeps its usual concurrency while it has few workers or none. */
function concurrencyOf(concurrency: number, fleet: Fleet | undefined): Concurrency {
  return fleet
    ? { most: LIMITS.visitsAtOnce, now: () => Math.max(concurrency, fleet.tabs) }
    : { most: concurrency, now: () => concurrency };
}
