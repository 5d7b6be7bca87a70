import QuickLRU from 'quick-lru';
import type { InputRequest } from '../../model/inputs.js';
import { LIMITS } from '../../model/limits.js';
import { siteOf, withoutQueries } from '../../model/url.js';
import { hasBody } from '../../site/fingerprint.js';
import { mayRepeat } from '../../site/writes.js';
import type { Cdp } from '../cdp.js';
import type { Sources } from '../renderer.js';
import { LoggedReply } from './logged-reply.js';
import { isTracker } from './trackers.js';

/** What a tab has loaded since its last full load. */
export interface Log {
  /** In the order of their requests. */
  readonly replies: readonly LoggedReply[];
  /** Something besides these replies that the page depends on, which rules out revalidating it. */
  readonly unexplained: string | undefined;
  readonly setsCookies: boolean;
}

interface SentRequest {
  readonly url: string;
  readonly method: string;
  readonly headers: Record<string, string>;
  readonly postData?: string;
  readonly hasPostData?: boolean;
}

/** No script can read the replies to these. Every other kind of request is an input. */
const UNREADABLE = /^(Image|Font|Media|Ping|Prefetch|Preflight|Manifest|CSPViolationReport)$/;
const SET_BY_BROWSER = /^(user-agent|cookie|accept-language|sec-(?!purpose).*|upgrade-insecure-requests|if-.*)$/;
const ICON = /\.(ico|png|svg|gif|jpe?g|webp)(\?|$)|icon/i;
const MAX_BODY_LENGTH = 64 * 1024;

const inLowerCase = (headers: Record<string, string>): [string, string][] =>
  Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]);

/** Records the requests that a tab's page and its frames make, and their replies. */
export class ReplyLog {
  #unexplained: string | undefined;
  #setsCookies = false;
  #pageUrl = '';
  #replies: LoggedReply[] = [];
  /** The requests of each id. A redirect keeps the id. */
  readonly #byId = new Map<string, LoggedReply[]>();
  readonly #cookies = new Map<string, (string | undefined)[]>();
  /** Those of the top frame's documents since the load began. */
  readonly #loaders = new Set<string>();
  /** Another site's frame is no part of the page. */
  readonly #foreignFrames = new Set<string | undefined>();
  /** Until the new document has arrived, a frame belongs to the page before. */
  #hasArrived = false;
  /** Scripts and styles are read once for as long as they come from the cache. */
  readonly #code = new QuickLRU<string, LoggedReply>({ maxSize: 50 });

  constructor(
    private readonly cdp: Cdp,
    topId: string,
  ) {
    cdp.on(
      'Network.requestWillBeSent',
      ({ requestId, loaderId, frameId, type = '', request, initiator, redirectResponse }) => {
        const { url } = request;
        // Chromium asks for some hosts that no URL may have. They never answer.
        if (!URL.canParse(url)) return;
        const isInTop = frameId === topId;
        if (redirectResponse) this.#answered(requestId, redirectResponse);
        if (type === 'Document' && isInTop) this.#loaders.add(loaderId);
        else if (type === 'Document' && url.startsWith('http') && siteOf(url) !== siteOf(this.#pageUrl))
          this.#foreignFrames.add(frameId);
        const isOwn = isInTop
          ? this.#loaders.has(loaderId)
          : loaderId !== '' && this.#hasArrived && !this.#foreignFrames.has(frameId);
        if (!isOwn || !url.startsWith('http') || isTracker(url) || this.isFull) return;
        // The browser asks for the page's icon by itself, and gives the lowest priority to what a link tag only prefetches.
        const isUnused = request.initialPriority === 'VeryLow' || (initiator.type === 'other' && ICON.test(url));
        if (type === 'Other' && isUnused) return;
        if (type === 'EventSource') this.noteUnexplained('listens to an event stream');
        else if (!UNREADABLE.test(type)) this.#asked(requestId, request, roleOf(type, isInTop), isInTop);
      },
    );
    cdp.on('Page.frameNavigated', ({ frame }) => {
      this.#hasArrived ||= this.#loaders.has(frame.loaderId);
    });
    cdp.on('Network.requestServedFromCache', ({ requestId }) => {
      const reply = this.#latest(requestId);
      if (reply) reply.isFromCache = true;
    });
    // Only this event has the cookies. It comes once for each reply that was not cached, in no fixed order with the others.
    cdp.on('Network.responseReceivedExtraInfo', ({ requestId, headers }) => {
      const cookies = inLowerCase(headers).find(([name]) => name === 'set-cookie')?.[1];
      this.#setsCookies ||= cookies !== undefined;
      this.#cookies.set(requestId, [...(this.#cookies.get(requestId) ?? []), cookies]);
    });
    cdp.on('Network.responseReceived', ({ requestId, response }) => this.#answered(requestId, response));
    cdp.on('Network.loadingFinished', ({ requestId }) => this.#finished(requestId));
    cdp.on('Network.loadingFailed', ({ requestId, canceled, blockedReason }) => {
      const reply = this.#latest(requestId);
      if (!reply || reply.reading) return;
      // A page may read a reply's status or its first part, and then cancel the rest.
      if (canceled && reply.status > 0) this.#finished(requestId);
      else if (canceled || blockedReason) this.#replies = this.#replies.filter((other) => other !== reply);
      else [reply.status, reply.reading] = [0, Promise.resolve()];
    });
    cdp.on('Network.webSocketCreated', ({ url }) => isTracker(url) || this.noteUnexplained('listens to a socket'));
  }

  /** Grows with each request that may be an input. */
  get size(): number {
    return this.#replies.length;
  }

  get isFull(): boolean {
    return this.size > LIMITS.inputsPerPage;
  }

  startLoad(url: string): void {
    [this.#pageUrl, this.#replies, this.#unexplained, this.#setsCookies] = [url, [], undefined, false];
    for (const known of [this.#byId, this.#cookies, this.#loaders, this.#foreignFrames]) known.clear();
    this.#hasArrived = false;
  }

  startRoute(url: string): void {
    this.#pageUrl = url;
  }

  noteUnexplained(what: string): void {
    if (this.#loaders.size > 0) this.#unexplained ??= what;
  }

  async collect(): Promise<Log> {
    for (const chain of this.#byId.values()) {
      const last = chain.at(-1) as LoggedReply;
      // Chromium never reports an error as finished if the page does not read its body.
      if (!last.reading && last.status >= 400) [last.reading, last.isUnread] = [Promise.resolve(), true];
    }
    for (const [id, cookies] of this.#cookies)
      for (const [hop, reply] of this.#byId.get(id)?.entries() ?? []) reply.headers['set-cookie'] = cookies[hop];
    const asked = [...this.#replies];
    await Promise.all(asked.map(({ reading }) => reading));
    const endless = asked.find(({ reading, isPrefetch }) => !reading && !isPrefetch);
    const unexplained =
      this.#unexplained ??
      (this.isFull ? `makes more than ${LIMITS.inputsPerPage} requests` : undefined) ??
      (endless && `was still waiting for ${withoutQueries(endless.request.url)}`);
    return { replies: asked.filter(({ reading }) => reading), unexplained, setsCookies: this.#setsCookies };
  }

  #latest(id: string): LoggedReply | undefined {
    return this.#byId.get(id)?.at(-1);
  }

  #asked(id: string, sent: SentRequest, role: InputRequest['role'], isInTop: boolean): void {
    const { url, method, postData = '' } = sent;
    const isWhole =
      postData.length <= MAX_BODY_LENGTH && !postData.includes('\uFFFD') && !!postData === !!sent.hasPostData;
    if (!mayRepeat(method, postData) || !isWhole) {
      this.noteUnexplained(`sends a ${method} to ${withoutQueries(url)} that only a browser may send`);
      return;
    }
    const own = inLowerCase(sent.headers).filter(([name, value]) => value !== '' && !SET_BY_BROWSER.test(name));
    const headers = own.length > 0 ? Object.fromEntries(own) : undefined;
    const body = method === 'POST' ? postData : undefined;
    const reply = new LoggedReply(
      { url, role, method: method === 'HEAD' || method === 'POST' ? method : undefined, headers, body },
      this.#pageUrl,
      isInTop,
    );
    this.#replies.push(reply);
    this.#byId.set(id, [...(this.#byId.get(id) ?? []), reply]);
  }

  #answered(id: string, response: { status: number; headers: Record<string, string>; fromDiskCache?: boolean }): void {
    const reply = this.#latest(id);
    if (!reply || reply.reading) return;
    // The cache has asked whether its copy still holds, and gives the page that copy.
    reply.status = response.status === 304 ? 200 : response.status;
    reply.headers = Object.fromEntries(inLowerCase(response.headers));
    reply.isFromCache ||= response.fromDiskCache === true;
    if (reply.request.method === 'HEAD' || !hasBody(reply.request.role, reply.status))
      reply.reading = Promise.resolve();
  }

  #finished(requestId: string): void {
    const reply = this.#latest(requestId);
    if (!reply || reply.reading) return;
    const { request, headers, status } = reply;
    const key = `${request.url} ${headers.date} ${headers.etag}`;
    const known = reply.isFromCache ? this.#code.get(key) : undefined;
    if (known) {
      reply.copy(known);
      return;
    }
    const read = ({ body, base64Encoded }: { body: string; base64Encoded: boolean }): void => {
      reply.text = base64Encoded ? Buffer.from(body, 'base64').toString('latin1') : body;
      if (request.role === 'code') this.#code.set(key, reply);
    };
    const fail = (): void => {
      reply.isUnread = true;
      // A reply may be read only after the tab has gone on to another page.
      if (!reply.isPrefetch && status < 400 && this.#replies.includes(reply))
        this.noteUnexplained(`had a reply from ${withoutQueries(request.url)} that could not be read again`);
    };
    reply.reading = this.cdp.send('Network.getResponseBody', { requestId }).then(read, fail);
  }
}

function roleOf(type: string, isInTop: boolean): InputRequest['role'] {
  if (type === 'Document') return isInTop ? 'document' : 'frame';
  return type === 'Script' || type === 'Stylesheet' ? 'code' : 'data';
}

export function sourcesOf({ replies }: Log): Sources {
  return new Map(
    replies.map(({ request, text, headers }) => [
      request.url,
      { text, isStyle: /css/.test(headers['content-type'] ?? '') },
    ]),
  );
}
