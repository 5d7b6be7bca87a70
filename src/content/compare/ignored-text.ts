import { createContext, Script } from 'node:vm';
import { FreshetError } from '../../model/errors.js';
import { LIMITS } from '../../model/limits.js';
import { textPattern } from '../../model/rules.js';
import { masked, type Range } from './churn/phrase.js';

const CALL = new Script('work()');
let context: { work?: () => Range[][] } | undefined;

export function maskIgnored(texts: string[], patterns: readonly string[]): string[] {
  return ignoredRanges(texts, patterns).map((ranges, index) => masked(texts[index] ?? '', ranges));
}

/** For each text, the ranges that the patterns match, in order and merged. */
export function ignoredRanges(texts: readonly string[], patterns: readonly string[]): Range[][] {
  const byPattern = patterns.map((pattern) => rangesOf(pattern, texts));
  return texts.map((_, index) => merged(byPattern.flatMap((ranges) => ranges[index] ?? [])));
}

/** A user's pattern can backtrack without end on a page's text, and only a script's timeout can stop it. */
function rangesOf(pattern: string, texts: readonly string[]): Range[][] {
  const expression = textPattern(pattern);
  context ??= createContext({});
  context.work = () => texts.map((text) => matchesIn(text, expression));
  try {
    return CALL.runInContext(context, { timeout: LIMITS.patternMilliseconds }) as Range[][];
  } catch {
    const limit = `${LIMITS.patternMilliseconds / 1000} s`;
    throw new FreshetError('failure', `the ignored text "${pattern}" takes longer than the limit of ${limit}`);
  }
}

/** A match that fits in one cell stays there, or the `*` of "Sold *" would also take the price in the next. */
function matchesIn(text: string, expression: RegExp): Range[] {
  const search = (part: string, offset: number): Range[] =>
    [...part.matchAll(expression)]
      .filter(([found]) => found !== '')
      .map(({ 0: found, index }) => ({ start: offset + index, end: offset + index + found.length }));
  return search(text, 0).flatMap((match) => {
    const cells = [...text.slice(match.start, match.end).matchAll(/[^\t]+/g)];
    const inCells = cells.length > 1 ? cells.flatMap(({ 0: cell, index }) => search(cell, match.start + index)) : [];
    return inCells.length > 0 ? inCells : match;
  });
}

function merged(ranges: Range[]): Range[] {
  const result: Range[] = [];
  for (const range of ranges.sort((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (!last || last.end < range.start) result.push(range);
    else result[result.length - 1] = { start: last.start, end: Math.max(last.end, range.end) };
  }
  return result;
}
