import { createHash } from 'node:crypto';
import { cookieSite } from '../model/access.js';
import type { Clock } from '../model/clock.js';
import { charsetIn, decodeText } from '../model/decode.js';
import { type Failure, HOST_CLOSED, httpFailure, isServerTrouble } from '../model/failure.js';
import type { Input, InputRequest } from '../model/inputs.js';
import { LIMITS } from '../model/limits.js';
import type { Guarding } from '../network/guard.js';
import type { Fetch, Reply } from '../site/fetch.js';
import {
  fingerprintOf,
  type Headers,
  hasBody,
  hashOfReply,
  type PlacedFingerprint,
  validatorsOf,
} from '../site/fingerprint.js';
import type { Visit } from '../visit/visit.js';

/** What an input is now. It has no cuts if its hash is the recorded one. */
export interface FreshReply extends PlacedFingerprint {
  readonly headers: Headers;
  readonly text?: string | undefined;
  /** Set if the server failed, or did not answer. */
  readonly failure?: Failure | undefined;
}

const PAGE = 'text/html,application/xhtml+xml,*/*;q=0.8';

/** Makes a page's requests without the browser. A redirect is a reply like any other, and is not followed. */
export class PlainRequests {
  /** A visit's fetchers share one reply for its page's own URL. */
  readonly #documents = new WeakMap<Visit, Reply | Failure>();

  constructor(
    private readonly fetch: Fetch,
    private readonly guard: Guarding,
    private readonly clock: Clock,
  ) {}

  /** Uses one of the host's turns. False if the host is given up. */
  async takeTurn(visit: Visit): Promise<boolean> {
    const turn = await visit.takeTurn();
    turn?.sent();
    return turn !== undefined;
  }

  hasDocument(visit: Visit): boolean {
    return this.#documents.has(visit);
  }

  /** What the page's own URL answers. A request for it takes a turn, unless the caller has one. */
  async document(visit: Visit, hasTurn = false): Promise<Reply | Failure> {
    const known = this.#documents.get(visit);
    if (known) return known;
    if (!hasTurn && !(await this.takeTurn(visit))) return HOST_CLOSED;
    return visit.deadline.race(this.send(visit, { url: visit.page.requestUrl, role: 'document' }));
  }

  /** Asks for an input as the browser did. `extra` are more headers. It may outlast the visit, since others may share it. */
  async ask(visit: Visit, input: Input, extra: Record<string, string> = {}): Promise<FreshReply> {
    const isByValidators = input.role === 'file' && input.hash.includes(' ');
    const reply = await this.send(visit, input, extra, isByValidators ? 1 : undefined);
    // What failed for the render and fails again is unchanged, and its status tells.
    if (reply.kind === 'failure') return { status: reply.status ?? 0, hash: input.hash, headers: {}, failure: reply };
    const { status, headers, body } = reply;
    if (status === 304 && extra['if-none-match']) return { status: input.status, hash: input.hash, headers };
    if (input.role === 'file' && status < 300) {
      const hash = isByValidators ? validatorsOf(headers) : createHash('sha256').update(body).digest('base64url');
      return { status, hash, headers };
    }
    const texts = hasBody(input.role, status) && input.size !== undefined ? decodingsOf(reply) : [''];
    const text = texts.find((one) => hashOfReply(input, status, headers, one) === input.hash);
    if (text !== undefined) return { status, hash: input.hash, headers, text };
    return { ...fingerprintOf(input, status, headers, texts[0] as string), headers, text: texts[0] };
  }

  async sendInTurn(visit: Visit, request: InputRequest): Promise<Reply | Failure> {
    return (await this.takeTurn(visit)) ? this.send(visit, request) : HOST_CLOSED;
  }

  /** A server's trouble is a failure. */
  async send(
    visit: Visit,
    { url, role, method, body, headers: own }: InputRequest,
    extra: Record<string, string> = {},
    maxBytes: number = LIMITS.hashedFileBytes + 1,
  ): Promise<Reply | Failure> {
    const { page, settings } = visit;
    const accept = role === 'document' || role === 'frame' ? PAGE : '*/*';
    const headers = { accept, ...own, 'cache-control': 'max-age=0', ...extra };
    const options = { timeout: settings.timeout, isGuarded: this.guard.guards(page.url), stopsAtRedirect: true };
    const [to, from] = [url, page.url].map((one) => new URL(one).hostname) as [string, string];
    const isCrossSite = role !== 'document' && to !== from && cookieSite(to) !== cookieSite(from);
    const sent = await visit.awaitNetwork(
      this.fetch(url, { ...options, onBehalfOf: page.url, isCrossSite, maxBytes, method, headers, body }),
    );
    const reply =
      sent.kind === 'reply' && isServerTrouble(sent.status)
        ? httpFailure(sent.status, sent.headers['retry-after'], this.clock.now())
        : sent;
    if (role === 'document' && url === page.requestUrl && reply.status !== 304 && !extra.cookie)
      this.#documents.set(visit, reply);
    return reply;
  }
}

/** The charset that a reply's header or its first lines declare. */
export function charsetOf({ headers, body }: Reply): string | undefined {
  const type = headers['content-type'] ?? '';
  const opening = /html/.test(type) ? Buffer.from(body.subarray(0, 2048)).toString('latin1') : '';
  return charsetIn(`${type} ${opening}`);
}

export function textOfReply(reply: Reply): string {
  return decodeText(reply.body, charsetOf(reply));
}

/** A render hashes the text that Chromium decoded, and Chromium does not say by which encoding. These are the ones it uses. */
function decodingsOf(reply: Reply): string[] {
  const [text, { body }] = [textOfReply(reply), reply];
  if (text.length === body.length && !text.includes('\uFFFD')) return [text];
  const asBytes = Buffer.from(body.buffer, body.byteOffset, body.length).toString('latin1');
  // Two different bytes that are not text both decode to U+FFFD.
  return text.includes('\uFFFD')
    ? [asBytes, decodeText(body, 'windows-1252'), text]
    : [text, asBytes, decodeText(body, 'windows-1252')];
}
