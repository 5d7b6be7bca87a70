import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { connect, isIP, type Socket } from 'node:net';
import { connect as connectTls } from 'node:tls';
import { basicAuthorization, userAndPassword } from '../model/access.js';
import { isPrivateHost, withoutBrackets } from './addresses.js';
import { codedError, lookupAny, lookupPublic } from './lookup.js';

/** How connections leave this machine. */
export interface Egress {
  /** Private addresses are refused. */
  readonly isGuarded: boolean;
  readonly proxy: URL | undefined;
}

const connected = (socket: Socket): Promise<Socket> => once(socket, 'connect').then(() => socket);

export function refusePrivateHost({ isGuarded }: Egress, hostname: string): void {
  if (isGuarded && isPrivateHost(hostname)) throw codedError('PRIVATE_ADDRESS');
}

export function isHttpProxy(proxy: URL | undefined): proxy is URL {
  return proxy?.protocol.startsWith('http') === true;
}

export function proxyHeaders(proxy: URL): Record<string, string> {
  const auth = userAndPassword(proxy).join(':');
  return auth === ':' ? {} : { 'proxy-authorization': basicAuthorization(auth) };
}

/** Opens a connection to a host, or a tunnel to it through the proxy. */
export async function dial(egress: Egress, hostname: string, port: number): Promise<Socket> {
  refusePrivateHost(egress, hostname);
  const { proxy, isGuarded } = egress;
  const host = withoutBrackets(hostname);
  if (!proxy) return connected(connect({ host, port, noDelay: true, lookup: isGuarded ? lookupPublic : lookupAny }));
  const socket = await dialProxy(proxy);
  try {
    return await (isHttpProxy(proxy)
      ? askHttpProxy(socket, proxy, `${isIP(host) === 6 ? `[${host}]` : host}:${port}`)
      : askSocksProxy(socket, proxy, { host, port }));
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

export function dialProxy({ protocol, hostname, port }: URL): Promise<Socket> {
  const host = withoutBrackets(hostname);
  const to = { host, port: Number(port) || ({ 'http:': 80, 'https:': 443 }[protocol] ?? 1080), lookup: lookupAny };
  const socket = protocol === 'https:' ? connectTls({ ...to, servername: isIP(host) ? '' : host }) : connect(to);
  return connected(socket).catch(() => Promise.reject(codedError('PROXY_UNREACHABLE')));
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
    Promise.reject(codedError(/auth/i.test(message) ? 'PROXY_PASSWORD' : 'PROXY_REFUSED')),
  );
  return connection.socket;
}
