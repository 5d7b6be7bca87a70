import { setTimeout as sleep } from 'node:timers/promises';
import type { BrowserContext, CDPSession, Page } from 'playwright';
import { messageOf } from '../model/errors.js';
import { failure } from '../model/failure.js';
import { LIMITS } from '../model/limits.js';
import { ROBOT_NAME } from '../model/product.js';
import { withoutQueries } from '../model/url.js';
import type { Deadline } from './deadline.js';
import { DocumentGate, type PausedRequest } from './document-gate.js';
import type { Habits } from './habits.js';
import { type Captured, capture } from './in-page/capture.js';
import { type Probe, probe } from './in-page/probe.js';
import { Requests } from './requests.js';
import { settle } from './settle.js';
import type { Ending, VisitControl, VisitRequest } from './visitor.js';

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

const BETWEEN_DOCUMENTS =
  /context (was destroyed|with specified id)|target navigated|promise was collected|no frame (for|with) given id/i;

/** A long-lived browser tab, which renders one page at a time. */
export class Tab {
  readonly #requests: Requests;
  /** Set while a visit is under way. */
  #visit: { gate: DocumentGate; control: VisitControl; documentId?: string; crash(error: Error): void } | undefined;
  #world: number | undefined;
  #cacheSince = 0;
  #isCacheOff = false;
  /** Whether the latest visit's document came. */
  wasAnswered = false;

  private constructor(
    readonly page: Page,
    private readonly cdp: CDPSession,
    private readonly frameId: string,
  ) {
    this.#requests = new Requests(cdp);
    page.on(
      'dialog',
      (dialog) => void (dialog.type() === 'beforeunload' ? dialog.accept() : dialog.dismiss()).catch(() => {}),
    );
    page.on('popup', (popup) => void popup.close().catch(() => {}));
    page.on('crash', () => this.#visit?.crash(new Error('the tab crashed')));
    page.on('close', () => this.#visit?.crash(new Error('the tab was closed')));
    cdp.on('Fetch.requestPaused', (paused) => {
      const isTopDocument = paused.resourceType === 'Document' && paused.frameId === frameId;
      const visit = this.#visit;
      if (isTopDocument && visit) visit.documentId = paused.networkId;
      this.#answer(paused, isTopDocument ? visit?.gate : paused.resourceType === 'Document').catch((error: Error) => {
        if (isTopDocument && !/invalid interceptionid/i.test(error.message)) visit?.crash(error);
      });
    });
    cdp.on('Network.requestWillBeSentExtraInfo', ({ requestId }) => {
      if (requestId === this.#visit?.documentId) this.#visit.control.onRequest();
    });
    cdp.on('Network.loadingFailed', ({ requestId, errorText, canceled }) => {
      if (requestId === this.#visit?.documentId && !canceled) this.#visit.gate.failed(errorText);
    });
    cdp.on('Page.frameNavigated', ({ frame }) => {
      if (frame.id !== frameId) return;
      this.#world = undefined;
      if (this.#visit) this.#visit.gate.isNavigating = false;
    });
  }

  static async open(context: BrowserContext): Promise<Tab> {
    const page = await context.newPage();
    const cdp = await context.newCDPSession(page);
    const { frameTree } = await cdp.send('Page.getFrameTree');
    const tab = new Tab(page, cdp, frameTree.frame.id);
    await Promise.all([
      cdp.send('Page.enable'),
      cdp.send('Network.enable', { maxTotalBufferSize: 0, maxResourceBufferSize: 0 }),
      // Playwright's own `route` would turn the HTTP cache off.
      cdp.send('Fetch.enable', {
        patterns: [
          { resourceType: 'Document' },
          { resourceType: 'Document', requestStage: 'Response' },
          { resourceType: 'Media' },
        ],
      }),
    ]);
    return tab;
  }

  /** Rejects if the deadline passes or the tab breaks, after which the tab is of no more use. */
  async render(rendering: Rendering): Promise<Ending> {
    const { request, control, deadline } = rendering;
    this.wasAnswered = false;
    await deadline.race(this.#prepare(request));
    const gate = new DocumentGate(this.cdp, control);
    try {
      const crashed = new Promise<never>((_, crash) => {
        this.#visit = { gate, control, crash };
      });
      return await deadline.race(Promise.race([gate.ended, crashed, this.#load(rendering, gate)]));
    } finally {
      this.#visit = undefined;
    }
  }

  async #prepare({ url, freshSince, confirming }: VisitRequest): Promise<void> {
    // Going from one route of a document to another would load nothing.
    if (url.includes('#') && this.page.url().split('#', 1)[0] === url.split('#', 1)[0])
      await this.page.goto('about:blank', { waitUntil: 'commit' });
    if (this.#cacheSince < freshSince) {
      this.#cacheSince = Date.now();
      await this.cdp.send('Network.clearBrowserCache');
    }
    if (this.#isCacheOff !== confirming) await this.cdp.send('Network.setCacheDisabled', { cacheDisabled: confirming });
    this.#isCacheOff = confirming;
  }

  async #load({ request, deadline, habits, onPage, slowMo }: Rendering, gate: DocumentGate): Promise<Ending> {
    const { errorText } = await this.cdp.send('Page.navigate', { url: request.url });
    if (errorText) {
      gate.failed(errorText);
      return gate.ended;
    }
    this.wasAnswered = true;
    const look = async (ms: number): Promise<Probe | undefined> => {
      const seen = await this.#call(deadline, probe, ms);
      return gate.isNavigating ? undefined : seen;
    };
    const settling = { requests: this.#requests, habits, deadline, probe: look };
    if ((await settle(settling)) === 'loading') return failure('timed out while the page was still loading', 'page');
    if (onPage) {
      try {
        await onPage(this.page);
      } catch (error) {
        return failure(`the onPage hook failed: ${messageOf(error)}`, 'never');
      }
      await settle(settling);
    }
    let json = await this.#call(deadline, capture, LIMITS, ROBOT_NAME);
    while (json === undefined) {
      await settle(settling);
      json = await this.#call(deadline, capture, LIMITS, ROBOT_NAME);
    }
    if (slowMo > 0) await sleep(slowMo);
    const captured = JSON.parse(json) as Captured;
    if ('overLimit' in captured) return failure(`the page is past the limit of ${captured.overLimit}`, 'never');
    if (!captured.url.startsWith('http')) return failure('the page left for an address that is no web page', 'page');
    const { failedInputs } = this.#requests;
    const directives = [...captured.directives, ...gate.directives];
    // Apps keep their state in the query; rewriting it in place makes no other page.
    const isSamePage = !gate.wasRedirected && withoutQueries(captured.url) === withoutQueries(request.url);
    const url = isSamePage ? request.url : captured.url;
    return { kind: 'page', snapshot: { ...captured, url, status: gate.status, directives, failedInputs } };
  }

  /** `judge` is the visit's gate, or the answer itself. Between visits the top frame goes nowhere. */
  async #answer(paused: PausedRequest, judge: DocumentGate | boolean | undefined): Promise<void> {
    const { requestId } = paused;
    if (judge instanceof DocumentGate ? await judge.admits(paused) : judge)
      await this.cdp.send('Fetch.continueRequest', { requestId });
    else await this.cdp.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
  }

  /** Calls a function in the isolated world. Undefined if the document went away meanwhile. */
  async #call<Values extends unknown[], Result>(
    deadline: Deadline,
    inPage: (...values: Values) => Result,
    ...values: Values
  ): Promise<Awaited<Result> | undefined> {
    deadline.signal.throwIfAborted();
    try {
      this.#world ??= (
        await this.cdp.send('Page.createIsolatedWorld', { frameId: this.frameId, worldName: ROBOT_NAME })
      ).executionContextId;
      const { result, exceptionDetails } = await this.cdp.send('Runtime.evaluate', {
        expression: `(${inPage})(...${JSON.stringify(values)})`,
        contextId: this.#world,
        awaitPromise: true,
        returnByValue: true,
      });
      if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
      return result.value;
    } catch (error) {
      if (!BETWEEN_DOCUMENTS.test(messageOf(error))) throw error;
      this.#world = undefined;
      return undefined;
    }
  }
}
