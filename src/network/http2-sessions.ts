import { type ClientHttp2Session, type ClientHttp2Stream, connect, constants } from 'node:http2';
import type { Socket } from 'node:net';
import { Readable } from 'node:stream';
import { headersFrom, type Incoming, MAX_HEADER_BYTES, type Outgoing } from './exchange.js';
import { codedError } from './lookup.js';

const IDLE_TIMEOUT = 4000;

/** One HTTP/2 connection for each origin that has chosen that protocol. undici 6 calls its own support experimental. */
export class Http2Sessions {
  readonly #latest = new Map<string, ClientHttp2Session>();
  readonly #all = new Set<ClientHttp2Session>();
  /** These have answered before. If one hangs up, the server has likely closed it as idle, and the request may go again. */
  readonly #proven = new WeakSet<ClientHttp2Session>();

  has(origin: string): boolean {
    const session = this.#latest.get(origin);
    return session !== undefined && !session.closed && !session.destroyed;
  }

  adopt(origin: string, socket: Socket): void {
    if (this.has(origin)) return void socket.destroy();
    const session = connect(origin, {
      createConnection: () => socket,
      maxHeaderListPairs: 10_000,
      maxSendHeaderBlockLength: MAX_HEADER_BYTES,
      settings: { enablePush: false, maxHeaderListSize: MAX_HEADER_BYTES, initialWindowSize: 1 << 22 },
    });
    this.#latest.set(origin, session);
    this.#all.add(session);
    // Each stream reports the session's error.
    session.on('error', () => {});
    session.on('connect', () => session.destroyed || session.setLocalWindowSize(1 << 23));
    session.on('close', () => {
      this.#all.delete(session);
      if (this.#latest.get(origin) === session) this.#latest.delete(origin);
    });
    // Closing lets the open streams end, and a connection that has gone silent gets no new ones.
    session.setTimeout(IDLE_TIMEOUT, () => setImmediate(() => session.close()));
  }

  /** Call it only while `has` is true of the origin. */
  async send({ url, path, method, headers, body, signal }: Outgoing): Promise<Incoming> {
    const session = this.#latest.get(url.origin) as ClientHttp2Session;
    const isReused = this.#proven.has(session);
    const length = body === undefined ? {} : { 'content-length': Buffer.byteLength(body) };
    const fields = { ...headers, ...length, ':authority': url.host, ':method': method, ':path': path };
    const stream = session.request(fields, { signal, endStream: body === undefined }).on('error', () => {});
    if (body !== undefined) stream.end(body);
    const response = await new Promise<[{ ':status'?: number }, number, string[]] | undefined>((resolve) =>
      stream.once('response', (...given: unknown[]) => resolve(given as never)).once('close', () => resolve(undefined)),
    );
    if (!response) {
      const isRefused = stream.rstCode === constants.NGHTTP2_REFUSED_STREAM || (isReused && session.destroyed);
      throw isRefused ? codedError('HTTP2_REFUSED') : (stream.errored ?? codedError('ECONNRESET'));
    }
    this.#proven.add(session);
    const [{ ':status': status = 0 }, , raw] = response;
    const whole = Readable.from(wholeBodyOf(stream)).once('close', () => stream.close(constants.NGHTTP2_CANCEL));
    return { status, headers: headersFrom(raw), body: whole };
  }

  close(): void {
    for (const session of this.#all) session.destroy();
  }
}

/** Node ends a cancelled stream as if it were whole. */
async function* wholeBodyOf(stream: ClientHttp2Stream): AsyncGenerator<Buffer> {
  yield* stream;
  if (stream.rstCode) throw codedError('ECONNRESET');
}
