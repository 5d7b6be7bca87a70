import QuickLRU from 'quick-lru';
import type { Fingerprint, Input } from '../../model/inputs.js';
import { LIMITS } from '../../model/limits.js';
import { siteOf } from '../../model/url.js';
import { isNamedAsAd, templateOf } from '../../site/endpoints.js';
import { bareFingerprint, fingerprintOf, type Header, mayBeShown } from '../../site/fingerprint.js';
import { timesAfter } from '../../site/times.js';
import type { Cdp } from '../cdp.js';
import { isTracker } from './trackers.js';

export interface LoggedReply {
  readonly input: Input;
  /** The page that the tab was at, or going to, when it made the request. */
  readonly pageUrl: string;
  /** Empty for a long reply. */
  readonly text: string;
  /** The reply's URL without what identifies its page, if it has such a part. */
  readonly template: string | undefined;
  /** Filled in when first needed. */
  tokens?: Set<string>;
}

interface LoggedRequest extends Pick<Input, 'url' | 'role' | 'headers'> {
  readonly pageUrl: string;
  readonly method: string;
  reply?: { readonly status: number; readonly header: Header };
  isFromCache?: boolean;
}

type Read = Pick<LoggedReply, 'text'> & { readonly fingerprint: Fingerprint };

const ROLES: Readonly<Record<string, Input['role']>> = {
  Document: 'document',
  Script: 'code',
  Stylesheet: 'code',
  XHR: 'data',
  Fetch: 'data',
};
const SET_BY_BROWSER = /^(user-agent|referer|origin|cookie|accept-language|sec-.*|upgrade-insecure-requests|if-.*)$/i;
const MAX_TEXT_LENGTH = 256 * 1024;
const MAX_DEADLINES = 5;
/** A reply that only acknowledges a request, such as `{"status":"accepted"}`. */
const RECEIPT = /^\W*(\b(ok|status|success|accepted|received|result|code|true|0|1|20[0-4])\b\W*){0,4}$/i;

/** The replies that a tab has had since its last full load. */
export class ReplyLog {
  /** Something besides these replies that the page depends on, which rules out revalidating it. */
  #unexplained: string | undefined;
  #pageUrl = '';
  #replies: Promise<LoggedReply | undefined>[] = [];
  readonly #open = new Map<string, LoggedRequest>();
  readonly #loaders = new Set<string>();
  /** Scripts and styles are read once for as long as they come from the cache. */
  readonly #code = new QuickLRU<string, Read>({ maxSize: 100 });

  constructor(
    private readonly cdp: Cdp,
    topId: string,
  ) {
    cdp.on('Network.requestWillBeSent', ({ requestId, loaderId, frameId, type = '', request, redirectResponse }) => {
      const { url, method } = request;
      const isTop = type === 'Document' && frameId === topId;
      if (type === 'Document' && (isTop || (url.startsWith('http') && siteOf(url) === siteOf(this.#pageUrl))))
        this.#loaders.add(loaderId);
      if (!this.#loaders.has(loaderId) || !url.startsWith('http') || isTracker(url) || this.isFull) return;
      if (type === 'EventSource') this.noteUnexplained('listens to an event stream');
      const role = ROLES[type];
      if (!role || (redirectResponse && role !== 'document')) return;
      if (redirectResponse) this.#answered(requestId, redirectResponse);
      const own = Object.entries(request.headers).filter(([name]) => !SET_BY_BROWSER.test(name));
      const headers = role === 'data' && own.length > 0 ? Object.fromEntries(own) : undefined;
      this.#open.set(requestId, { url, role, headers, method, pageUrl: this.#pageUrl });
    });
    cdp.on('Network.requestServedFromCache', ({ requestId }) => {
      const asked = this.#open.get(requestId);
      if (asked) asked.isFromCache = true;
    });
    cdp.on('Network.responseReceived', ({ requestId, response }) => this.#answered(requestId, response));
    cdp.on('Network.loadingFinished', ({ requestId }) =>
      this.#close(requestId, (asked) => this.#read(requestId, asked)),
    );
    cdp.on('Network.loadingFailed', ({ requestId, canceled, blockedReason }) => {
      const fingerprint = { status: 0, hash: '' };
      this.#close(requestId, async () => (canceled || blockedReason ? undefined : { fingerprint, text: '' }));
    });
    cdp.on('Network.webSocketCreated', ({ url }) => isTracker(url) || this.noteUnexplained('listens to a socket'));
  }

  get isFull(): boolean {
    return this.#replies.length + this.#open.size > LIMITS.inputsPerPage;
  }

  startLoad(url: string): void {
    [this.#pageUrl, this.#replies, this.#unexplained] = [url, [], undefined];
    this.#open.clear();
    this.#loaders.clear();
  }

  startRoute(url: string): void {
    this.#pageUrl = url;
  }

  noteUnexplained(what: string): void {
    if (this.#loaders.size > 0) this.#unexplained ??= what;
  }

  /** Whether the route to the current page made any request of its own. */
  async hasOwnReply(): Promise<boolean> {
    const { replies } = await this.collect();
    return replies.some(({ pageUrl, input }) => pageUrl === this.#pageUrl && !isNamedAsAd(input.url));
  }

  async collect(): Promise<{ replies: LoggedReply[]; unexplained: string | undefined }> {
    // Chromium never reports an error reply as finished if the page does not read its body.
    for (const [id, { reply }] of this.#open) if (reply) this.#closeIfBare(id, reply);
    const endless = [...this.#open.values()].find(({ url }) => !isNamedAsAd(url));
    const replies = (await Promise.all(this.#replies)).filter((reply) => reply !== undefined);
    const unexplained =
      this.#unexplained ??
      (this.isFull ? `makes more than ${LIMITS.inputsPerPage} requests` : undefined) ??
      (endless && `was still waiting for ${endless.url.split('?', 1)[0]}`);
    return { replies, unexplained };
  }

  #answered(id: string, response: { status: number; headers: Record<string, string>; fromDiskCache?: boolean }): void {
    const asked = this.#open.get(id);
    if (!asked) return;
    const headers = new Map(Object.entries(response.headers).map(([name, value]) => [name.toLowerCase(), value]));
    asked.reply = { status: response.status, header: (name) => headers.get(name)?.replaceAll('\n', ', ') };
    asked.isFromCache ||= response.fromDiskCache;
    if (!mayBeShown(asked.role, response.status, asked.reply.header)) this.#closeIfBare(id, asked.reply);
  }

  #closeIfBare(id: string, { status, header }: NonNullable<LoggedRequest['reply']>): void {
    const fingerprint = bareFingerprint(status, header);
    if (fingerprint) this.#close(id, async () => ({ fingerprint, text: '' }));
  }

  #close(id: string, read: (asked: LoggedRequest) => Promise<Read | undefined>): void {
    const asked = this.#open.get(id);
    if (!asked) return;
    this.#open.delete(id);
    const { url, role, headers, method, pageUrl } = asked;
    const log = this.#replies;
    // A reply may be read only after the tab has gone on to another page.
    const unexplained = (what: string): undefined => void (log === this.#replies && this.noteUnexplained(what));
    const endpoint = url.split('?', 1)[0];
    const logged = read(asked).then(
      (body) => {
        if (!body) return undefined;
        const { fingerprint, text } = body;
        const deadlines = role === 'code' ? [] : timesAfter(Date.now(), text).slice(0, MAX_DEADLINES);
        const input = { url, role, headers, deadlines, ...fingerprint };
        if (method === 'GET') return { input, pageUrl, text, template: templateOf(url, pageUrl) };
        const isReceipt = fingerprint.status === 204 || (isNamedAsAd(url) && RECEIPT.test(text));
        return isReceipt ? undefined : unexplained(`sends a ${method} to ${endpoint}`);
      },
      () => unexplained(`had a reply from ${endpoint} that could not be read again`),
    );
    log.push(logged);
  }

  async #read(requestId: string, { url, role, reply, isFromCache }: LoggedRequest): Promise<Read> {
    const { status = 200, header = (): undefined => undefined } = reply ?? {};
    const key = `${url} ${header('date')} ${header('etag')}`;
    const known = isFromCache ? this.#code.get(key) : undefined;
    if (known) return known;
    const { body, base64Encoded } = await this.cdp.send('Network.getResponseBody', { requestId });
    const text = base64Encoded ? Buffer.from(body, 'base64').toString('latin1') : body;
    const read = {
      fingerprint: fingerprintOf(role, status, header, text),
      text: text.length > MAX_TEXT_LENGTH ? '' : text,
    };
    if (role === 'code') this.#code.set(key, read);
    return read;
  }
}
