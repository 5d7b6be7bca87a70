import { hashOf } from '../model/hash.js';
import type { PageRules, Selectors } from '../model/rules.js';

// This is apart from extract.ts so that the main thread need not load the extractor.

/** Raise this whenever one snapshot may give other blocks than before. */
const EXTRACTOR_VERSION = 4;

/** Blocks can be compared only if they were extracted under the same key. */
export function extractorKey(selectors: Selectors): string {
  return `${EXTRACTOR_VERSION} ${selectorsKey(selectors)}`;
}

/** Whether freshet 0.1 extracted the content. Its keys are a bare hash. */
export function isFirstReleaseKey(key: string): boolean {
  return !key.includes(' ');
}

/** Whether two keys differ at most in the extractor's version. */
export function haveSameSelectors(one: string, other: string): boolean {
  return one.split(' ').at(-1) === other.split(' ').at(-1);
}

/** Names all the rules that decide whether two snapshots are the same. */
export function comparingKey({ content, ignore, ignoreText, leastWords, leastShare }: PageRules): string {
  return hashOf(JSON.stringify([content, ignore, ignoreText, leastWords, leastShare]));
}

/** The 3 makes this the very key that freshet 0.1 stored. */
function selectorsKey({ content, ignore }: Selectors): string {
  return hashOf(JSON.stringify([3, content, ignore]));
}
