import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import type { Socket } from 'node:net';
import QuickLRU from 'quick-lru';
import { Agent, type buildConnector } from 'undici';
import { HOUR } from '../model/duration.js';
import { CONNECT_TIMEOUT, dialPlain, type Egress, plainRequestFor } from './dial.js';
import { headersFrom, type Incoming, MAX_HEADER_BYTES, type Outgoing } from './exchange.js';
import { Http2Sessions } from './http2-sessions.js';
import { codedError } from './lookup.js';
import { MendedConnection } from './mended-connection.js';
import { TlsDialer } from './tls-dialer.js';

const REQUESTS_PER_HOST = 6;
/** Finding the protocol, or a fault of it, takes a try. */
const MOST_TRIES = 5;

const PROTOCOL_FAULTS = /^(ERR_HTTP2_ERROR|ERR_HTTP2_STREAM_ERROR|UND_ERR_RES_CONTENT_LENGTH_MISMATCH)$/;

function isMalformed({ name, message, code = '' }: NodeJS.ErrnoException): boolean {
  return name === 'HTTPParserError' || message === 'bad response' || PROTOCOL_FAULTS.test(code);
}

/**
 * Sends single requests by whatever a server speaks, as Chromium would. HTTP/1.1 goes through undici, which is the
 * cheapest. A server whose replies break the protocol is then read leniently, over HTTP/1.1.
 */
export class Transport {
  readonly #tls: TlsDialer;
  readonly #http2 = new Http2Sessions();
  readonly #sloppyOrigins = new QuickLRU<string, true>({ maxSize: 1000, maxAge: HOUR });
  readonly #connecting = new Set<AbortController>();
  readonly #agent = new Agent({
    connections: REQUESTS_PER_HOST,
    maxHeaderSize: MAX_HEADER_BYTES,
    connect: (target, done) => this.#connectAgent(target, done),
  });

  constructor(private readonly egress: Egress) {
    this.#tls = new TlsDialer(egress);
  }

  async send(given: Omit<Outgoing, 'path'>): Promise<Incoming> {
    const { path, headers } = plainRequestFor(this.egress, given.url);
    const outgoing = { ...given, path, headers: { ...given.headers, ...headers } };
    const { origin } = given.url;
    for (let tries = 1; ; tries++) {
      const isSloppy = this.#sloppyOrigins.has(origin);
      try {
        if (isSloppy) return await this.#sendLeniently(outgoing);
        return await (this.#http2.has(origin) ? this.#http2.send(outgoing) : this.#sendStrictly(outgoing));
      } catch (caught) {
        const error = caught as NodeJS.ErrnoException;
        // A server that fails in both ways may only have had a bad moment.
        if (isSloppy) this.#sloppyOrigins.delete(origin);
        if (isSloppy || tries === MOST_TRIES || given.signal.aborted) throw error;
        if (isMalformed(error)) this.#sloppyOrigins.set(origin, true);
        else if (error.code !== 'HTTP2_CHOSEN' && error.code !== 'HTTP2_REFUSED') throw error;
      }
    }
  }

  async close(): Promise<void> {
    for (const controller of this.#connecting) controller.abort();
    this.#http2.close();
    await this.#agent.destroy();
  }

  #sendStrictly({ url, ...rest }: Outgoing): Promise<Incoming> {
    return new Promise((resolve, reject) => {
      // undici heeds the signal only once it has a connection.
      const abort = (): void => reject(rest.signal.reason);
      rest.signal.addEventListener('abort', abort);
      // `fetch` would take three times the processor time for each request.
      this.#agent
        .request({ origin: url.origin, ...rest })
        .then(({ statusCode, headers, body }) => resolve({ status: statusCode, headers, body }), reject)
        .finally(() => rest.signal.removeEventListener('abort', abort));
    });
  }

  async #sendLeniently({ url, path, method, headers, body, signal }: Outgoing): Promise<Incoming> {
    const socket = await this.#connect(url, ['http/1.1'], signal);
    const parsing = { insecureHTTPParser: true, maxHeaderSize: MAX_HEADER_BYTES };
    const options = { path, method, headers: { ...headers, host: url.host }, signal, ...parsing };
    const sent = request({ ...options, createConnection: () => new MendedConnection(socket) }).on('error', () => {});
    const [reply] = (await once(sent.end(body), 'response')) as [IncomingMessage];
    return { status: reply.statusCode ?? 0, headers: headersFrom(reply.rawHeaders), body: reply };
  }

  #connect(url: URL, protocols: readonly string[], signal: AbortSignal): Promise<Socket> {
    return url.protocol === 'https:' ? this.#tls.dial(url, protocols, signal) : dialPlain(this.egress, url, signal);
  }

  #connectAgent({ protocol, host }: buildConnector.Options, done: buildConnector.Callback): void {
    const url = new URL(`${protocol}//${host}`);
    const controller = new AbortController();
    const timer = setTimeout(() => controller.abort(), CONNECT_TIMEOUT);
    this.#connecting.add(controller);
    this.#connect(url, ['h2', 'http/1.1'], controller.signal)
      .finally(() => {
        clearTimeout(timer);
        this.#connecting.delete(controller);
      })
      .then((socket) => {
        if (!('alpnProtocol' in socket) || socket.alpnProtocol !== 'h2') return socket;
        this.#http2.adopt(url.origin, socket);
        throw codedError('HTTP2_CHOSEN');
      })
      .then(
        (socket) => done(null, socket),
        (error: Error) => done(controller.signal.aborted ? codedError('ETIMEDOUT') : error, null),
      );
  }
}
