import { createHash } from 'node:crypto';
import { type Failure, httpFailure, isServerTrouble } from '../../model/failure.js';
import type { Fingerprint, Input } from '../../model/inputs.js';
import { LIMITS } from '../../model/limits.js';
import { keepRecent } from '../../model/recent.js';
import { decodeText } from '../../model/text.js';
import type { Fetch, Reply } from '../../site/fetch.js';
import { bareFingerprint, fingerprintOf, mayBeShown, validatorsOf } from '../../site/fingerprint.js';

/** What an input is now. */
export interface FreshReply extends Fingerprint {
  readonly text?: string | undefined;
  /** Set if the server failed, or did not answer. */
  readonly failure?: Failure | undefined;
}

export interface Asking {
  readonly timeout: number;
  readonly isGuarded: boolean;
  /** The input's ETag may be believed. */
  readonly isConditional: boolean;
}

const MOST_REMEMBERED = 2000;
const HEAD_BYTES = 256 * 1024;
const ROBOTS_OR_REFRESH = /<meta\s[^<>]{0,300}?=["']?(robots|freshet|refresh)\b[^<>]{0,300}>/gi;
const ACCEPTED = { document: 'text/html,application/xhtml+xml,*/*;q=0.8', file: '*/*', code: '*/*', data: '*/*' };

/** Asks for inputs again with plain requests, and for each only once in a pass. */
export class FreshReplies {
  /** The latest used come last. */
  readonly #known = new Map<string, Promise<FreshReply>>();

  constructor(private readonly fetch: Fetch) {}

  startPass(): void {
    this.#known.clear();
  }

  /** Only the caller that made the request gets its text. */
  shared(input: Input, asking: Asking): Promise<FreshReply> {
    const key = JSON.stringify([
      input.url,
      input.role,
      input.headers,
      asking.isGuarded,
      asking.isConditional && input.etag,
    ]);
    const known = this.#known.get(key);
    const fresh = known ?? this.ask(input, asking);
    const kept = known ?? fresh.then((reply) => ({ ...reply, text: undefined }));
    kept.catch(() => {});
    keepRecent(this.#known, key, kept, MOST_REMEMBERED);
    return fresh;
  }

  /** Whether a URL answers with a web page that says nothing to robots. A failure is a wish for a pause. */
  async servesPlainPage(url: string, asking: Omit<Asking, 'isConditional'>): Promise<boolean | Failure> {
    const headers = { accept: ACCEPTED.document, 'cache-control': 'max-age=0' };
    const reply = await this.fetch(url, { ...asking, maxBytes: HEAD_BYTES, stopsAtRedirect: true, headers });
    if (reply.kind === 'failure') return false;
    const wait = reply.headers['retry-after'];
    if (reply.status === 429 || (wait && reply.status >= 500)) return httpFailure(reply.status, wait, Date.now());
    const tags = Buffer.from(reply.body).toString('latin1').match(ROBOTS_OR_REFRESH) ?? [];
    return (
      reply.status === 200 &&
      /html/.test(reply.headers['content-type'] ?? '') &&
      !/noindex|nofollow|none|refresh/i.test(`${reply.headers['x-robots-tag']} ${tags}`)
    );
  }

  async ask(input: Input, { timeout, isGuarded, isConditional }: Asking): Promise<FreshReply> {
    const { role, etag } = input;
    const own = Object.entries(input.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value]);
    const headers = {
      accept: ACCEPTED[role],
      ...Object.fromEntries(own),
      'cache-control': 'max-age=0',
      ...(isConditional && { 'if-none-match': etag }),
    };
    const isByValidators = role === 'file' && input.hash.includes(' ');
    const maxBytes = isByValidators ? 1 : LIMITS.hashedFileBytes + 1;
    const stopsAtRedirect = role === 'document' || role === 'file';
    const reply = await this.fetch(input.url, { maxBytes, timeout, stopsAtRedirect, headers, isGuarded });
    if (reply.kind === 'failure') return { status: 0, hash: '', failure: reply };
    const { status, body } = reply;
    const header = (name: string): string | undefined => reply.headers[name];
    if (status === 304 && isConditional) return input;
    if (isServerTrouble(status))
      return { status, hash: '', failure: httpFailure(status, header('retry-after'), Date.now()) };
    const bare = bareFingerprint(status, header);
    if (bare && !(input.hash !== '' && mayBeShown(role, status, header))) return bare;
    if (role === 'file')
      return {
        status,
        hash: isByValidators ? validatorsOf(header) : createHash('sha256').update(body).digest('base64url'),
      };

    let likeliest: FreshReply | undefined;
    for (const text of readingsOf(reply)) {
      const fresh = { ...fingerprintOf(role, status, header, text), text };
      if (fresh.hash === input.hash) return fresh;
      likeliest ??= fresh;
    }
    return likeliest as FreshReply;
  }
}

/** Chromium hands a body over as text, in an encoding that it does not name. */
function* readingsOf({ headers, body }: Reply): Generator<string> {
  const bytes = Buffer.from(body.buffer, body.byteOffset, body.length);
  const head = `${headers['content-type']} ${/html/.test(headers['content-type'] ?? '') ? bytes.toString('latin1', 0, 2048) : ''}`;
  const text = decodeText(body, /charset=["']?([\w-]+)/i.exec(head)?.[1]);
  yield text;
  if (text.length === body.length && !text.includes('\uFFFD')) return;
  yield bytes.toString('latin1');
  yield decodeText(body, 'windows-1252');
}
