import { createRequire } from 'node:module';
import { Agent, type Dispatcher, ProxyAgent, request } from 'undici';
import { basicAuthorization, headersFor } from '../model/access.js';
import { Deadline } from '../model/deadline.js';
import { type Failure, failure, networkFailure } from '../model/failure.js';
import { LIMITS } from '../model/limits.js';
import { userAgent } from '../model/product.js';
import type { Fetch, FetchOptions, Reply } from '../site/fetch.js';
import { ENCODINGS, readBody } from './body.js';
import { refusePrivateHost } from './dial.js';
import type { Gateway } from './gateway.js';
import { codedError, lookupAny, lookupPublic } from './lookup.js';
import type { Network } from './network.js';

const REQUESTS_PER_HOST = 6;
/** The ports of other protocols, to which the Fetch standard forbids a request. */
const BAD_PORTS: ReadonlySet<string> = createRequire(import.meta.url)('undici/lib/web/fetch/constants.js').badPortsSet;

/** Makes plain HTTP requests. Each hop of a redirect is checked by the guard, and gets only its own site's credentials. */
export class HttpClient {
  readonly #agents = new Map<boolean, Dispatcher>();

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
        const { statusCode: status, body } = response;
        const headers = headersOf(response);
        const location = status >= 300 && status < 400 && !stopsAtRedirect ? headers.location : undefined;
        const target = location === undefined ? null : URL.parse(location, url);
        if (!target?.protocol.startsWith('http'))
          return { kind: 'reply', status, headers, body: await readBody(body, headers['content-encoding'], maxBytes) };
        body.on('error', () => {}).destroy();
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
    await Promise.all([...this.#agents.values()].map((agent) => agent.destroy()));
  }

  async #send(
    url: string,
    isGuarded: boolean,
    signal: AbortSignal,
    { method, headers: given, body, isCrossSite }: FetchOptions,
  ): Promise<Dispatcher.ResponseData> {
    const { proxy, credentials } = this.network;
    const { hostname, port } = new URL(url);
    refusePrivateHost({ isGuarded, proxy }, hostname);
    if (BAD_PORTS.has(port)) throw codedError('ERR_UNSAFE_PORT');
    const gateway = proxy && (await this.network.gateway(isGuarded));
    const dispatcher = this.#agents.get(isGuarded) ?? agentFor(isGuarded, gateway);
    this.#agents.set(isGuarded, dispatcher);
    const own = { 'accept-encoding': ENCODINGS, 'user-agent': userAgent(), 'accept-language': this.locale };
    const signedIn = headersFor(credentials.access(), url, Date.now(), isCrossSite);
    const cookie = mergeCookies(signedIn.cookie, given?.cookie);
    const headers = { accept: '*/*', ...given, ...own, ...signedIn, ...(cookie && { cookie }) };
    // `fetch` would take three times the processor time for each request.
    return request(url, { method, headers, body, dispatcher, signal }).catch((error: unknown) => {
      const code = gateway?.faultOf(url);
      throw code ? codedError(code) : error;
    });
  }
}

/** A later cookie replaces an earlier one of its name. */
function mergeCookies(...headers: (string | undefined)[]): string {
  const pairs = headers.flatMap((header) => header?.split('; ') ?? []);
  return headers.every(Boolean)
    ? [...new Map(pairs.map((pair) => [pair.split('=', 1)[0], pair])).values()].join('; ')
    : pairs.join('; ');
}

function agentFor(isGuarded: boolean, gateway: Gateway | undefined): Dispatcher {
  const connections = REQUESTS_PER_HOST;
  const lookup = isGuarded ? lookupPublic : lookupAny;
  if (!gateway) return new Agent({ connections, connect: { autoSelectFamily: true, lookup } });
  const token = gateway.auth && basicAuthorization(gateway.auth);
  return new ProxyAgent({ uri: gateway.url, token, connections, proxyTunnel: false });
}

function headersOf({ headers }: Dispatcher.ResponseData): Reply['headers'] {
  const joined = Object.entries(headers).map(([name, value]) => [
    name,
    Array.isArray(value) ? value.join(name === 'set-cookie' ? '\n' : ', ') : value,
  ]);
  return Object.fromEntries(joined);
}

function codeOf(error: unknown): string {
  const { code, message } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
  return code ?? message;
}
