import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import { readProxy } from '../model/access.js';
import { withoutBrackets } from './addresses.js';
import { codedError } from './lookup.js';

/** Where a connection goes. A `URL` is one. */
export type Target = Pick<URL, 'protocol' | 'hostname' | 'port'>;

const LOOPBACK = /^(127\.[\d.]+|\[::1\]|(.+\.)?localhost\.?)$/;

export function portOf({ protocol, port }: Target): number {
  return Number(port) || (protocol === 'https:' ? 443 : 80);
}

/** Chooses each connection's proxy: the one that was given, or else by the environment's variables. */
export class Proxies {
  readonly #http: string;
  readonly #https: string;
  readonly #exemptions: readonly string[];

  constructor(
    private readonly given: string | undefined,
    environment: NodeJS.ProcessEnv = process.env,
  ) {
    const variable = (name: string): string => (environment[name] || environment[name.toUpperCase()] || '').trim();
    this.#http = given ?? variable('http_proxy');
    this.#https = given ?? variable('https_proxy');
    this.#exemptions =
      variable('no_proxy')
        .toLowerCase()
        .match(/[^\s,]+/g) ?? [];
  }

  get hasAny(): boolean {
    return this.#http !== '' || this.#https !== '';
  }

  get hasCredentials(): boolean {
    return [this.#http, this.#https].some((written) => readProxy(written)?.username);
  }

  carries(target: Target): boolean {
    return this.#writtenFor(target) !== '';
  }

  /** A variable that names no usable proxy fails the connections that it is for, so none goes out directly by mistake. */
  for(target: Target): URL | undefined {
    const written = this.#writtenFor(target);
    const proxy = written === '' ? undefined : readProxy(written);
    if (written !== '' && !proxy) throw codedError('PROXY_VARIABLE');
    return proxy;
  }

  #writtenFor(target: Target): string {
    const written = target.protocol === 'https:' ? this.#https : this.#http;
    if (written === '' || this.given !== undefined) return written;
    // As in Chromium, the machine's proxy is never asked for the machine itself.
    return LOOPBACK.test(target.hostname) || this.#exemptions.some((entry) => exempts(entry, target)) ? '' : written;
  }
}

/** An entry of `NO_PROXY` is `*`, a range of addresses, or a domain or address with an optional port. */
function exempts(entry: string, target: Target): boolean {
  if (entry === '*') return true;
  const host = withoutBrackets(target.hostname).replace(/\.$/, '');
  if (ipaddr.isValidCIDR(entry))
    return isIP(host) !== 0 && ipaddr.subnetMatch(ipaddr.parse(host), { in: ipaddr.parseCIDR(entry) }) === 'in';
  const [, written = entry, port] = (isIP(entry) ? null : /^(.*):(\d+)$/.exec(entry)) ?? [];
  if (port && Number(port) !== portOf(target)) return false;
  const name = withoutBrackets(written).replace(/^\*?\.|\.$/g, '');
  return host === name || (!isIP(host) && host.endsWith(`.${name}`));
}
