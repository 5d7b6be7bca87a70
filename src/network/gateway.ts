import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { Agent, createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';
import QuickLRU from 'quick-lru';
import { basicAuthorization } from '../model/access.js';
import { dial, dialProxy, type Egress, isHttpProxy, proxyHeaders, refusePrivateHost } from './dial.js';
import { codedError } from './lookup.js';

/** Chromium's own limit. */
const MAX_HEADER_BYTES = 256 * 1024;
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
  readonly #tunnels = new Set<Duplex>();
  readonly #errors = new QuickLRU<string, string>({ maxSize: 1000 });

  private constructor(private readonly egress: Egress) {
    this.auth = egress.proxy?.username ? `freshet:${randomBytes(16).toString('hex')}` : undefined;
    type Done = (error: Error | null, socket?: Socket) => void;
    const createConnection = ({ host, port }: { host: string; port: number }, done: Done): void =>
      void (isHttpProxy(egress.proxy) ? dialProxy(egress.proxy) : dial(egress, host, port)).then(
        (socket) => done(null, socket),
        done,
      );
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

  #forward(incoming: IncomingMessage, response: ServerResponse): void {
    const url = URL.parse(incoming.url ?? '');
    if (url?.protocol !== 'http:') return void response.destroy();
    if (!this.#isAuthorized(incoming)) return void response.writeHead(407, CHALLENGE).end();
    const fail = (error: unknown): void => {
      if (!response.destroyed) this.#noteError(url.hostname, error);
      response.destroy();
    };
    try {
      refusePrivateHost(this.egress, url.hostname);
      const { proxy } = this.egress;
      const headers = incoming.rawHeaders.filter((_, index, all) => !/^proxy-/i.test(all[index - (index % 2)] ?? ''));
      const outgoing = request(url, {
        method: incoming.method,
        path: isHttpProxy(proxy) ? incoming.url : incoming.url?.replace(/^http:\/\/[^/]*/i, ''),
        headers: [...headers, ...(isHttpProxy(proxy) ? Object.entries(proxyHeaders(proxy)).flat() : [])],
        agent: this.#agent,
        insecureHTTPParser: true,
        maxHeaderSize: MAX_HEADER_BYTES,
      });
      outgoing.on('error', fail).on('response', (reply) => {
        try {
          if (reply.statusCode === 407) throw codedError('PROXY_PASSWORD');
          this.#errors.delete(url.hostname);
          response.writeHead(reply.statusCode ?? 0, reply.rawHeaders).flushHeaders();
          pipeline(reply, response, () => {});
        } catch (error) {
          fail(error);
        }
      });
      response.on('close', () => response.writableFinished || outgoing.destroy());
      incoming.pipe(outgoing);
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
      const server = await dial(this.egress, hostname, Number(incoming.url?.split(':').at(-1)));
      this.#errors.delete(hostname);
      if (client.destroyed) return void server.destroy();
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      server.write(head);
      pipeline(client, server, client, () => server.destroy());
    } catch (error) {
      this.#noteError(hostname, error);
      client.destroy();
    }
  }

  #noteError(hostname: string, error: unknown): void {
    this.#errors.set(hostname, (error as NodeJS.ErrnoException).code ?? 'ECONNRESET');
  }
}
