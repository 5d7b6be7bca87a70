import { constants } from 'node:crypto';
import { once } from 'node:events';
import { isIP, type Socket } from 'node:net';
import tls, { type SecureContext, type TLSSocket } from 'node:tls';
import QuickLRU from 'quick-lru';
import { withoutBrackets } from './addresses.js';
import { privateAuthorities } from './authorities.js';
import { dial, type Egress } from './dial.js';
import { findIntermediates } from './intermediates.js';
import { codedError } from './lookup.js';
import { portOf, type Target } from './proxies.js';

const LACKS_ISSUER = /^UNABLE_TO_(VERIFY_LEAF_SIGNATURE|GET_ISSUER_CERT)/;

const allRoots = (): string[] => [...tls.rootCertificates, ...privateAuthorities()];

/** Chromium offers no DHE, so it never meets a server's weak parameters. Nor does it demand secure renegotiation. */
function contextFor(authorities: readonly string[] | undefined): SecureContext {
  return tls.createSecureContext({
    ca: authorities && [...authorities],
    ciphers: `${tls.DEFAULT_CIPHERS}:!kDHE`,
    secureOptions: constants.SSL_OP_LEGACY_SERVER_CONNECT,
  });
}

/** Opens verified TLS connections, to the servers that Chromium would accept. */
export class TlsDialer {
  #usual: SecureContext | undefined;
  /** These two are by host and port. A context here also knows the certificates that its server leaves out. */
  readonly #completed = new QuickLRU<string, SecureContext>({ maxSize: 100 });
  readonly #sessions = new QuickLRU<string, Buffer>({ maxSize: 100 });

  /** Without `roots`, it trusts what Node does: the public authorities and the private ones. */
  constructor(
    private readonly egress: Egress,
    private readonly roots?: readonly string[],
  ) {}

  async dial(target: Target, protocols: readonly string[], signal: AbortSignal): Promise<TLSSocket> {
    const key = `${target.hostname}:${portOf(target)}`;
    let socket = await this.#shakeHands(key, target, protocols, signal);
    if (!socket.authorized && LACKS_ISSUER.test(String(socket.authorizationError))) {
      const peer = socket.getPeerCertificate(true);
      socket.destroy();
      const roots = this.roots ?? allRoots();
      const intermediates = await findIntermediates(peer, roots, this.egress);
      if (intermediates.length > 0) {
        this.#completed.set(key, contextFor([...roots, ...intermediates]));
        socket = await this.#shakeHands(key, target, protocols, signal);
      }
    }
    if (socket.authorized) return socket;
    socket.destroy();
    throw Object.assign(codedError(String(socket.authorizationError)), { isUntrusted: true });
  }

  /** An untrusted certificate does not fail it, since that certificate says where its issuer's is. */
  async #shakeHands(
    key: string,
    target: Target,
    protocols: readonly string[],
    signal: AbortSignal,
  ): Promise<TLSSocket> {
    const host = withoutBrackets(target.hostname);
    this.#usual ??= contextFor(this.roots ?? (privateAuthorities().length > 0 ? allRoots() : undefined));
    const plain: Socket = await dial(this.egress, target, signal);
    const socket = tls.connect({
      socket: plain,
      host,
      servername: isIP(host) ? '' : host.replace(/\.$/, ''),
      ALPNProtocols: [...protocols],
      secureContext: this.#completed.get(key) ?? this.#usual,
      session: this.#sessions.get(key),
      rejectUnauthorized: false,
    });
    // A resumed session is not verified again.
    socket.on('session', (session) => socket.authorized && this.#sessions.set(key, session)).on('error', () => {});
    try {
      await once(socket, 'secureConnect', { signal });
      return socket;
    } catch (error) {
      this.#sessions.delete(key);
      socket.destroy();
      throw error;
    }
  }
}
