import type { CookieJar } from 'tough-cookie';
import type { Failure } from '../../model/failure.js';
import type { Input, Inputs } from '../../model/inputs.js';
import type { Visit } from '../../visit/visit.js';
import type { FreshReply, PlainRequests } from '../plain-requests.js';
import type { Etags } from './etags.js';
import type { Pass } from './pass.js';

/** Makes one page's recorded requests again, with the cookies that a new browser would have gathered on the way. */
export class Replay {
  readonly fresh = new Map<Input, FreshReply>();
  #jar: CookieJar | undefined;
  /** The cookies that each input was asked with. */
  readonly #cookies = new Map<Input, Record<string, string>>();

  constructor(
    private readonly visit: Visit,
    private readonly inputs: Inputs,
    private readonly deps: { requests: PlainRequests; etags: Etags; pass: Pass },
  ) {}

  /** Stops early once `isChanged` says that a reply rules the shortcut out. */
  async run(replies: readonly Input[], isChanged: (input: Input, fresh: FreshReply) => boolean): Promise<void> {
    const documents = replies.filter(({ role }) => role === 'document');
    const rest = replies.filter(({ role }) => role !== 'document');
    for (const input of documents) if (isChanged(input, await this.#ask(input))) return;
    for (const line of this.inputs.cookieWrites ?? []) await this.#keepCookies(line, this.visit.page.requestUrl);
    // Without cookies the order cannot matter, and scripts and styles hardly depend on it.
    const inOrder = this.#jar || this.inputs.setsCookies ? rest.filter(({ role }) => role !== 'code') : [];
    const oneByOne = async (): Promise<void> => {
      for (const input of inOrder) if (isChanged(input, await this.#ask(input))) return;
    };
    await Promise.all([oneByOne(), ...rest.map((input) => inOrder.includes(input) || this.#ask(input))]);
  }

  /** A failure that concerns the page's host: no answer for its document, or a request to slow down. */
  get fault(): Failure | undefined {
    const { url, requestUrl } = this.visit.page;
    const { origin } = new URL(url);
    for (const [input, { failure }] of this.fresh) {
      if (!failure || !input.url.startsWith(`${origin}/`)) continue;
      if (failure.retryAfter !== undefined || failure.status === 429 || input.url === requestUrl) return failure;
    }
    return undefined;
  }

  /** Makes a request of this page's own, whatever others have asked. One for a document takes a turn of its host. */
  async again(input: Input): Promise<FreshReply | undefined> {
    const { visit } = this;
    const { requests } = this.deps;
    if (input.role === 'document' && !(await requests.takeTurn(visit))) return undefined;
    // With no hash to match, the reply comes with its cuts.
    return visit.deadline.race(requests.ask(visit, { ...input, hash: '' }, this.#cookies.get(input)));
  }

  async #ask(input: Input): Promise<FreshReply> {
    const { visit } = this;
    const { requests, etags, pass } = this.deps;
    const cookie = await this.#jar?.getCookieString(input.url);
    const cookies: Record<string, string> = cookie ? { cookie } : {};
    this.#cookies.set(input, cookies);
    const trustsEtag = !this.inputs.setsCookies && etags.isTrusted(visit.page, input);
    const extra = trustsEtag ? { ...cookies, 'if-none-match': input.etag as string } : cookies;
    const ask = (): Promise<FreshReply> => requests.ask(visit, input, extra);
    const isOwn = input.role === 'document' && input.url === visit.page.requestUrl;
    const fresh = await visit.deadline.race(
      isOwn ? ask() : visit.awaitNetwork(pass.shared(`${visit.settings.watch} ${sharingKey(input, extra)}`, ask)),
    );
    this.fresh.set(input, fresh);
    etags.learn(visit.page, input, fresh);
    await this.#keepCookies(fresh.headers['set-cookie'], input.url);
    return fresh;
  }

  async #keepCookies(lines: string | undefined, url: string): Promise<void> {
    if (!lines) return;
    const { CookieJar } = await import('tough-cookie');
    this.#jar ??= new CookieJar(undefined, { looseMode: true });
    for (const line of lines.split('\n')) await this.#jar.setCookie(line, url, { ignoreError: true });
  }
}

/** Data may depend on the page that asks for it, unless its server says otherwise. Code that was the same for two pages does not. */
function sharingKey(input: Input, extra: Record<string, string>): string {
  const { url, role, method, body, headers, readHeaders, isShared, hash, size } = input;
  const isCommon = isShared || role === 'code';
  const sent = { ...headers, ...extra, ...(isCommon && { referer: undefined, cookie: undefined }) };
  return JSON.stringify([
    url,
    role,
    method,
    body,
    sent,
    readHeaders,
    size === undefined,
    (isCommon || 'if-none-match' in extra) && hash,
  ]);
}
