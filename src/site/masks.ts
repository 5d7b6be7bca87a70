import type { Input } from '../model/inputs.js';
import { tokensOf } from '../model/text.js';
import { siteOf } from '../model/url.js';
import { isNamedAsAd } from './endpoints.js';
import { WHOLE } from './fingerprint.js';
import { valuesByPath } from './json-paths.js';

/** A place in an endpoint's replies that differs from one request to the next. */
export interface Mask {
  readonly path: string;
  /** True if its name shows that it is not content. Otherwise a render must prove that. */
  readonly isEvident: boolean;
}

const STAMP =
  /\.(((x[_-])?(req(uest)?|trace|span|correlation|transaction|debug)[_-]?(id|uuid|time))|rid|nonce|csrf([_-]?token)?|(server|response|generated|served)[_-]?(time|at)|took|elapsed(_?ms)?|timestamp|ts)$/i;

/** Takes two replies to back-to-back requests. A place that also holds some of the page's content is never masked. */
export function masksBetween(
  input: Input,
  texts: readonly [string, string],
  page: { url: string; text: string },
): Mask[] {
  const isAd = isNamedAsAd(input.url);
  if (input.role !== 'data' && !(input.role === 'code' && (isAd || siteOf(input.url) !== siteOf(page.url)))) return [];
  const [first, second] = texts.map(valuesByPath);
  const [before, after] = first && second ? [first, second] : texts.map((text) => new Map([[WHOLE, text]]));
  const content = new Set(phrasesOf(page.text));
  return [...new Set([...(before?.keys() ?? []), ...(after?.keys() ?? [])])].flatMap((path) => {
    const [one = '', other = ''] = [before?.get(path), after?.get(path)];
    if (one === other) return [];
    if (STAMP.test(path)) return { path, isEvident: true };
    const steady = new Set(phrasesOf(one));
    if (phrasesOf(other).some((phrase) => steady.has(phrase) && content.has(phrase))) return [];
    const isShown = (value: string): boolean => phrasesOf(value).some((phrase) => content.has(phrase));
    return { path, isEvident: isAd && !isShown(one) && !isShown(other) };
  });
}

/** Pairs of words, and numbers. */
function phrasesOf(text: string): string[] {
  const tokens = tokensOf(text);
  return [
    ...tokens.slice(1).map((token, index) => `${tokens[index]} ${token}`),
    ...tokens.filter((token) => /^\d+$/.test(token)),
  ];
}
