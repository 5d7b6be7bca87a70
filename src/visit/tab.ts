import { setTimeout as sleep } from 'node:timers/promises';
import type { CDPSession, Page } from 'playwright';
import { messageOf } from '../model/errors.js';
import { type Failure, failure, pastLimit } from '../model/failure.js';
import { LIMITS } from '../model/limits.js';
import { ROBOT_NAME } from '../model/product.js';
import type { Link, Snapshot } from '../model/snapshot.js';
import { withoutQueries } from '../model/url.js';
import { Clicker } from './clicking.js';
import { Deadline } from './deadline.js';
import { DocumentGate } from './document-gate.js';
import { ForeignFrames } from './frames.js';
import type { Habits } from './habits.js';
import { type Captured, capture } from './in-page/capture.js';
import { holdStill } from './in-page/hold-still.js';
import { findScrolling } from './in-page/scroll.js';
import { Interceptor, type Passes } from './interceptor.js';
import { awaitContent } from './readiness.js';
import { Requests } from './requests.js';
import { scrollThrough } from './scrolling.js';
import { settle } from './settle.js';
import type { Stage } from './stage.js';
import type { Ending, VisitControl, VisitRequest } from './visitor.js';
import { World } from './world.js';

/** Gets each settled page before its snapshot is taken. What it does to the page is stored. */
export type PageHook = (page: Page) => void | Promise<void>;

export interface Rendering {
  readonly request: VisitRequest;
  readonly control: VisitControl;
  readonly deadline: Deadline;
  readonly habits: Habits;
  readonly onPage: PageHook | undefined;
  readonly slowMo: number;
}

interface Visit {
  readonly gate: DocumentGate;
  readonly control: VisitControl;
  /** Ends the visit, and the tab's use. */
  crash(cause: Error | Failure): void;
}

/** Time kept back from the deadline when a page is explored. */
const RESERVE = 1500;

/** A long-lived browser tab, which renders one page at a time. */
export class Tab {
  readonly #requests: Requests;
  readonly #world: World;
  readonly #frames: ForeignFrames;
  readonly #interceptor: Interceptor;
  #visit: Visit | undefined;
  #cacheSince = 0;
  #isCacheOff = false;
  /** Whether the latest visit's document came. */
  wasAnswered = false;
  /** Milliseconds that the server took to begin the latest visit's document. */
  latency: number | undefined;
  /** It may hang, or still run what a click set off. */
  isSpent = false;

  private constructor(
    readonly page: Page,
    private readonly cdp: CDPSession,
    frameId: string,
    passes: Passes,
  ) {
    this.#requests = new Requests(cdp);
    this.#world = new World(cdp, frameId);
    this.#frames = new ForeignFrames(cdp, frameId);
    this.#interceptor = new Interceptor(cdp, frameId, passes);
    this.#interceptor.onError = (error) => this.#visit?.crash(error);
    page.on(
      'dialog',
      (dialog) => void (dialog.type() === 'beforeunload' ? dialog.accept() : dialog.dismiss()).catch(() => {}),
    );
    page.on('popup', (popup) => void popup.close().catch(() => {}));
    page.on('crash', () => this.#crashed('the tab crashed'));
    page.on('close', () => this.#crashed('the tab was closed'));
    const isDocument = (requestId: string): boolean => requestId === this.#visit?.gate.documentId;
    cdp.on('Network.requestWillBeSentExtraInfo', ({ requestId }) => {
      if (isDocument(requestId)) this.#visit?.control.onRequest();
    });
    cdp.on('Network.responseReceived', ({ requestId, response: { timing } }) => {
      if (isDocument(requestId) && timing) this.latency = timing.receiveHeadersEnd - timing.sendEnd;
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
      if (this.#visit) this.#visit.gate.isNavigating = false;
    });
  }

  static async open(page: Page, passes: Passes): Promise<Tab> {
    const cdp = await page.context().newCDPSession(page);
    const { frameTree } = await cdp.send('Page.getFrameTree');
    const tab = new Tab(page, cdp, frameTree.frame.id, passes);
    await Promise.all([
      cdp.send('Page.enable'),
      cdp.send('Network.enable', { maxTotalBufferSize: 0, maxResourceBufferSize: 0 }),
      tab.#interceptor.enable(false),
    ]);
    return tab;
  }

  /** Rejects if the deadline passes or the tab breaks, after which the tab is of no more use. */
  async render(rendering: Rendering): Promise<Ending> {
    const { request, control, deadline } = rendering;
    [this.wasAnswered, this.latency] = [false, undefined];
    await deadline.race(this.#prepare(request));
    const gate = new DocumentGate(this.cdp, control);
    this.#interceptor.admitsDocument = (paused) => gate.admits(paused);
    try {
      const crashed = new Promise<Failure>((resolve, reject) => {
        const crash = (cause: Error | Failure): void => {
          this.isSpent = true;
          if (cause instanceof Error) reject(cause);
          else resolve(cause);
        };
        this.#visit = { gate, control, crash };
      });
      return await deadline.race(Promise.race([gate.ended, crashed, this.#load(rendering, gate)]));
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

  async #prepare({ url, freshSince, confirming }: VisitRequest): Promise<void> {
    // Going from one route of a document to another would load nothing.
    if (url.includes('#') && this.page.url().split('#', 1)[0] === url.split('#', 1)[0]) await this.#leave();
    if (this.#cacheSince < freshSince) {
      this.#cacheSince = Date.now();
      await this.cdp.send('Network.clearBrowserCache');
    }
    if (this.#isCacheOff !== confirming) await this.cdp.send('Network.setCacheDisabled', { cacheDisabled: confirming });
    this.#isCacheOff = confirming;
  }

  async #leave(): Promise<void> {
    await this.page.goto('about:blank', { waitUntil: 'commit' });
  }

  async #load({ request, control, deadline, habits, onPage, slowMo }: Rendering, gate: DocumentGate): Promise<Ending> {
    const { errorText } = await this.cdp.send('Page.navigate', { url: request.url });
    if (errorText) {
      gate.failed(errorText);
      return gate.ended;
    }
    this.wasAnswered = true;
    const stage = {
      world: this.#world,
      requests: this.#requests,
      habits,
      deadline,
      isNavigating: () => gate.isNavigating,
    };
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
    let snapshot = await this.#snapshot(stage, request, gate);
    if ('kind' in snapshot) return snapshot;
    if (slowMo > 0) await sleep(slowMo);

    this.#interceptor.admitsDocument = () => false;
    const revealed: Link[] = [];
    const scrolling = await this.#world.callWithToolkit(findScrolling);
    if (scrolling && (await this.#explore(stage, (bounded) => scrollThrough(bounded, scrolling, revealed)))) {
      const grown = await this.#snapshot(stage, request, gate);
      if (!('kind' in grown)) snapshot = { ...grown, url: snapshot.url };
    }
    if (request.click) await this.#click(stage, control, revealed);
    const links = snapshot.links.concat(revealed).slice(0, LIMITS.linksPerPage);
    return { kind: 'page', snapshot: { ...snapshot, links } };
  }

  async #snapshot(stage: Stage, request: VisitRequest, gate: DocumentGate): Promise<Snapshot | Failure> {
    await this.#frames.capture(stage);
    const json = await this.#world.call(capture, LIMITS, ROBOT_NAME);
    if (json === undefined) return settle(stage).then(() => this.#snapshot(stage, request, gate));
    const captured = JSON.parse(json) as Captured;
    if ('overLimit' in captured) return pastLimit(captured.overLimit);
    if (!captured.url.startsWith('http')) return failure('the page left for an address that is no web page', 'page');
    const { failedInputs } = this.#requests;
    const directives = [...captured.directives, ...gate.directives];
    // Apps keep their state in the query; rewriting it in place makes no other page.
    const isSamePage = !gate.wasRedirected && withoutQueries(captured.url) === withoutQueries(request.url);
    return { ...captured, url: isSamePage ? request.url : captured.url, status: gate.status, directives, failedInputs };
  }

  /** Exploring that runs out of time, or hangs the page, costs neither the snapshot nor the links found so far. */
  async #explore<Result>(stage: Stage, work: (bounded: Stage) => Promise<Result>): Promise<Result | undefined> {
    const time = Math.min(LIMITS.exploringMilliseconds, stage.deadline.remaining - RESERVE);
    if (time <= 0) return undefined;
    const deadline = new Deadline(time, stage.deadline.signal);
    try {
      return await deadline.race(work({ ...stage, deadline, isNavigating: () => false }));
    } catch {
      this.isSpent = true;
      return undefined;
    } finally {
      deadline.end();
    }
  }

  /** Writes stay blocked until the page is gone, with whatever timers its clicks have set. */
  #click(stage: Stage, control: VisitControl, links: Link[]): Promise<void> {
    const reload = async (): Promise<void> => {
      await control.awaitTurn?.();
      this.#interceptor.admitsDocument = ({ responseStatusCode = 200 }) => responseStatusCode === 200;
      await this.page.reload({ waitUntil: 'commit' }).finally(() => {
        this.#interceptor.admitsDocument = () => false;
      });
    };
    const hold = async (): Promise<void> => {
      await this.cdp.send('Runtime.evaluate', { expression: `(${holdStill})()` });
    };
    return this.#explore(stage, async (bounded) => {
      await this.#interceptor.enable(true);
      await new Clicker({ ...bounded, reload, holdStill: hold }, links).run();
      await this.#leave();
      await this.#interceptor.enable(false);
    });
  }
}
