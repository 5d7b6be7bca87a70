import { Agent, type Dispatcher, fetch, ProxyAgent, type Response } from 'undici';
import { basicAuthorization, headersFor } from '../model/access.js';
import { Deadline } from '../model/deadline.js';
import { type Failure, failure, networkFailure } from '../model/failure.js';
import { LIMITS } from '../model/limits.js';
import { userAgent } from '../model/product.js';
import type { Fetch, FetchOptions, Reply } from '../site/fetch.js';
import { refusePrivateHost } from './dial.js';
import type { Gateway } from './gateway.js';
import { codedError, lookupAny, lookupPublic } from './lookup.js';
import type { Network } from './network.js';

const REQUESTS_PER_HOST = 6;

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
        const { status, headers } = response;
        const location = status >= 300 && status < 400 && !stopsAtRedirect ? headers.get('location') : null;
        const target = location === null ? null : URL.parse(location, url);
        if (!target?.protocol.startsWith('http')) {
          const body = await readUpTo(response, maxBytes);
          const cookies = headers.getSetCookie().join('\n') || undefined;
          return { kind: 'reply', status, headers: { ...Object.fromEntries(headers), 'set-cookie': cookies }, body };
        }
        await response.body?.cancel();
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
    { method, headers: given, body }: FetchOptions,
  ): Promise<Response> {
    const { proxy, credentials } = this.network;
    refusePrivateHost({ isGuarded, proxy }, new URL(url).hostname);
    const gateway = proxy && (await this.network.gateway(isGuarded));
    const dispatcher = this.#agents.get(isGuarded) ?? agentFor(isGuarded, gateway);
    this.#agents.set(isGuarded, dispatcher);
    const own = { 'user-agent': userAgent(), 'accept-language': this.locale };
    const signedIn = headersFor(credentials.access(), url, Date.now());
    const cookie = mergeCookies(signedIn.cookie, given?.cookie);
    const headers = { ...given, ...own, ...signedIn, ...(cookie && { cookie }) };
    return fetch(url, { method, headers, body, redirect: 'manual', dispatcher, signal }).catch((error: unknown) => {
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

async function readUpTo(response: Response, maxBytes: number): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    chunks.push(chunk);
    size += chunk.length;
    if (size >= maxBytes) break;
  }
  return Buffer.concat(chunks).subarray(0, maxBytes);
}

function codeOf(error: unknown): string {
  const { code, message } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
  if (message === 'bad port') return 'ERR_UNSAFE_PORT';
  return code ?? message;
}
