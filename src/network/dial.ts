import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { connect, isIP, type Socket } from 'node:net';
import { connect as connectTls } from 'node:tls';
import { basicAuthorization, userAndPassword } from '../model/access.js';
import { isPrivateHost, withoutBrackets } from './addresses.js';
import { codedError, lookupAny, lookupPublic } from './lookup.js';
import { type Proxies, portOf, type Target } from './proxies.js';

/** How connections leave this machine. */
export interface Egress {
  /** Private addresses are refused. */
  readonly isGuarded: boolean;
  readonly proxies: Proxies;
}

/** Chromium allows this long for a TLS handshake. */
export const CONNECT_TIMEOUT = 30_000;

/** Waits for a step of opening a connection, and closes the socket if that fails or the signal fires. */
async function opening(socket: Socket, step: Promise<unknown>, signal: AbortSignal | undefined): Promise<Socket> {
  const abort = (): void => void socket.destroy(codedError('ETIMEDOUT'));
  signal?.addEventListener('abort', abort);
  if (signal?.aborted) abort();
  try {
    await step;
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  } finally {
    signal?.removeEventListener('abort', abort);
  }
}

export function refusePrivateHost({ isGuarded }: Egress, hostname: string): void {
  if (isGuarded && isPrivateHost(hostname)) throw codedError('PRIVATE_ADDRESS');
}

function isHttpProxy(proxy: URL | undefined): proxy is URL {
  return proxy?.protocol.startsWith('http') === true;
}

export function proxyHeaders(proxy: URL): Record<string, string> {
  const auth = userAndPassword(proxy).join(':');
  return auth === ':' ? {} : { 'proxy-authorization': basicAuthorization(auth) };
}

/** Opens a connection to a host, or a tunnel to it through the proxy. */
export async function dial(egress: Egress, target: Target, signal?: AbortSignal): Promise<Socket> {
  refusePrivateHost(egress, target.hostname);
  const [proxy, host, port] = [egress.proxies.for(target), withoutBrackets(target.hostname), portOf(target)];
  if (!proxy) {
    const lookup = egress.isGuarded ? lookupPublic : lookupAny;
    const socket = connect({ host, port, noDelay: true, autoSelectFamily: true, lookup });
    return opening(socket, once(socket, 'connect'), signal);
  }
  const socket = await dialProxy(proxy, signal);
  const asking = isHttpProxy(proxy)
    ? askHttpProxy(socket, proxy, `${target.hostname}:${port}`)
    : askSocksProxy(socket, proxy, { host, port });
  return opening(socket, asking, signal);
}

/** Opens a connection for http requests, which an HTTP proxy takes without a tunnel. */
export async function dialPlain(egress: Egress, target: Target, signal?: AbortSignal): Promise<Socket> {
  refusePrivateHost(egress, target.hostname);
  const proxy = egress.proxies.for(target);
  return isHttpProxy(proxy) ? dialProxy(proxy, signal) : dial(egress, target, signal);
}

/** The HTTP proxy that reads a URL's requests, if one does. */
export function forwarderOf({ proxies }: Egress, url: URL): URL | undefined {
  const proxy = url.protocol === 'http:' ? proxies.for(url) : undefined;
  return isHttpProxy(proxy) ? proxy : undefined;
}

/** What a request for a URL asks for, and the headers that its proxy needs. */
export function plainRequestFor(egress: Egress, url: URL): { path: string; headers: Record<string, string> } {
  const [proxy, path] = [forwarderOf(egress, url), url.pathname + url.search];
  return proxy ? { path: url.origin + path, headers: proxyHeaders(proxy) } : { path, headers: {} };
}

function dialProxy({ protocol, hostname, port }: URL, signal: AbortSignal | undefined): Promise<Socket> {
  const host = withoutBrackets(hostname);
  const to = { host, port: Number(port) || ({ 'http:': 80, 'https:': 443 }[protocol] ?? 1080), lookup: lookupAny };
  const socket = protocol === 'https:' ? connectTls({ ...to, servername: isIP(host) ? '' : host }) : connect(to);
  return opening(socket, once(socket, 'connect'), signal).catch(({ code }: NodeJS.ErrnoException) =>
    Promise.reject(codedError('PROXY_UNREACHABLE', code)),
  );
}

async function askHttpProxy(socket: Socket, proxy: URL, authority: string): Promise<Socket> {
  const headers = { host: authority, ...proxyHeaders(proxy) };
  const tunnel = request({ method: 'CONNECT', path: authority, headers, createConnection: () => socket }).end();
  const [{ statusCode }] = (await once(tunnel, 'connect')) as [IncomingMessage];
  if (statusCode !== 200) throw codedError(statusCode === 407 ? 'PROXY_PASSWORD' : `PROXY_REFUSED ${statusCode}`);
  return socket;
}

async function askSocksProxy(socket: Socket, proxy: URL, destination: { host: string; port: number }): Promise<Socket> {
  const { SocksClient } = await import('socks');
  const [userId, password] = userAndPassword(proxy);
  const connection = await SocksClient.createConnection({
    command: 'connect',
    proxy: { type: 5, host: proxy.hostname, port: socket.remotePort ?? 0, userId, password },
    destination,
    existing_socket: socket,
  }).catch(({ message }: Error) =>
    Promise.reject(codedError(/auth/i.test(message) ? 'PROXY_PASSWORD' : 'PROXY_REFUSED', message)),
  );
  return connection.socket;
}
