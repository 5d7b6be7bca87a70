import { isServerTrouble } from '../model/failure.js';
import type { FailedInput } from '../model/snapshot.js';
import { siteOf } from '../model/url.js';
import { isNamedAsAd } from '../site/endpoints.js';
import type { Cdp } from './cdp.js';

export interface OpenRequest {
  /** The same for requests to one endpoint, on any page. */
  readonly endpoint: string;
  /** The page has already had answers to this very request, so it is polling. */
  readonly repeats: boolean;
}

interface Tracked {
  readonly endpoint: string;
  readonly signature: string;
  readonly loaderId: string;
  readonly isInput: boolean;
  fault?: 'failed' | 'refused' | undefined;
}

const INPUTS = new Set(['Script', 'XHR', 'Fetch']);
const AWAITED = new Set([...INPUTS, 'Document', 'Stylesheet', 'EventSource']);
const ANSWERS_BEFORE_POLLING = 2;

/** The requests of a tab's current document that may still bring content. */
export class RequestTracker {
  readonly #open = new Map<string, Tracked>();
  readonly #answers = new Map<string, number>();
  readonly #failed = new Map<string, FailedInput>();
  readonly #frameDocuments = new Map<string, string>();
  /** Since the latest route began, the site itself has answered a script or data request with an error. */
  hasRouteError = false;
  /** Grows whenever a request that is not polling starts or ends. */
  events = 0;
  #site = '';
  #isRouting = false;
  readonly #failedAtStart = new Set<string>();
  #onEvent: (() => void) | undefined;

  constructor(cdp: Cdp) {
    cdp.on('Network.requestWillBeSent', ({ requestId, loaderId, frameId, type: given = 'Other', request }) => {
      // A `fetch` of preloaded data makes no request of its own, so the preload stands for it.
      const type = given === 'Other' && request.isLinkPreload ? 'Fetch' : given;
      if (type === 'Document' && frameId) this.#frameDocuments.set(frameId, requestId);
      // A worker's script has no loader, and its end is reported to the worker alone.
      if (!AWAITED.has(type) || loaderId === '' || !request.url.startsWith('http')) return;
      this.#start(requestId, request.url, loaderId, INPUTS.has(type), request.postData);
    });
    cdp.on('Network.responseReceived', ({ requestId, response: { status } }) => {
      const request = this.#open.get(requestId);
      if (!request) return;
      if (isServerTrouble(status)) request.fault = 'failed';
      if (status === 401 || status === 403) request.fault = 'refused';
      if (request.isInput && status >= 400) this.#noteError(request.endpoint);
      // A page seldom reads such a body, and Chromium never reports an unread one as finished.
      if (status >= 400 || status === 204) this.#end(requestId);
    });
    cdp.on('Network.loadingFailed', ({ requestId, canceled, blockedReason }) => {
      const request = this.#open.get(requestId);
      if (request && !canceled && !blockedReason) request.fault = 'failed';
      this.#end(requestId);
    });
    cdp.on('Network.loadingFinished', ({ requestId }) => this.#end(requestId));
    // A stream never ends, so it counts as open until its first message.
    cdp.on('Network.eventSourceMessageReceived', ({ requestId }) => this.#end(requestId));
    cdp.on('Network.webSocketCreated', ({ requestId, url }) => this.#start(requestId, url));
    cdp.on('Network.webSocketFrameReceived', ({ requestId }) => this.#end(requestId));
    cdp.on('Network.webSocketClosed', ({ requestId }) => this.#end(requestId));
    cdp.on('Page.frameNavigated', ({ frame }) => {
      if (frame.parentId) return;
      this.#site = frame.url.startsWith('http') ? siteOf(frame.url) : '';
      this.#forgetAllBut(frame.loaderId);
    });
    // A frame from another site moves to a process of its own, whose events this session does not get.
    cdp.on('Page.frameDetached', ({ frameId }) => this.#end(this.#frameDocuments.get(frameId) ?? ''));
  }

  get open(): OpenRequest[] {
    return [...this.#open.values()].map(({ endpoint, signature }) => ({ endpoint, repeats: this.#isPoll(signature) }));
  }

  /** The scripts and data whose requests failed, and did not succeed later. */
  get failedInputs(): FailedInput[] {
    return [...this.#failed.values()];
  }

  /** An endpoint that already failed when the app started, such as an optional sidebar, does not fail a route. */
  startRoute(): void {
    [this.hasRouteError, this.#isRouting] = [false, true];
    this.#answers.clear();
    this.#failed.clear();
  }

  /** Counts a request that this session does not see as open, until it has ended. */
  waitFor(url: string, ended: Promise<unknown>): void {
    const id = crypto.randomUUID();
    this.#start(id, url);
    void ended.catch(() => {}).then(() => this.#end(id));
  }

  /** A request that repeats because the page was scrolled or clicked is not polling. */
  forgetPolls(): void {
    this.#answers.clear();
  }

  /** Resolves once a request is open or has been answered on this route, or after `ms`. */
  async started(ms: number): Promise<void> {
    const hasStarted = (): boolean => this.#open.size > 0 || this.#answers.size > 0;
    if (!hasStarted()) await this.#until(hasStarted, ms);
  }

  /** Resolves when the last open request ends, or after `ms`. */
  idle(ms: number): Promise<void> {
    return this.#until(() => this.#open.size === 0, ms);
  }

  #until(isMet: () => boolean, ms: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, ms);
      this.#onEvent = () => {
        if (!isMet()) return;
        clearTimeout(timer);
        resolve();
      };
    });
  }

  #start(id: string, url: string, loaderId = '', isInput = false, body = ''): void {
    const signature = `${url} ${body.slice(0, 2000)}`.replace(/\d{10,}/g, '');
    this.#open.set(id, { endpoint: url.split(/[?#]/, 1)[0] ?? url, signature, loaderId, isInput });
    if (!this.#isPoll(signature)) this.events++;
    this.#onEvent?.();
  }

  #end(id: string): void {
    const request = this.#open.get(id);
    if (!request) return;
    this.#open.delete(id);
    if (!this.#isPoll(request.signature)) this.events++;
    this.#answers.set(request.signature, (this.#answers.get(request.signature) ?? 0) + 1);
    const { signature, endpoint, fault, isInput } = request;
    if (fault && isInput) this.#failed.set(signature, { endpoint, wasRefused: fault === 'refused' });
    else this.#failed.delete(signature);
    this.#onEvent?.();
  }

  #noteError(endpoint: string): void {
    if (siteOf(endpoint) !== this.#site || isNamedAsAd(endpoint)) return;
    const name = endpoint.slice(endpoint.lastIndexOf('/'));
    if (!this.#isRouting) this.#failedAtStart.add(name);
    else if (!this.#failedAtStart.has(name)) this.hasRouteError = true;
  }

  #isPoll(signature: string): boolean {
    return (this.#answers.get(signature) ?? 0) >= ANSWERS_BEFORE_POLLING;
  }

  #forgetAllBut(loaderId: string): void {
    for (const [id, request] of this.#open) if (request.loaderId !== loaderId) this.#open.delete(id);
    this.#answers.clear();
    this.#failed.clear();
    this.#frameDocuments.clear();
    this.#failedAtStart.clear();
    this.#isRouting = false;
    this.events++;
  }
}
