import type { Page } from 'playwright';
import type { Deadline } from '../model/deadline.js';
import { messageOf } from '../model/errors.js';
import { type Failure, failure } from '../model/failure.js';
import type { Inputs } from '../model/inputs.js';
import { LIMITS } from '../model/limits.js';
import { type Cdp, mutePlaywright, openCdp } from './cdp.js';
import { DocumentGate } from './document-gate.js';
import { ForeignFrames } from './frames.js';
import type { Habits } from './habits.js';
import { forgetAddress, goByRouter, servesThisApp } from './in-page/route.js';
import { shiftClock } from './in-page/track-state.js';
import { distinct, inputsOf } from './inputs/attribution.js';
import { ReplyLog } from './inputs/reply-log.js';
import { Interceptor, type Passes } from './interceptor.js';
import { PageReader } from './page-reader.js';
import { awaitContent } from './readiness.js';
import type { Ending, LoadControl, LoadRequest } from './renderer.js';
import { Requests } from './requests.js';
import { RunningApp } from './running-app.js';
import { settle } from './settle.js';
import type { Stage } from './stage.js';
import { World } from './world.js';

/** Gets each settled page before its snapshot is taken. What it does to the page is stored. */
export type PageHook = (page: Page) => void | Promise<void>;

export interface Rendering {
  readonly request: LoadRequest;
  readonly control: LoadControl;
  readonly deadline: Deadline;
  readonly habits: Habits;
  readonly onPage: PageHook | undefined;
}

interface Visit {
  readonly gate: DocumentGate;
  readonly control: LoadControl;
  /** Ends the visit, and the tab's use. */
  crash(cause: Error | Failure): void;
}

const REPLY_BUFFERS = { maxTotalBufferSize: 40_000_000, maxResourceBufferSize: 20_000_000 };

/** Most routers ask for their data within this time, and a look at the page before then is wasted. */
const ROUTER_DELAY = 25;

const astray = (reason: string): Failure => failure(reason, 'page', 'route');

/** A long-lived browser tab, which draws one page at a time: by a full load, or through the app that it is running. */
export class Tab {
  readonly #requests: Requests;
  readonly #log: ReplyLog;
  readonly #world: World;
  readonly #interceptor: Interceptor;
  readonly #reader: PageReader;
  #visit: Visit | undefined;
  #cacheSince = 0;
  #isCacheOff = false;
  #loads = 0;
  #hasAsked = false;
  app: RunningApp | undefined;
  /** Whether the latest visit went through the app. */
  wasRouted = false;
  /** Whether the latest visit's document came. */
  wasAnswered = false;
  /** Whether the latest visit's page depends on frames being drawn. */
  neededWindow = false;
  /** Milliseconds that the server took to begin the latest visit's first answer. */
  latency: number | undefined;
  /** It may hang or leak, or still run what a click set off. */
  isSpent = false;

  private constructor(
    readonly page: Page,
    private readonly cdp: Cdp,
    frameId: string,
    passes: Passes,
    readonly isHidden: boolean,
  ) {
    this.#requests = new Requests(cdp);
    this.#log = new ReplyLog(cdp, frameId);
    this.#world = new World(cdp, frameId);
    const interceptor = new Interceptor(cdp, frameId, passes);
    interceptor.onError = (error) => this.#visit?.crash(error);
    this.#interceptor = interceptor;
    const spend = (): void => {
      this.isSpent = true;
    };
    this.#reader = new PageReader({ page, cdp, frames: new ForeignFrames(cdp, frameId), interceptor, spend });
    page.on(
      'dialog',
      (dialog) => void (dialog.type() === 'beforeunload' ? dialog.accept() : dialog.dismiss()).catch(() => {}),
    );
    page.on('popup', (popup) => void popup.close().catch(() => {}));
    page.on('worker', () => this.#log.unexplained('runs a worker'));
    page.on('crash', () => this.#crashed('the tab crashed'));
    page.on('close', () => this.#crashed('the tab was closed'));
    const isDocument = (requestId: string): boolean => requestId === this.#visit?.gate.documentId;
    cdp.on('Network.requestWillBeSentExtraInfo', ({ requestId }) => {
      if (!isDocument(requestId) && (!this.wasRouted || this.#hasAsked)) return;
      this.#hasAsked = true;
      this.#visit?.control.onRequest();
    });
    cdp.on('Network.responseReceived', ({ requestId, response: { timing, fromDiskCache } }) => {
      const isFirst = this.wasRouted ? this.latency === undefined && !fromDiskCache : isDocument(requestId);
      if (isFirst && timing) this.latency = timing.receiveHeadersEnd - timing.sendEnd;
    });
    cdp.on('Network.dataReceived', ({ requestId, dataLength }) => {
      const excess = this.#visit?.gate.received(requestId, dataLength);
      if (excess) this.#visit?.crash(excess);
    });
    cdp.on('Network.loadingFailed', ({ requestId, errorText, canceled }) => {
      if (isDocument(requestId) && !canceled) this.#visit?.gate.failed(errorText);
    });
    cdp.on('Page.frameNavigated', ({ frame }) => {
      if (frame.id !== frameId) return;
      this.#world.forget();
      this.app = undefined;
      if (this.#visit) this.#visit.gate.isNavigating = false;
    });
  }

  /** A tab is attended if a person or a hook has to do with its page. */
  static async open(page: Page, passes: Passes, kind: 'attended' | 'window' | 'hidden'): Promise<Tab> {
    const cdp = await openCdp(page);
    const { frameTree } = await cdp.send('Page.getFrameTree');
    const tab = new Tab(page, cdp, frameTree.frame.id, passes, kind === 'hidden');
    await Promise.all([
      kind === 'attended' || mutePlaywright(page),
      cdp.send('Page.enable'),
      cdp.send('Network.enable', REPLY_BUFFERS),
      tab.#interceptor.enable(false),
    ]);
    return tab;
  }

  /** Rejects if the deadline passes or the tab breaks, after which the tab is of no more use. */
  async render(rendering: Rendering): Promise<Ending> {
    const { control, deadline } = rendering;
    [this.wasAnswered, this.wasRouted, this.#hasAsked, this.latency] = [false, false, false, undefined];
    this.neededWindow = false;
    const gate = new DocumentGate(this.cdp, control);
    try {
      const crashed = new Promise<Failure>((resolve, reject) => {
        const crash = (cause: Error | Failure): void => {
          this.isSpent = true;
          if (cause instanceof Error) reject(cause);
          else resolve(cause);
        };
        this.#visit = { gate, control, crash };
      });
      return await deadline.race(Promise.race([gate.ended, crashed, this.#draw(rendering, gate)]));
    } finally {
      this.#visit = undefined;
      // Between visits the top frame goes nowhere.
      this.#interceptor.admitsDocument = () => false;
    }
  }

  #crashed(cause: string): void {
    this.isSpent = true;
    this.#visit?.crash(new Error(cause));
  }

  #stageOf({ habits, deadline }: Rendering, gate: DocumentGate): Stage {
    return {
      world: this.#world,
      requests: this.#requests,
      needWindow: () => {
        this.neededWindow = true;
        if (this.isHidden) this.#visit?.crash(failure('the page needs a window', 'page'));
      },
      habits,
      deadline,
      isNavigating: () => gate.isNavigating,
    };
  }

  async #draw(rendering: Rendering, gate: DocumentGate): Promise<Ending> {
    return (await this.#route(rendering, gate)) ?? this.#load(rendering, gate);
  }

  /** Undefined if no app here takes the URL, and nothing has been asked for. */
  async #route(rendering: Rendering, gate: DocumentGate): Promise<Ending | undefined> {
    const { request, control } = rendering;
    const { app } = this;
    if (!request.route || !app?.canGoTo(request) || this.#log.isFull) return undefined;
    const from = app.shown.url;
    this.#log.startRoute(request.url);
    this.#requests.startRoute();
    [this.wasRouted, this.app] = [true, undefined];
    this.wasRouted = (await this.#world.callWithToolkit(goByRouter, request.url, request.route)) === true;
    if (!this.wasRouted) return undefined;

    await this.#requests.started(ROUTER_DELAY);
    const stage = this.#stageOf(rendering, gate);
    if ((await settle(stage)) !== 'settled') return astray('the app was still loading');
    const [read] = await Promise.all([this.#reader.read({ stage, request, control, gate }), app.countRoute()]);
    this.isSpent ||= app.hasLeaked;
    if (read.kind === 'failure') return read;
    const snapshot = app.arrived(read.snapshot);
    if (!snapshot) return astray('the app does not follow it');
    if (this.#requests.hasHadError) return astray('a request of the app failed');
    if (!request.url.includes('#') && !(await this.#log.hasOwnReply()) && !(await this.#world.call(servesThisApp)))
      return astray('the server has another page there');
    this.app = app;
    const drawn = inputsOf(request.url, snapshot, await this.#log.take(), read.state);
    const inputs = { ...drawn, lacksOwnDocument: !request.url.includes('#') };
    return { kind: 'page', snapshot, inputs, route: { from, depth: app.depth, isLast: app.isWornOut } };
  }

  async #load(rendering: Rendering, gate: DocumentGate): Promise<Ending> {
    const { request, control, onPage } = rendering;
    const startedAt = Date.now();
    await this.#prepare(request);
    this.#log.startLoad(request.url);
    this.#interceptor.admitsDocument = (paused) => gate.admits(paused);
    const { errorText } = await this.cdp.send('Page.navigate', { url: request.url });
    if (errorText) {
      gate.failed(errorText);
      return gate.ended;
    }
    this.wasAnswered = true;
    const stage = this.#stageOf(rendering, gate);
    const unready = await awaitContent(stage, request.waitFor);
    if (unready) return unready;
    if (onPage) {
      try {
        await onPage(this.page);
      } catch (error) {
        return failure(`the onPage hook failed: ${messageOf(error)}`, 'never');
      }
      await settle(stage);
    }
    const read = await this.#reader.read({ stage, request, control, gate });
    if (read.kind === 'failure') return read;
    const { snapshot, state } = read;
    if (state.hasRouter && !request.click) this.app = new RunningApp(this.cdp, snapshot, startedAt);
    const drawn = inputsOf(request.url, snapshot, await this.#log.take(), state);
    const inputs: Inputs = { ...drawn, replies: distinct([...gate.redirects, ...drawn.replies]) };
    return { kind: 'page', snapshot, inputs };
  }

  async #prepare({ url, freshSince, confirming, clockShift }: LoadRequest): Promise<void> {
    this.app = undefined;
    this.isSpent ||= ++this.#loads >= LIMITS.loadsInOneTab;
    // Going from one route of a document to another would load nothing.
    if (url.includes('#') && this.page.url().split('#', 1)[0] === url.split('#', 1)[0])
      await this.#world.call(forgetAddress);
    if (this.#cacheSince < freshSince) {
      this.#cacheSince = Date.now();
      await this.cdp.send('Network.clearBrowserCache');
    }
    if (this.#isCacheOff !== confirming) await this.cdp.send('Network.setCacheDisabled', { cacheDisabled: confirming });
    this.#isCacheOff = confirming;
    if (!clockShift) return;
    this.isSpent = true;
    await this.#interceptor.enable(true);
    await this.cdp.send('Page.addScriptToEvaluateOnNewDocument', { source: `(${shiftClock})(${clockShift})` });
  }
}
