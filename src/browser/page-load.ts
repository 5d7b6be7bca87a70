import { Deadline } from '../model/deadline.js';
import { formatDuration } from '../model/duration.js';
import { messageOf } from '../model/errors.js';
import { type Failure, failure, networkFailure } from '../model/failure.js';
import type { Snapshot } from '../model/snapshot.js';
import { stepsKey } from '../model/steps.js';
import { siteOf, withoutQueries } from '../model/url.js';
import { isNamedAsAd } from '../site/endpoints.js';
import { isSignInUrl } from '../site/sign-out.js';
import type { Cdp } from './cdp.js';
import { DocumentGate } from './document-gate.js';
import type { HostProfile } from './host-profile.js';
import { goByRouter, servesThisApp } from './in-page/route.js';
import { inputsOf } from './inputs/attribution.js';
import { sourcesOf } from './inputs/reply-log.js';
import { isDrawnByApp } from './missing-document.js';
import type { PageContext } from './page-context.js';
import { awaitContent, readPage } from './read-page.js';
import type { LoadControl, LoadOutcome, LoadRequest } from './renderer.js';
import { RunningApp } from './running-app.js';
import { settle } from './settle.js';
import { watchForStalls } from './stall-watch.js';
import type { StepRunner } from './steps.js';
import type { PageHook, Tab } from './tab.js';

/** Most routers request their data within this time, so probing the page any earlier is wasted. */
const ROUTER_DELAY = 25;

const routeFailure = (reason: string): Failure => failure(reason, 'page');

/** Where a step leads says nothing of the page itself, which has neither gone nor moved. */
function blameStep(runner: StepRunner, outcome: LoadOutcome): Failure {
  if (outcome.kind === 'failure') return runner.blame(outcome.reason, outcome.retry === 'never' ? 'never' : 'page');
  if (outcome.kind === 'gone') return runner.blame(`it led to HTTP ${outcome.status}`);
  return runner.blame(outcome.kind === 'redirect' ? 'it led to a site that is not visited' : 'it led to a file');
}

/** One load of one page in a tab: through the router of the app that runs there if possible, else in full. */
export class PageLoad {
  wasRouted = false;
  /** The server's reply for the document has arrived. */
  wasAnswered = false;
  neededWindow = false;
  /** Milliseconds that the server took to begin its first reply. */
  latency: number | undefined;
  readonly #context: PageContext;
  /** Resolves if something ends the load before the page is read. */
  readonly #cutShort: Promise<LoadOutcome>;
  #end!: (outcome: LoadOutcome) => void;

  constructor(
    tab: Tab,
    request: LoadRequest,
    control: LoadControl,
    profile: HostProfile,
    private readonly runner?: StepRunner,
  ) {
    this.#cutShort = new Promise((resolve) => {
      this.#end = (outcome) => resolve(runner?.begun.length ? blameStep(runner, outcome) : outcome);
    });
    // Where a step leads on its own site is part of the page, whatever the scope.
    const mayEnter = async (url: string): Promise<boolean> =>
      (Boolean(runner?.begun.length) && URL.parse(url)?.origin === URL.parse(tab.url)?.origin) || control.mayEnter(url);
    const gate = new DocumentGate(tab.cdp, { ...control, mayEnter }, this.#end);
    const deadline = new Deadline(request.timeout, control.signal);
    const isNavigating = (): boolean => gate.isNavigating;
    const needWindow = (): void => {
      this.neededWindow = true;
      if (tab.options.isHidden) this.#abandonTab(failure('the page needs a window', 'page'));
    };
    this.#context = { tab, request, control, gate, world: tab.world, profile, deadline, isNavigating, needWindow };
  }

  /** Rejects if the control's signal fires, or if the tab breaks during a full load. */
  async run(onPage: PageHook | undefined): Promise<LoadOutcome> {
    const { tab, request, control, deadline } = this.#context;
    const stopListening = this.#listen();
    const stopWatching = request.patience
      ? watchForStalls(tab.requests, request.patience, (isStalled) => control.onStall?.(isStalled))
      : undefined;
    try {
      const crashed = new Promise<never>((_, reject) => {
        tab.onCrash = reject;
      });
      const loaded = this.#route().then((routed) => routed ?? this.#navigate(onPage));
      return await deadline.race(Promise.race([this.#cutShort, crashed, loaded]));
    } catch (error) {
      tab.mustClose = true;
      control.signal.throwIfAborted();
      if (this.wasRouted) return routeFailure('the app hung or crashed');
      if (!deadline.signal.aborted) throw error;
      const reason = `timed out after ${formatDuration(request.timeout)}`;
      if (this.runner?.begun.length) return this.runner.blame(reason, 'page');
      return this.wasAnswered ? failure(reason, 'page') : failure(reason, 'host', 'no-answer');
    } finally {
      stopListening();
      stopWatching?.();
      deadline.end();
      tab.onCrash = tab.interceptor.checkDocument = undefined;
    }
  }

  #abandonTab(reason: Failure): void {
    this.#context.tab.mustClose = true;
    this.#end(reason);
  }

  /** Returns a function that removes the listeners. */
  #listen(): () => void {
    const { tab, control, gate } = this.#context;
    const listeners: Parameters<Cdp['on']>[] = [];
    const on = ((...listener: Parameters<Cdp['on']>) =>
      listeners.push(listener) && tab.cdp.on(...listener)) as Cdp['on'];
    let hasRequested = false;
    on('Network.requestWillBeSentExtraInfo', ({ requestId }) => {
      if (requestId !== gate.documentId && (!this.wasRouted || hasRequested)) return;
      hasRequested = true;
      control.onRequest();
    });
    on('Network.responseReceived', ({ requestId, response: { timing, fromDiskCache } }) => {
      const isFirst = this.wasRouted ? this.latency === undefined && !fromDiskCache : requestId === gate.documentId;
      if (isFirst && timing) this.latency = timing.receiveHeadersEnd - timing.sendEnd;
    });
    on('Network.dataReceived', ({ requestId, dataLength }) => {
      const tooLarge = gate.countBytes(requestId, dataLength);
      if (tooLarge) this.#abandonTab(tooLarge);
    });
    on('Network.loadingFailed', ({ requestId, errorText, canceled }) => {
      if (requestId === gate.documentId && !canceled) this.#end(networkFailure(errorText));
    });
    on('Page.frameNavigated', ({ frame }) => {
      if (frame.id === tab.frameId) gate.isNavigating = false;
    });
    return () => {
      for (const listener of listeners) tab.cdp.off(...listener);
    };
  }

  /** Returns undefined, before any request is made, if no app in this tab can go to the URL. */
  async #route(): Promise<LoadOutcome | undefined> {
    const { tab, request } = this.#context;
    const { app, world, requests, replies } = tab;
    if (!request.route || !app?.canGoTo(request) || replies.isFull) return undefined;
    const from = app.shown.url;
    replies.startRoute(request.url);
    requests.startRoute();
    tab.app = undefined;
    // Set beforehand, since the app may send requests, or hang, before the call returns.
    this.wasRouted = true;
    this.wasRouted = (await world.call(goByRouter, request.url, request.route)) === true;
    if (!this.wasRouted) return undefined;

    await requests.started(ROUTER_DELAY);
    if ((await settle(this.#context)) !== 'settled') return routeFailure('the app was still loading');
    const [read] = await Promise.all([readPage(this.#context), app.countRoute()]);
    tab.mustClose ||= app.hasLeaked;
    if (read.kind === 'failure') return read;
    const snapshot = app.arrived(read.snapshot);
    if (!snapshot) return routeFailure('the app did not change the page');
    if (requests.hasRouteError) return routeFailure('a request of the app failed');
    const lacksOwnDocument = !request.url.includes('#');
    const log = await replies.collect();
    const hasOwnReply = log.replies.some((one) => one.pageUrl === request.url && !isNamedAsAd(one.request.url));
    if (lacksOwnDocument && !hasOwnReply && !(await world.call(servesThisApp)))
      return routeFailure('the server has another page at this URL');
    tab.app = app;
    const inputs = { ...inputsOf(request.url, snapshot, log, read.state, !tab.state), lacksOwnDocument };
    return { kind: 'page', snapshot, inputs, route: { from, depth: app.depth, isLast: app.needsRestart } };
  }

  /** Gives what the snapshot is to say of itself. Steps are not for another site or a sign-in page that a redirect led to. */
  async #runSteps(runner: StepRunner): Promise<Pick<Snapshot, 'url' | 'steps'> | Failure | undefined> {
    const { tab, request, gate, deadline } = this.#context;
    // The selector to wait for may match only after the steps.
    const notReady = await awaitContent({ ...this.#context, request: { ...request, waitFor: undefined } });
    if (notReady) return notReady;
    const shown = tab.page.url();
    const url = !gate.wasRedirected && withoutQueries(shown) === withoutQueries(request.url) ? request.url : shown;
    if (!url.startsWith('http') || siteOf(url) !== siteOf(request.url)) return undefined;
    if (isSignInUrl(url) && !isSignInUrl(request.url)) return undefined;
    const { missing } = gate;
    const fault = await runner.run(deadline, () => settle(this.#context));
    // The gate lets a 404 that may be an app's shell through, but one that a step led to says nothing of this page.
    if (gate.missing && !missing) return blameStep(runner, { kind: 'gone', url: gate.missing.url, status: 404 });
    return fault ?? { url, steps: stepsKey(runner.steps) ?? undefined };
  }

  async #navigate(onPage: PageHook | undefined): Promise<LoadOutcome> {
    const { tab, request, gate } = this.#context;
    await tab.prepare(request);
    tab.replies.startLoad(request.url);
    tab.interceptor.checkDocument = (paused) => gate.allows(paused);
    const { errorText } = await tab.cdp.send('Page.navigate', { url: request.url });
    if (errorText) return networkFailure(errorText);
    this.wasAnswered = true;
    const stepped = this.runner && (await this.#runSteps(this.runner));
    if (stepped && 'kind' in stepped) return stepped;
    const notReady = await awaitContent(this.#context);
    const { missing } = gate;
    // Its shell's body is not recorded, so no later request can vouch for such a page.
    const inputs = { replies: [], unexplained: 'is an app that comes with status 404' };
    const gone = missing && ({ kind: 'gone', url: missing.url, status: 404, inputs } as const);
    // The selector that a page is awaited by never comes once the page is missing.
    if (notReady) return (notReady.retry === 'never' && gone) || notReady;
    if (onPage) {
      try {
        await onPage(tab.page);
      } catch (error) {
        return failure(`the onPage hook failed: ${messageOf(error)}`, 'never');
      }
      await settle(this.#context);
    }
    const read = await readPage(this.#context);
    if (read.kind === 'failure') return read;
    const { state } = read;
    const snapshot = { ...read.snapshot, ...stepped };
    if (missing && gone)
      return isDrawnByApp(missing, snapshot) ? { kind: 'page', snapshot, inputs, missingAt: missing.url } : gone;
    if (state?.hasRouter && !request.click) tab.app = new RunningApp(tab.cdp, snapshot, request.freshSince);
    const log = await tab.replies.collect();
    const sources = request.keepsSources ? sourcesOf(log) : undefined;
    return { kind: 'page', snapshot, inputs: inputsOf(request.url, snapshot, log, state, !tab.state), sources };
  }
}
