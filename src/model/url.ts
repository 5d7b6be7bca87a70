import { createRequire } from 'node:module';
import QuickLRU from 'quick-lru';
import { FreshetError } from './errors.js';
import { LIMITS } from './limits.js';

// An `import` would scan all of tldts's suffix list for exports, which costs every command 50 ms.
export const { getDomain }: typeof import('tldts') = createRequire(import.meta.url)('tldts');

const TRACKING_PARAMETER =
  /^(utm_\w+|gclid|gclsrc|dclid|gbraid|wbraid|gad_source|srsltid|fbclid|msclkid|yclid|twclid|ttclid|igshid|li_fat_id|mc_cid|mc_eid|mkt_tok|_ga|_gl|_hsenc|_hsmi|__hstc|__hssc|__hsfp|pk_campaign|pk_kwd|mtm_\w+)$/i;

/** A scheme and an authority that mean the same whatever path follows them. */
const PLAIN_ORIGIN = /^https?:\/\/[\w.:-]+(?=\/)/;
/** A URL without a query, a route or an escape, whose path the URL parser would leave as it is. Most links are like that. */
const PLAIN_URL = /^(https?:\/\/[\w.:-]+)((?:\/(?!\.)[\w.~!$&()*+,;=:@-]*)+)(?:#(?![/!])[!-~]*)?$/i;

interface Origin {
  readonly origin: string;
  readonly host: string;
  readonly hostname: string;
  /** Set once it has been asked for. */
  site?: string;
}

/** A page has hundreds of links to a few origins, and each link is asked for its host and site several times. */
const ORIGINS = new QuickLRU<string, Origin>({ maxSize: 2000 });

/** A page's two addresses. */
export interface Address {
  /** Its identity: two links lead to the same page exactly when this is equal. */
  readonly url: string;
  /** What is requested: the URL as the link wrote it, without a plain anchor. */
  readonly requestUrl: string;
}

/** The address of a web URL; undefined for other schemes, malformed text and URLs past the length limit. */
export function addressOf(text: string, base?: string): Address | undefined {
  if (text.length > LIMITS.urlLength) return undefined;
  const [, start, plainPath] = PLAIN_URL.exec(text) ?? [];
  if (start && originAt(start)?.origin === start) return { url: start + plainPath, requestUrl: start + plainPath };
  const url = URL.parse(text, base);
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') return undefined;
  const path = url.origin + url.pathname;
  // A router in hash mode puts its own anchor after a second `#`.
  const route = /^#[/!][^#]*/.exec(url.hash)?.[0] ?? '';
  const [routePath, routeQuery] = splitQuery(normalEscapes(route));
  const requestUrl = path + url.search + route;
  if (requestUrl.length > LIMITS.urlLength) return undefined;
  const query = canonicalQuery(normalEscapes(url.search.slice(1)));
  return { url: normalEscapes(path) + query + routePath + canonicalQuery(routeQuery), requestUrl };
}

/** RFC 3986, 6.2.2: escapes are in upper case, and letters, digits and `-._~` need none. */
export function normalEscapes(text: string): string {
  // Beside a stray `%`, a decoded digit could form a new escape.
  const mayDecode = !/%(?![\da-f]{2})/i.test(text);
  return text.replace(/%[\da-f]{2}/gi, (written) => {
    const sign = String.fromCharCode(Number.parseInt(written.slice(1), 16));
    return mayDecode && /[\w.~-]/.test(sign) ? sign : written.toUpperCase();
  });
}

/** Splits at the first `?`, which neither half keeps. */
export function splitQuery(text: string): [before: string, query: string] {
  const mark = text.indexOf('?');
  return mark < 0 ? [text, ''] : [text.slice(0, mark), text.slice(mark + 1)];
}

/** Drops the query of the document and that of its route. */
export function withoutQueries(url: string): string {
  return url.replace(/\?[^#]*/g, '');
}

export function withoutScheme(url: string): string {
  return url.slice(url.indexOf('//') + 2);
}

export function parameterName(pair: string): string {
  return pair.split('=', 1)[0] ?? '';
}

/** Works on the raw pairs, since decoding and encoding again would change the bytes. */
function canonicalQuery(query: string): string {
  if (query === '') return '';
  const pairs = query.split('&').filter((pair) => pair !== '' && !TRACKING_PARAMETER.test(parameterName(pair)));
  // The sort is stable: the values of a repeated name keep their order, which may carry meaning.
  pairs.sort((a, b) => Number(parameterName(a) > parameterName(b)) - Number(parameterName(a) < parameterName(b)));
  return pairs.length > 0 ? `?${pairs.join('&')}` : '';
}

/** The addresses to try for a typed URL, in order. Without a scheme, https comes before http. */
export function readTypedUrl(typed: string): [Address, ...Address[]] {
  const text = typed.trim();
  const refuse = (why: string): FreshetError =>
    new FreshetError('usage', `"${text.length > 80 ? `${text.slice(0, 80)}…` : text}" ${why}.`);
  if (text.length > LIMITS.urlLength) throw refuse(`is longer than the ${LIMITS.urlLength} characters a URL may have`);
  const hasScheme = /^[a-z][a-z\d+.-]*:(?!\d+([/?#]|$))/i.test(text);
  if (hasScheme && !/^https?:/i.test(text)) throw refuse('is not an http or https URL');
  if (/^(https?:\/\/)?[^/?#]*@/i.test(text)) {
    throw new FreshetError('usage', 'A URL with a user name or password in it is not accepted; give them with --auth.');
  }
  const spellings = hasScheme ? [text] : [`https://${text}`, `http://${text}`];
  const [best, ...others] = spellings.flatMap((spelling) => addressOf(spelling) ?? []);
  if (!best || /^[./]/.test(text) || !/^([\w.-]+|\[.+\])$/.test(new URL(best.url).hostname)) {
    throw refuse('is not a valid URL; one looks like https://example.com/docs');
  }
  return [best, ...others];
}

/** The unit of politeness: the host name, with the port unless it is the scheme's default. */
export function hostOf(url: string): string {
  return originOf(url).host;
}

/** The registrable domain, or the host where there is none. */
export function siteOf(url: string): string {
  const origin = originOf(url);
  origin.site ??= getDomain(origin.hostname, { allowPrivateDomains: true }) ?? origin.host;
  return origin.site;
}

/** Throws for a malformed URL. */
function originOf(url: string): Origin {
  const start = PLAIN_ORIGIN.exec(url)?.[0];
  return (start && originAt(start)) || new URL(url);
}

/** Takes a URL that ends before its path. */
function originAt(start: string): Origin | undefined {
  const known = ORIGINS.get(start);
  const url = known ? null : URL.parse(start);
  if (!url) return known;
  const origin = { origin: url.origin, host: url.host, hostname: url.hostname };
  ORIGINS.set(start, origin);
  return origin;
}

/** A part of a URL without its escapes, or as it is if they are not UTF-8. */
export function percentDecoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}
