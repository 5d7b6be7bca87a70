import type { Block } from '../model/block.js';
import { hashOf } from '../model/hash.js';
import { LIMITS } from '../model/limits.js';

/** A run of a section's blocks that fits in one chunk. */
export interface Piece {
  /** Tells it from the section's other pieces. */
  readonly key: string;
  readonly blocks: readonly Block[];
}

export type Cutter = (section: readonly Block[]) => Piece[];

/** A cut that would leave fewer characters than this on one side is made only if there is no other. */
const SHORTEST_PIECE = 500;

/**
 * Cuts a long section before the block whose text has the lowest hash, and each part again until it fits.
 * A cut thus depends on the blocks near it and not on its distance from the top, so an edit moves no cut further on.
 */
export function cutByContent(blocks: readonly Block[]): Piece[] {
  const offsets = [0];
  for (const { markdown } of blocks) offsets.push((offsets.at(-1) as number) + markdown.length + 2);
  const lengthOf = (start: number, end: number): number => (offsets[end] as number) - (offsets[start] as number) - 2;
  const hashes = lengthOf(0, blocks.length) > LIMITS.chunkCharacters ? blocks.map(({ text }) => hashOf(text)) : [];

  const bestCut = (start: number, end: number): number | undefined => {
    const all = blocks
      .slice(start, end - 1)
      .flatMap(({ kind }, index) => (kind === 'heading' ? [] : start + index + 1));
    const roomy = all.filter((at) => Math.min(lengthOf(start, at), lengthOf(at, end)) >= SHORTEST_PIECE);
    const cuts = roomy.length > 0 ? roomy : all;
    const [lowest] = cuts.map((at) => hashes[at] as string).sort();
    const alike = cuts.filter((at) => hashes[at] === lowest);
    return alike[alike.length >> 1];
  };
  const seen = new Map<string, number>();
  const cut = (start: number, end: number): Piece[] => {
    const at = lengthOf(start, end) > LIMITS.chunkCharacters ? bestCut(start, end) : undefined;
    if (at !== undefined) return [...cut(start, at), ...cut(at, end)];
    const opening = hashes[start] as string;
    seen.set(opening, (seen.get(opening) ?? 0) + 1);
    return [{ key: start === 0 ? '0' : `${opening} ${seen.get(opening)}`, blocks: blocks.slice(start, end) }];
  };
  return cut(0, blocks.length);
}

/** Fills each piece in turn, as freshet 0.1 did. */
export function cutByLength(blocks: readonly Block[]): Piece[] {
  const pieces: Block[][] = [[]];
  let length = 0;
  for (const [index, block] of blocks.entries()) {
    if (index > 0 && blocks[index - 1]?.kind !== 'heading' && length + block.markdown.length > LIMITS.chunkCharacters) {
      pieces.push([]);
      length = 0;
    }
    pieces.at(-1)?.push(block);
    length += block.markdown.length + 2;
  }
  return pieces.map((piece, index) => ({ key: `${index}`, blocks: piece }));
}
