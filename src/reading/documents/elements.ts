import { LIMITS } from '../../model/limits.js';
import type { SnapshotElement, SnapshotNode } from '../../model/snapshot.js';

/** A document's text, as the elements that a page with that text would have. */
export interface DocumentBody {
  readonly title?: string | undefined;
  readonly children: readonly SnapshotNode[];
}

/** The message says why a file's text cannot be read, as a sentence that begins with "it". */
export class Unreadable extends Error {}

export const DAMAGED = 'it is damaged';
export const ENCRYPTED = 'it is encrypted';
export const NO_TEXT = 'it has no text, and may be scanned';

export function tooLarge(limit: string): Unreadable {
  return new Unreadable(`it is too large, past the limit of ${limit}`);
}

export function checkedDepth(depth: number): number {
  if (depth > LIMITS.nesting) throw tooLarge(`${LIMITS.nesting} levels`);
  return depth;
}

/** Counts what a reader writes, so that a small file cannot grow into a huge snapshot. */
export class Allowance {
  #blocks = 0;
  #characters = 0;

  spend(characters: number, blocks = 1): void {
    this.#blocks += blocks;
    this.#characters += characters;
    if (this.#blocks > LIMITS.documentBlocks)
      throw tooLarge(`${LIMITS.documentBlocks.toLocaleString('en')} paragraphs, rows or values`);
    if (this.#characters > LIMITS.documentCharacters)
      throw tooLarge(`${LIMITS.documentCharacters.toLocaleString('en')} characters`);
  }
}

export function element(
  tag: string,
  children: readonly SnapshotNode[],
  attrs?: Record<string, string>,
): SnapshotElement {
  return { tag, ...(attrs && { attrs }), children };
}

export const LINE_BREAK: SnapshotElement = { tag: 'br', inline: true };

/** The first row is the header. */
export function table(rows: readonly (readonly string[])[]): SnapshotElement {
  const rowOf = (cells: readonly string[], index: number): SnapshotElement =>
    element(
      'tr',
      cells.map((cell) => element(index === 0 ? 'th' : 'td', [cell])),
    );
  return element('table', rows.map(rowOf));
}
