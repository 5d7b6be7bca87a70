import { parseDuration } from './duration.js';
import type { Step } from './steps.js';

type OneOrMore = string | readonly string[];

/** What overrides freshet's own judgement of content and change, as people write it. */
export interface Overrides {
  /** CSS selectors for the content region. */
  content?: OneOrMore | null;
  /** CSS selectors for what is never content. */
  ignore?: OneOrMore | null;
  /** Text that is kept but never compared: words with `*` for any others, or a `/regular expression/`. */
  ignoreText?: OneOrMore | null;
  /** The least change to report: a number of words, or a part of the content such as `5%`. */
  minChange?: number | string | null;
  /** A CSS selector that must match before the page counts as ready. */
  waitFor?: string | null;
  /** The least time between two visits to a page, such as `1h`. */
  minInterval?: string | null;
  /** The greatest time between two visits to a page. It wins over the budget. */
  maxInterval?: string | null;
  /** A change is sent only if one of these holds, such as `price-below:30`. It is stored and listed either way. */
  when?: OneOrMore | null;
}

/** Overrides for some pages. */
export interface Rule extends Overrides {
  /** A URL pattern, as for `include`. */
  match: string;
  /** What to do on the page at each load, before its snapshot. */
  steps?: readonly Step[] | null;
}

/** The least and the greatest time between two visits to a page, in milliseconds. */
export interface Intervals {
  readonly minInterval?: number | undefined;
  readonly maxInterval?: number | undefined;
}

/** All that applies to one page. */
export interface PageRules extends Intervals {
  readonly content: readonly string[];
  readonly ignore: readonly string[];
  readonly ignoreText: readonly string[];
  readonly leastWords: number;
  readonly leastShare: number;
  readonly waitFor?: string | undefined;
  readonly steps?: readonly Step[] | undefined;
}

/** The rules that decide what a page's content is. */
export type Selectors = Pick<PageRules, 'content' | 'ignore'>;

/** A selector or a text pattern that no longer matches the place on a page that it once did. */
export interface LostRule {
  readonly field: 'content' | 'ignore' | 'ignoreText';
  readonly value: string;
  /** The first words of what it used to match. */
  readonly held: string;
  /** The first words of what it matches instead, if anything. */
  readonly holds: string | null;
}

/** `ignore` and `ignoreText` accumulate over the layers. For every other field, the last value wins. */
export function combineRules(layers: readonly Omit<Rule, 'match'>[]): PageRules {
  const listed = (name: 'content' | 'ignore' | 'ignoreText'): string[][] =>
    layers.map((layer) => [layer[name] ?? []].flat());
  const least = layers.flatMap(({ minChange }) => minChange ?? []).at(-1) ?? 0;
  const interval = (name: keyof Intervals): number | undefined =>
    parseDuration(layers.flatMap((layer) => layer[name] ?? []).at(-1) ?? '');
  const [minInterval, maxInterval] = [interval('minInterval'), interval('maxInterval')];
  // If the minimum is above the maximum, the bound from the later rule wins.
  const isLeastLater =
    layers.findLastIndex((layer) => layer.minInterval) > layers.findLastIndex((layer) => layer.maxInterval);
  const steps = layers.findLast((layer) => layer.steps)?.steps;
  const cross = (minInterval ?? 0) > (maxInterval ?? Infinity);
  return {
    minInterval: cross && !isLeastLater ? maxInterval : minInterval,
    maxInterval: cross && isLeastLater ? minInterval : maxInterval,
    content: listed('content').findLast((selectors) => selectors.length > 0) ?? [],
    ignore: listed('ignore').flat(),
    ignoreText: listed('ignoreText').flat(),
    waitFor: layers.flatMap(({ waitFor }) => waitFor ?? []).at(-1),
    ...(steps?.length ? { steps } : {}),
    leastWords: typeof least === 'number' ? least : 0,
    leastShare: typeof least === 'number' ? 0 : Number.parseFloat(least) / 100,
  };
}

export const NO_RULES: PageRules = combineRules([]);

/** Throws if the pattern is a regular expression that cannot be read. */
export function textPattern(pattern: string): RegExp {
  const [, source, flags = ''] = /^\/(.+)\/([imsu]*)$/s.exec(pattern) ?? [];
  if (source) return new RegExp(source, `g${flags}`);
  const pieces = pattern.trim().split(/\*+/).map(literalPattern);
  const start = pieces[0] === '' ? '^' : '';
  const end = pieces.at(-1) === '' ? '$' : '';
  return new RegExp(start + pieces.join('.*?') + end, 'gim');
}

/** The source of a regular expression that matches this text, with any white space between its words. */
export function literalPattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replace(/\s+/g, '\\s+');
}
