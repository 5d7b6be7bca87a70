import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { Agent, createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import { type AddressInfo, isIPv6, type Socket } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';
import QuickLRU from 'quick-lru';
import { basicAuthorization } from '../model/access.js';
import { dial, dialPlain, type Egress, forwarderOf, proxyHeaders, refusePrivateHost } from './dial.js';
import { legalValue, MAX_HEADER_BYTES } from './exchange.js';
import { codedError } from './lookup.js';
import { MendedConnection } from './mended-connection.js';
import type { Target } from './proxies.js';
import { TlsBridge } from './tls-bridge.js';

const ESTABLISHED = 'HTTP/1.1 200 OK\r\n\r\n';
const CHALLENGE = { 'proxy-authenticate': 'Basic realm="freshet"', 'content-length': '0' };

/**
 * A proxy on loopback that applies an `Egress` to all of a browser's connections, including those of workers and sockets.
 * When a connection fails it hangs up, because an error status of its own would be mistaken for the site's.
 */
export class Gateway {
  /** `user:password`, set when the upstream proxy has credentials, so that other local users cannot use them. */
  readonly auth: string | undefined;
  readonly #server = createServer({ maxHeaderSize: MAX_HEADER_BYTES, requestTimeout: 0 });
  readonly #agent = new Agent({ keepAlive: true, timeout: 4000 });
  readonly #bridge: TlsBridge;
  readonly #tunnels = new Set<Duplex>();
  readonly #errors = new QuickLRU<string, string>({ maxSize: 1000 });

  private constructor(private readonly egress: Egress) {
    this.#bridge = new TlsBridge(egress);
    this.auth = egress.proxies.hasCredentials ? `freshet:${randomBytes(16).toString('hex')}` : undefined;
    type Done = (error: Error | null, socket?: Socket) => void;
    const createConnection = ({ host, port }: { host: string; port: number }, done: Done): void =>
      void dialPlain(egress, {
        protocol: 'http:',
        hostname: isIPv6(host) ? `[${host}]` : host,
        port: String(port),
      }).then((socket) => done(null, socket), done);
    Object.assign(this.#agent, { createConnection });
    this.#server.on('request', (incoming, response) => this.#forward(incoming, response));
    this.#server.on('connect', (incoming, client, head) => void this.#tunnel(incoming, client, head));
  }

  static async open(egress: Egress): Promise<Gateway> {
    const gateway = new Gateway(egress);
    await once(gateway.#server.listen(0, '127.0.0.1'), 'listening');
    return gateway;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  /** The requests that need not come here, in Chromium's notation. By default it would except loopback and link-local ones. */
  get bypass(): string {
    return this.egress.isGuarded || this.egress.proxies.hasAny ? '<-loopback>' : '<-loopback>,http://*,ws://*';
  }

  /** The error code of the latest connection to a URL's host, if that connection failed. */
  faultOf(url: string): string | undefined {
    return this.#errors.get(new URL(url).hostname);
  }

  close(): void {
    this.#server.close().closeAllConnections();
    for (const socket of this.#tunnels) socket.destroy();
    this.#agent.destroy();
  }

  #isAuthorized({ headers }: IncomingMessage): boolean {
    return !this.auth || headers['proxy-authorization'] === basicAuthorization(this.auth);
  }

  /** `mended` is the connection for a second try, after a reply that Node could not read but Chromium might. */
  #forward(incoming: IncomingMessage, response: ServerResponse, mended?: Duplex): void {
    const url = URL.parse(incoming.url ?? '');
    if (url?.protocol !== 'http:') return void response.destroy();
    if (!this.#isAuthorized(incoming)) return void response.writeHead(407, CHALLENGE).end();
    const fail = (error: unknown): void => {
      if (!response.destroyed) this.#noteError(url.hostname, error);
      response.destroy();
    };
    try {
      refusePrivateHost(this.egress, url.hostname);
      const proxy = forwarderOf(this.egress, url);
      const headers = incoming.rawHeaders.filter((_, index, all) => !/^proxy-/i.test(all[index - (index % 2)] ?? ''));
      const outgoing = request(url, {
        method: incoming.method,
        path: proxy ? incoming.url : incoming.url?.replace(/^http:\/\/[^/]*/i, ''),
        headers: [...headers, ...(proxy ? Object.entries(proxyHeaders(proxy)).flat() : [])],
        ...(mended ? { createConnection: () => mended } : { agent: this.#agent }),
        insecureHTTPParser: true,
        maxHeaderSize: MAX_HEADER_BYTES,
      });
      const retry = (error: NodeJS.ErrnoException): void => {
        if (mended || incoming.method !== 'GET' || response.headersSent || !error.code?.startsWith('HPE_')) fail(error);
        else
          dialPlain(this.egress, url).then(
            (socket) =>
              response.destroyed ? socket.destroy() : this.#forward(incoming, response, new MendedConnection(socket)),
            fail,
          );
      };
      outgoing.on('error', retry).on('response', (reply) => {
        try {
          if (reply.statusCode === 407) throw codedError('PROXY_PASSWORD');
          this.#errors.delete(url.hostname);
          response.writeHead(reply.statusCode ?? 0, writable(reply.rawHeaders)).flushHeaders();
          pipeline(reply, response, () => {});
        } catch (error) {
          fail(error);
        }
      });
      response.on('close', () => response.writableFinished || outgoing.destroy());
      if (mended) outgoing.on('close', () => mended.destroy()).end();
      else incoming.pipe(outgoing);
    } catch (error) {
      fail(error);
    }
  }

  async #tunnel(incoming: IncomingMessage, client: Duplex, head: Buffer): Promise<void> {
    this.#tunnels.add(client.on('error', () => {}).on('close', () => this.#tunnels.delete(client)));
    // URL normalises every spelling of an address, as the browser does.
    const hostname = URL.parse(`http://${incoming.url}`)?.hostname ?? '';
    if (!this.#isAuthorized(incoming)) {
      const lines = Object.entries(CHALLENGE).map(([name, value]) => `${name}: ${value}\r\n`);
      return void client.end(`HTTP/1.1 407 Sign in\r\nconnection: close\r\n${lines.join('')}\r\n`);
    }
    try {
      if (hostname === '') throw codedError('ENOTFOUND');
      const port = incoming.url?.split(':').at(-1) ?? '';
      // Only a `ws:` socket asks for a tunnel that is not for TLS.
      const target = { protocol: port === '80' ? 'http:' : 'https:', hostname, port };
      if (head.length > 0) client.unshift(head);
      const [near, far] = await this.#endsFor(client, target);
      this.#errors.delete(hostname);
      if (client.destroyed) return void far.destroy();
      pipeline(near, far, near, () => far.destroy());
    } catch (error) {
      this.#noteError(hostname, error);
      client.destroy();
    }
  }

  async #endsFor(client: Duplex, target: Target): Promise<[Duplex, Duplex]> {
    if (this.#bridge.mayCarry(target)) {
      // The bridge needs the client's first message, which comes only after this answer.
      client.write(ESTABLISHED);
      return (await this.#bridge.open(client, target)) ?? [client, await dial(this.egress, target)];
    }
    const server = await dial(this.egress, target);
    client.write(ESTABLISHED);
    return [client, server];
  }

  #noteError(hostname: string, error: unknown): void {
    this.#errors.set(hostname, (error as NodeJS.ErrnoException).code ?? 'ECONNRESET');
  }
}

/** Node refuses to write some headers that Chromium would pass over, and one of them must not cost the whole reply. */
function writable(namesAndValues: readonly string[]): string[] {
  return namesAndValues.flatMap((name, index) =>
    index % 2 === 0 && /^[\w!#$%&'*+.^`|~-]+$/.test(name) ? [name, legalValue(namesAndValues[index + 1] ?? '')] : [],
  );
}
