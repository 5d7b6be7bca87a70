import { createRequire } from 'node:module';
import { headersFor } from '../model/access.js';
import { Deadline } from '../model/deadline.js';
import { type Failure, failure, networkFailure } from '../model/failure.js';
import { LIMITS } from '../model/limits.js';
import { userAgent } from '../model/product.js';
import type { Fetch, FetchOptions, Reply } from '../site/fetch.js';
import { discard, ENCODINGS, readBody } from './body.js';
import { forwarderOf, refusePrivateHost } from './dial.js';
import type { Incoming } from './exchange.js';
import { codedError } from './lookup.js';
import type { Network } from './network.js';
import { Transport } from './transport.js';

/** The ports of other protocols, to which the Fetch standard forbids a request. */
const BAD_PORTS: ReadonlySet<string> = createRequire(import.meta.url)('undici/lib/web/fetch/constants.js').badPortsSet;

/** Makes plain HTTP requests. Each hop of a redirect is checked by the guard, and gets only its own site's credentials. */
export class HttpClient {
  readonly #transports = new Map<boolean, Transport>();

  constructor(
    private readonly network: Network,
    private readonly locale: string,
    private readonly signal: AbortSignal,
  ) {}

  readonly fetch: Fetch = async (first, options): Promise<Reply | Failure> => {
    const { maxBytes, timeout, stopsAtRedirect } = options;
    const { guard } = this.network;
    const deadline = new Deadline(timeout, this.signal);
    try {
      let [url, isGuarded] = [first, options.isGuarded ?? guard.guards(first)];
      for (let redirects = 0; redirects <= LIMITS.redirects; redirects++) {
        const response = await this.#send(url, isGuarded, deadline.signal, options);
        const { status, body } = response;
        const headers = headersOf(response);
        const location = status >= 300 && status < 400 && !stopsAtRedirect ? headers.location : undefined;
        const target = location === undefined ? null : URL.parse(location, url);
        if (!target?.protocol.startsWith('http'))
          return { kind: 'reply', status, headers, body: await readBody(body, headers['content-encoding'], maxBytes) };
        discard(body);
        url = target.origin + target.pathname + target.search;
        if (!isGuarded) await guard.admit(url, true);
        isGuarded ||= guard.guards(url);
      }
      return networkFailure('ERR_TOO_MANY_REDIRECTS');
    } catch (error) {
      this.signal.throwIfAborted();
      return deadline.signal.aborted
        ? failure('timed out with no answer', 'host', 'no-answer')
        : networkFailure(codeOf(error));
    } finally {
      deadline.end();
    }
  };

  async close(): Promise<void> {
    await Promise.all([...this.#transports.values()].map((transport) => transport.close()));
  }

  async #send(
    url: string,
    isGuarded: boolean,
    signal: AbortSignal,
    { method, headers: given, body, isCrossSite }: FetchOptions,
  ): Promise<Incoming> {
    const { proxies, credentials } = this.network;
    const [target, egress] = [new URL(url), { isGuarded, proxies }];
    refusePrivateHost(egress, target.hostname);
    if (BAD_PORTS.has(target.port)) throw codedError('ERR_UNSAFE_PORT');
    const transport = this.#transports.get(isGuarded) ?? new Transport(egress);
    this.#transports.set(isGuarded, transport);
    const own = { 'accept-encoding': ENCODINGS, 'user-agent': userAgent(), 'accept-language': this.locale };
    const signedIn = headersFor(credentials.access(), url, Date.now(), isCrossSite);
    // Chromium sends a cookie as UTF-8, and Node writes one byte for each character of a header.
    const cookie = Buffer.from(mergeCookies(signedIn.cookie, given?.cookie)).toString('latin1');
    const headers = { accept: '*/*', ...given, ...own, ...signedIn, ...(cookie && { cookie }) };
    const reply = await transport.send({ url: target, method: method ?? 'GET', headers, body, signal });
    if (reply.status !== 407 || !forwarderOf(egress, target)) return reply;
    discard(reply.body);
    throw codedError('PROXY_PASSWORD');
  }
}

/** A later cookie replaces an earlier one of its name. */
function mergeCookies(...headers: (string | undefined)[]): string {
  const pairs = headers.flatMap((header) => header?.split('; ') ?? []);
  return headers.every(Boolean)
    ? [...new Map(pairs.map((pair) => [pair.split('=', 1)[0], pair])).values()].join('; ')
    : pairs.join('; ');
}

function headersOf({ headers }: Incoming): Reply['headers'] {
  const joined = Object.entries(headers).map(([name, value]) => [
    name,
    Array.isArray(value) ? (name === 'location' ? value[0] : value.join(name === 'set-cookie' ? '\n' : ', ')) : value,
  ]);
  return Object.fromEntries(joined);
}

function codeOf(error: unknown): string {
  const { code, message } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
  return code ?? message;
}
