import { hashOf } from '../model/hash.js';
import type { PageRules } from '../model/rules.js';

// This is apart from extract.ts so that the main thread need not load the extractor.

/** Raise this whenever one snapshot may give other blocks than before. */
const EXTRACTOR_VERSION = 3;

/** Blocks can be compared only if they were extracted under the same key. */
export function extractorKey({ content, ignore }: Pick<PageRules, 'content' | 'ignore'>): string {
  return hashOf(JSON.stringify([EXTRACTOR_VERSION, content, ignore]));
}
