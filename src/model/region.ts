import type { Box } from './snapshot.js';

export type RegionKind = 'content' | 'navigation' | 'advertising' | 'furniture';

/** A part of a page, with what it was taken for and why. */
export interface Region {
  readonly kind: RegionKind;
  readonly reason: string;
  /** Matches it in a rule. */
  readonly selector: string;
  /** Null if it has no extent of its own. */
  readonly box: Box | null;
  readonly characters: number;
  /** How its text begins. */
  readonly text: string;
}
