import querystring from 'node:querystring';
import { getDomain, siteOf } from './url.js';

/** Credentials and a proxy, as users write them. They are stored apart from the other settings. */
export interface AccessInput {
  /** Such as `Authorization: Bearer …`, for the seeds' sites. */
  header?: string | readonly string[] | null;
  /** `user:password` for HTTP basic authentication, for the seeds' sites. */
  auth?: string | null;
  /** The path of a Playwright storage-state file. */
  storageState?: string | null;
  /** An http, https or socks5 URL, which may hold a user and a password. */
  proxy?: string | null;
  /** The mail server, as an smtp or smtps URL, which may hold a user and a password. */
  smtp?: string | null;
}

export interface SiteCredentials {
  /** True if they were given for an https seed. They are then never sent over http. */
  readonly isSecure: boolean;
  /** By their names in lower case. */
  readonly headers?: Readonly<Record<string, string>> | undefined;
  readonly auth?: string | undefined;
}

export interface Cookie {
  name: string;
  value: string;
  domain: string;
  path: string;
  /** In seconds since 1970; -1 for a session's cookie. */
  expires: number;
  httpOnly: boolean;
  secure: boolean;
  sameSite: 'Strict' | 'Lax' | 'None';
}

/** A browser's signed-in state, in Playwright's storage-state format. */
export interface Session {
  cookies: Cookie[];
  origins: { origin: string; localStorage: { name: string; value: string }[]; indexedDB?: unknown[] }[];
}

/** A scripted sign-in that the site turned down. The digest stands for its steps and secrets. */
export interface SignInRefusal {
  readonly reason: string;
  readonly salt: string;
  readonly digest: string;
}

export interface Access {
  readonly sites: Readonly<Record<string, SiteCredentials>>;
  readonly session: Session;
  readonly proxy?: string | undefined;
  readonly smtp?: string | undefined;
  readonly refusal?: SignInRefusal | undefined;
  /** The variables whose values are kept out of the stored session. */
  readonly seal?: { readonly mark: string; readonly variables: readonly string[] } | undefined;
}

export const NO_SESSION: Session = { cookies: [], origins: [] };

/** Users may not set these: freshet always identifies itself, and the rest belong to the connection. */
const OWN_HEADER =
  /^(user-agent|host|content-length|connection|transfer-encoding|upgrade|te|trailer|keep-alive|proxy-.*)$/;

/** Undefined unless it is a header that may be set. */
export function readHeader(line: string): [name: string, value: string] | undefined {
  const [, name, value] = /^\s*([\w!#$%&'*+.^`|~-]+)\s*:\s*([\t -~]*)$/.exec(line) ?? [];
  return name && value && !OWN_HEADER.test(name.toLowerCase()) ? [name.toLowerCase(), value.trim()] : undefined;
}

/** Undefined unless it is a proxy that can be used. One without a scheme is an HTTP proxy. */
export function readProxy(typed: string): URL | undefined {
  const url = URL.parse(typed.includes('://') ? typed : `http://${typed}`);
  return url?.hostname && /^(https?|socks5h?):$/.test(url.protocol) && !hasCutPassword(url) ? url : undefined;
}

/** A bare "/", "?" or "#" in a password ends the URL's host part early, so part of it would be taken for the host, and printed. */
export function hasCutPassword({ pathname, search, hash }: URL): boolean {
  return `${pathname}${search}${hash}`.includes('@');
}

export function credentialsFor({ sites }: Access, url: string): SiteCredentials | undefined {
  const site = siteOf(url);
  const credentials = Object.hasOwn(sites, site) ? sites[site] : undefined;
  return credentials?.isSecure && !url.startsWith('https:') ? undefined : credentials;
}

/** Percent-decodes both. A lone "%" is kept as it is. */
export function userAndPassword({ username, password }: URL): [user: string, password: string] {
  return [querystring.unescape(username), querystring.unescape(password)];
}

export function basicAuthorization(auth: string): string {
  return `Basic ${Buffer.from(auth).toString('base64')}`;
}

/** The cookies and credentials for a plain request, so that it gets the same answer as the browser. */
export function headersFor(access: Access, url: string, now: number, isCrossSite = false): Record<string, string> {
  const { headers, auth } = credentialsFor(access, url) ?? {};
  const allowed = access.session.cookies.filter(({ sameSite }) => !isCrossSite || sameSite === 'None');
  const cookies = cookiesFor(allowed, url, now).map(({ name, value }) => (name ? `${name}=${value}` : value));
  const cookie = [...cookies, headers?.cookie ?? []].flat().join('; ');
  return { ...(auth && { authorization: basicAuthorization(auth) }), ...headers, ...(cookie && { cookie }) };
}

/** By the matching rules of RFC 6265, and in its order: longer paths first. */
function cookiesFor(cookies: readonly Cookie[], url: string, now: number): Cookie[] {
  const { hostname, pathname, protocol } = new URL(url);
  const isSafe = protocol === 'https:' || /^(127\.[\d.]+|\[::1\]|(.+\.)?localhost)$/.test(hostname);
  return cookies
    .filter(
      ({ domain, path, secure, expires }) =>
        (domain.startsWith('.') ? `.${hostname}`.endsWith(domain) : hostname === domain) &&
        (pathname === path || pathname.startsWith(path.endsWith('/') ? path : `${path}/`)) &&
        (isSafe || !secure) &&
        (expires < 0 || expires * 1000 > now),
    )
    .sort((one, other) => other.path.length - one.path.length);
}

/** Like `siteOf`, but without the port, since cookies ignore ports. */
export function cookieSite(hostname: string): string {
  return getDomain(hostname.replace(/^\./, ''), { allowPrivateDomains: true }) ?? hostname.replace(/^\./, '');
}

/** Empty for a text that is no URL. */
export function cookieSiteOf(url: string): string {
  return cookieSite(URL.parse(url)?.hostname ?? '');
}

export function sitesOf({ cookies, origins }: Session): Set<string> {
  return new Set([
    ...cookies.map(({ domain }) => cookieSite(domain)),
    ...origins.map(({ origin }) => cookieSiteOf(origin)),
  ]);
}

/** Whether a session has local storage, or a cookie that has not run out, on the site of any of these URLs. */
export function hasLiveSession({ cookies, origins }: Session, urls: readonly string[], now: number): boolean {
  const sites = sitesOf({ origins, cookies: cookies.filter(({ expires }) => expires < 0 || expires * 1000 > now) });
  return urls.some((url) => sites.has(cookieSiteOf(url)));
}

/** The part of a session that belongs to some sites. */
export function sessionOn({ cookies, origins }: Session, isWanted: (site: string) => boolean): Session {
  return {
    cookies: cookies.filter(({ domain }) => isWanted(cookieSite(domain))),
    origins: origins.filter(({ origin }) => isWanted(cookieSiteOf(origin))),
  };
}

/** The later session replaces the earlier one on every site that it covers. */
export function mergeSessions(earlier: Session, later: Session): Session {
  const replaced = sitesOf(later);
  const kept = sessionOn(earlier, (site) => !replaced.has(site));
  return { cookies: [...kept.cookies, ...later.cookies], origins: [...kept.origins, ...later.origins] };
}
