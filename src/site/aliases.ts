import type { LightSnapshot } from '../model/snapshot.js';
import { addressOf, parameterName, siteOf, splitQuery, withoutQueries, withoutScheme } from '../model/url.js';

/** A parameter and its value, in a URL's query or in its route's. */
export interface Parameter {
  /** Begins with `#` for a parameter of the route. */
  readonly name: string;
  readonly value: string;
  /** The same URL without this parameter. */
  readonly without: string;
}

export function parametersOf(url: string): Parameter[] {
  const mark = url.includes('#') ? url.indexOf('#') : url.length;
  const [document, route] = [url.slice(0, mark), url.slice(mark)];
  return [
    ...parametersIn(document).map((found) => ({ ...found, without: found.without + route })),
    ...parametersIn(route).map((found) => ({ ...found, name: `#${found.name}`, without: document + found.without })),
  ];
}

function parametersIn(part: string): Parameter[] {
  const [path, query] = splitQuery(part);
  const pairs = query === '' ? [] : query.split('&');
  return pairs.map((pair) => {
    const name = parameterName(pair);
    const others = pairs.filter((other) => parameterName(other) !== name).join('&');
    return { name, value: pair.slice(name.length + 1), without: others === '' ? path : `${path}?${others}` };
  });
}

/**
 * A URL without the parts that seldom distinguish pages: the scheme, queries, `index.html`,
 * a page's file extension and an empty route. Two URLs with one stem and the same content are one page.
 */
export function stemOf(url: string): string {
  return withoutQueries(withoutScheme(url))
    .replace(/\.(html?|php|aspx?|md)(?=#|$)/gi, '')
    .replace(/\/(index|readme)(?=#|$)/gi, '/')
    .replace(/#!?\/?$/, '');
}

/** What a page's `rel=canonical` names, if that is on its own site. */
export function canonicalOf(url: string, { canonical }: LightSnapshot): string | undefined {
  const named = addressOf(canonical ?? '')?.url;
  return named && siteOf(named) === siteOf(url) ? named : undefined;
}
