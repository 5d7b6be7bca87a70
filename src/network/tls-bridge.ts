import type { Duplex } from 'node:stream';
import { TLSSocket } from 'node:tls';
import QuickLRU from 'quick-lru';
import { MINUTE } from '../model/duration.js';
import { privateAuthorities } from './authorities.js';
import { bridgeIdentity } from './bridge-identity.js';
import { CONNECT_TIMEOUT, type Egress } from './dial.js';
import type { Target } from './proxies.js';
import { TlsDialer } from './tls-dialer.js';

const HANDSHAKE_RECORD = 0x16;
/** How Chromium's first message offers HTTP/2. It does not for a WebSocket. */
const OFFERS_HTTP2 = '\x02h2\x08http/1.1';

/**
 * Has the browser trust the private authorities. Chromium has no switch for an authority, only one that waives all checks
 * for any chain that holds a given key. So the bridge verifies such a server itself, and then shows the browser a key
 * that only this process has. Every other server is left to Chromium's own verification.
 */
export class TlsBridge {
  readonly #dialer: TlsDialer;
  readonly #others = new QuickLRU<string, true>({ maxSize: 5000, maxAge: 10 * MINUTE });

  constructor(egress: Egress) {
    this.#dialer = new TlsDialer(egress, privateAuthorities());
  }

  mayCarry({ protocol, hostname, port }: Target): boolean {
    return protocol === 'https:' && bridgeIdentity() !== undefined && !this.#others.has(`${hostname}:${port}`);
  }

  /** Gives the two ends to join, or undefined if no private authority vouches for the server. The client is then unread. */
  async open(client: Duplex, target: Target): Promise<[client: Duplex, server: Duplex] | undefined> {
    const hello = await peek(client);
    if (hello?.[0] !== HANDSHAKE_RECORD) return undefined;
    const protocols = hello.includes(OFFERS_HTTP2) ? ['h2', 'http/1.1'] : ['http/1.1'];
    try {
      const server = await this.#dialer.dial(target, protocols, AbortSignal.timeout(CONNECT_TIMEOUT));
      if (client.destroyed) return [client, server];
      const ALPNProtocols = [server.alpnProtocol || 'http/1.1'];
      return [
        new TLSSocket(client, { isServer: true, secureContext: bridgeIdentity()?.context, ALPNProtocols }),
        server,
      ];
    } catch (error) {
      if (Object.hasOwn(error as Error, 'isUntrusted')) this.#others.set(`${target.hostname}:${target.port}`, true);
      // Chromium may succeed with a handshake that Node fails.
      else if (!/SSL|TLS|EPROTO|ECONNRESET/.test((error as NodeJS.ErrnoException).code ?? '')) throw error;
      return undefined;
    }
  }
}

/** The first bytes of a stream, which stay in it. */
function peek(stream: Duplex): Promise<Buffer | undefined> {
  return new Promise((resolve) => {
    stream.once('close', () => resolve(undefined)).once('end', () => resolve(undefined));
    stream.once('data', (bytes: Buffer) => {
      stream.pause().unshift(bytes);
      resolve(bytes);
    });
  });
}
