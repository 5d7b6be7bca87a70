import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { Agent, createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';
import { basicAuthorization } from '../model/access.js';
import { keepRecent } from '../model/recent.js';
import { checkWay, dial, dialProxy, isHttpProxy, proxyHeaders, type Way } from './dial.js';
import { codedError } from './lookup.js';

const MOST_FAULTS_REMEMBERED = 1000;
/** As much as Chromium takes. */
const LONGEST_HEADERS = 256 * 1024;
const CHALLENGE = { 'proxy-authenticate': 'Basic realm="freshet"', 'content-length': '0' };

/**
 * A proxy on loopback, through which a browser's every connection takes a `Way`: those of frames, workers and sockets too.
 * When a connection fails it hangs up, since any status of its own would pass for the site's.
 */
export class Gateway {
  /** `user:password`, where another user of this machine could otherwise borrow those of the proxy. */
  readonly auth: string | undefined;
  readonly #server = createServer({ maxHeaderSize: LONGEST_HEADERS, requestTimeout: 0 });
  readonly #agent = new Agent({ keepAlive: true, timeout: 4000 });
  readonly #tunnels = new Set<Duplex>();
  readonly #faults = new Map<string, string>();

  private constructor(private readonly way: Way) {
    this.auth = way.proxy?.username ? `freshet:${randomBytes(16).toString('hex')}` : undefined;
    type Done = (error: Error | null, socket?: Socket) => void;
    const createConnection = ({ host, port }: { host: string; port: number }, done: Done): void =>
      void (isHttpProxy(way.proxy) ? dialProxy(way.proxy) : dial(way, host, port)).then(
        (socket) => done(null, socket),
        done,
      );
    Object.assign(this.#agent, { createConnection });
    this.#server.on('request', (asked, answer) => this.#forward(asked, answer));
    this.#server.on('connect', (asked, client, head) => void this.#tunnel(asked, client, head));
  }

  static async open(way: Way): Promise<Gateway> {
    const gateway = new Gateway(way);
    await once(gateway.#server.listen(0, '127.0.0.1'), 'listening');
    return gateway;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  /** The code of the error that the latest connection to a URL's host met, if it met one. */
  faultOf(url: string): string | undefined {
    return this.#faults.get(new URL(url).hostname);
  }

  close(): void {
    this.#server.close().closeAllConnections();
    for (const socket of this.#tunnels) socket.destroy();
    this.#agent.destroy();
  }

  #admits({ headers }: IncomingMessage): boolean {
    return !this.auth || headers['proxy-authorization'] === basicAuthorization(this.auth);
  }

  #forward(asked: IncomingMessage, answer: ServerResponse): void {
    const url = URL.parse(asked.url ?? '');
    if (url?.protocol !== 'http:') return void answer.destroy();
    if (!this.#admits(asked)) return void answer.writeHead(407, CHALLENGE).end();
    const fail = (error: unknown): void => {
      if (!answer.destroyed) this.#note(url.hostname, error);
      answer.destroy();
    };
    try {
      checkWay(this.way, url.hostname);
      const { proxy } = this.way;
      const own = asked.rawHeaders.filter((_, index, all) => !/^proxy-/i.test(all[index - (index % 2)] ?? ''));
      const onward = request(url, {
        method: asked.method,
        path: isHttpProxy(proxy) ? asked.url : asked.url?.replace(/^http:\/\/[^/]*/i, ''),
        headers: [...own, ...(isHttpProxy(proxy) ? Object.entries(proxyHeaders(proxy)).flat() : [])],
        agent: this.#agent,
        insecureHTTPParser: true,
        maxHeaderSize: LONGEST_HEADERS,
      });
      onward.on('error', fail).on('response', (reply) => {
        try {
          if (reply.statusCode === 407) throw codedError('PROXY_PASSWORD');
          this.#faults.delete(url.hostname);
          answer.writeHead(reply.statusCode ?? 0, reply.rawHeaders).flushHeaders();
          pipeline(reply, answer, () => {});
        } catch (error) {
          fail(error);
        }
      });
      answer.on('close', () => answer.writableFinished || onward.destroy());
      asked.pipe(onward);
    } catch (error) {
      fail(error);
    }
  }

  async #tunnel(asked: IncomingMessage, client: Duplex, head: Buffer): Promise<void> {
    this.#tunnels.add(client.on('error', () => {}).on('close', () => this.#tunnels.delete(client)));
    // A URL reads every spelling of an address as the browser does.
    const hostname = URL.parse(`http://${asked.url}`)?.hostname ?? '';
    if (!this.#admits(asked)) {
      const lines = Object.entries(CHALLENGE).map(([name, value]) => `${name}: ${value}\r\n`);
      return void client.end(`HTTP/1.1 407 Sign in\r\nconnection: close\r\n${lines.join('')}\r\n`);
    }
    try {
      if (hostname === '') throw codedError('ENOTFOUND');
      const server = await dial(this.way, hostname, Number(asked.url?.split(':').at(-1)));
      this.#faults.delete(hostname);
      if (client.destroyed) return void server.destroy();
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      server.write(head);
      pipeline(client, server, client, () => server.destroy());
    } catch (error) {
      this.#note(hostname, error);
      client.destroy();
    }
  }

  #note(hostname: string, error: unknown): void {
    keepRecent(this.#faults, hostname, (error as NodeJS.ErrnoException).code ?? 'ECONNRESET', MOST_FAULTS_REMEMBERED);
  }
}
