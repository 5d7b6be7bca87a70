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

/** A box on a page that a rule could name. */
export interface Pickable extends Pick<Region, 'selector' | 'text'> {
  readonly box: Box;
  /** It is part of the content. */
  readonly isKept: boolean;
}
