import type { Content } from '../model/block.js';
import { hashOf } from '../model/hash.js';
import { oneLine } from '../model/printable.js';
import type { Snapshot } from '../model/snapshot.js';
import { writeBlocks } from './blocks.js';
import { findRegions, type Rules } from './regions.js';

/** Raise this whenever one snapshot may give other blocks than before. */
const EXTRACTOR_VERSION = 1;

export function extract(snapshot: Snapshot, rules: Rules): Content {
  const { roots, dropped } = findRegions(snapshot.body, rules);
  const blocks = writeBlocks(roots, (element) => !element.hidden && !dropped.has(element));
  const title = snapshot.title || blocks.find((block) => block.kind === 'heading')?.text;
  return { title: oneLine(title ?? ''), blocks };
}

/** Blocks can be compared only if they were extracted under the same key. */
export function extractorKey({ content, ignore }: Rules): string {
  return hashOf(JSON.stringify([EXTRACTOR_VERSION, content, ignore]));
}
