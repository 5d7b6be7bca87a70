import type { InputRequest } from '../model/inputs.js';

type Asked = Pick<InputRequest, 'url' | 'body'>;

const BUILD = /[./-](?=[\w-]*\d|[a-z]*[A-Z])[\w-]{7,}(?=(\.lean)?\.(m?js|css)$)/;
const AD_OR_BEACON =
  /(^|[/._-])(ads?|adserver|adverts?|banners?|sponsors?|promos?|analytics|track(er|ing)?|beacon|collect|pixel|ping|telemetry|metrics|stats|rum|logs?)($|[/._-])/i;

/** Only a hint that a request's failure, or its mere presence, says little. It never rules an input out. */
export function isNamedAsAd(url: string): boolean {
  const { hostname, pathname } = new URL(url);
  return AD_OR_BEACON.test(hostname.split('.', 1)[0] + pathname);
}

/**
 * A request's URL and body, with `{}` for each part that also occurs in the page's URL: on `/item/5`, `/api/items/5` is `/api/items/{}`.
 * Undefined unless the last part of the page's URL occurs in it.
 */
export function templateOf({ url, body }: Asked, pageUrl: string): string | undefined {
  const page = new URL(pageUrl);
  const [path = '', query] = (/^#[/!]/.test(page.hash) ? page.hash.slice(2) : page.pathname + page.search).split('?');
  const parts = [...path.replace(/\.\w+$/, '').split('/'), ...new URLSearchParams(query).values()].filter(Boolean);
  const { origin, pathname, search } = new URL(url);
  const asWord = (part: string): RegExp =>
    new RegExp(`(?<![a-z\\d])${part.slice(0, 200).replace(/[^\w]/g, '\\$&')}(?![a-z\\d])`, 'gi');
  const rest = pathname.replace(BUILD, '.*') + withoutCacheBusters(search) + (body ? ` ${body}` : '');
  const own = parts.at(-1);
  if (own === undefined || !asWord(own).test(rest)) return undefined;
  const template = parts.slice(-8).reduceRight((text, part) => text.replace(asWord(part), '{}'), rest);
  return origin + template.replace(/\{\}(([/_-]|%2F)\{\})+/g, '{}');
}

/** A key that is equal for all requests to one endpoint, whichever page's data they ask for. */
export function endpointOf(request: Asked, pageUrl: string): string {
  return templateOf(request, pageUrl) ?? withoutCacheBusters(request.url) + (request.body ? ` ${request.body}` : '');
}

/** Masks the timestamps, random numbers and private parameters, such as `_rsc`, that pages add to bypass caches. */
export function withoutCacheBusters(url: string): string {
  return url.replace(/(?<=[?=])(\d{10,}|0\.\d+)(?=&|$)|(?<=[?&]_\w*=)[^&]*/g, '*');
}

/** Groups pages by folder, since those usually share a template. */
export function kindOf(pageUrl: string): string {
  const { pathname, hash } = new URL(pageUrl);
  return (pathname + hash)
    .replace(/\?.*/, '')
    .replace(/[^/]*\/?$/, '*')
    .replace(/\d+/g, '*');
}
