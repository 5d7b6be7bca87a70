import { createHash } from 'node:crypto';
import QuickLRU from 'quick-lru';
import type { Clock } from '../../model/clock.js';
import { decodeText } from '../../model/decode.js';
import { type Failure, httpFailure, isServerTrouble } from '../../model/failure.js';
import type { Fingerprint, Input } from '../../model/inputs.js';
import { LIMITS } from '../../model/limits.js';
import type { Fetch, FetchOptions, Reply } from '../../site/fetch.js';
import { bareFingerprint, fingerprintOf, mayBeShown, validatorsOf } from '../../site/fingerprint.js';

/** What an input is now. */
export interface FreshReply extends Fingerprint {
  readonly text?: string | undefined;
  /** Set if the server failed, or did not answer. */
  readonly failure?: Failure | undefined;
}

export type RequestOptions = Pick<FetchOptions, 'timeout' | 'isGuarded'>;

const HEAD_BYTES = 256 * 1024;
const ROBOTS_OR_REFRESH = /<meta\s[^<>]{0,300}?=["']?(robots|freshet|refresh)\b[^<>]{0,300}>/gi;
const ACCEPTED = { document: 'text/html,application/xhtml+xml,*/*;q=0.8', file: '*/*', code: '*/*', data: '*/*' };

/** Asks for inputs again with plain requests, and for each only once in a pass. */
export class FreshReplies {
  readonly #known = new QuickLRU<string, Promise<FreshReply>>({ maxSize: 2000 });
  #freshSince = 0;

  constructor(
    private readonly fetch: Fetch,
    private readonly clock: Clock,
  ) {}

  /** Takes the time at which a visit's pass began. A new pass uses no reply of an earlier one. */
  enterPass(time: number): void {
    if (time !== this.#freshSince) this.forgetAll();
    this.#freshSince = time;
  }

  forgetAll(): void {
    this.#known.clear();
  }

  /** One request serves all the pages that share an input. Only the caller that made it gets the reply's text. */
  shared(input: Input, options: RequestOptions, trustsEtag: boolean): Promise<FreshReply> {
    const key = JSON.stringify([input.url, input.role, input.headers, options.isGuarded, trustsEtag && input.etag]);
    const known = this.#known.get(key);
    if (known) return known;
    const fresh = this.ask(input, options, trustsEtag);
    const kept = fresh.then((reply) => ({ ...reply, text: undefined }));
    kept.catch(() => {});
    this.#known.set(key, kept);
    return fresh;
  }

  /** Whether a URL answers with a web page that has no directive for robots. A failure is a request to slow down. */
  async servesPlainPage(url: string, options: RequestOptions): Promise<boolean | Failure> {
    const headers = { accept: ACCEPTED.document, 'cache-control': 'max-age=0' };
    const reply = await this.fetch(url, { ...options, maxBytes: HEAD_BYTES, stopsAtRedirect: true, headers });
    if (reply.kind === 'failure') return false;
    const wait = reply.headers['retry-after'];
    if (reply.status === 429 || (wait && reply.status >= 500)) return httpFailure(reply.status, wait, this.clock.now());
    const tags = Buffer.from(reply.body).toString('latin1').match(ROBOTS_OR_REFRESH) ?? [];
    return (
      reply.status === 200 &&
      /html/.test(reply.headers['content-type'] ?? '') &&
      !/noindex|nofollow|none|refresh/i.test(`${reply.headers['x-robots-tag']} ${tags}`)
    );
  }

  async ask(input: Input, { timeout, isGuarded }: RequestOptions, trustsEtag = false): Promise<FreshReply> {
    const { role, etag } = input;
    const own = Object.entries(input.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value]);
    const headers = {
      accept: ACCEPTED[role],
      ...Object.fromEntries(own),
      'cache-control': 'max-age=0',
      ...(trustsEtag && { 'if-none-match': etag }),
    };
    const isByValidators = role === 'file' && input.hash.includes(' ');
    const maxBytes = isByValidators ? 1 : LIMITS.hashedFileBytes + 1;
    const stopsAtRedirect = role === 'document' || role === 'file';
    const reply = await this.fetch(input.url, { maxBytes, timeout, stopsAtRedirect, headers, isGuarded });
    if (reply.kind === 'failure') return { status: 0, hash: '', failure: reply };
    const { status, body } = reply;
    const header = (name: string): string | undefined => reply.headers[name];
    if (status === 304 && trustsEtag) return input;
    if (isServerTrouble(status))
      return { status, hash: '', failure: httpFailure(status, header('retry-after'), this.clock.now()) };
    const bare = bareFingerprint(status, header);
    if (bare && !(input.hash !== '' && mayBeShown(role, status, header))) return bare;
    if (role === 'file')
      return {
        status,
        hash: isByValidators ? validatorsOf(header) : createHash('sha256').update(body).digest('base64url'),
      };

    let likeliest: FreshReply | undefined;
    for (const text of decodingsOf(reply)) {
      const fresh = { ...fingerprintOf(role, status, header, text), text };
      if (fresh.hash === input.hash) return fresh;
      likeliest ??= fresh;
    }
    return likeliest as FreshReply;
  }
}

/** A render hashes the text that Chromium decoded, and Chromium does not say by which encoding. These are the ones it uses. */
function* decodingsOf({ headers, body }: Reply): Generator<string> {
  const bytes = Buffer.from(body.buffer, body.byteOffset, body.length);
  const head = `${headers['content-type']} ${/html/.test(headers['content-type'] ?? '') ? bytes.toString('latin1', 0, 2048) : ''}`;
  const text = decodeText(body, /charset=["']?([\w-]+)/i.exec(head)?.[1]);
  yield text;
  if (text.length === body.length && !text.includes('\uFFFD')) return;
  yield bytes.toString('latin1');
  yield decodeText(body, 'windows-1252');
}
