import type { Box } from './snapshot.js';

/** `furniture` is any other boilerplate, such as a header or a dialog. The word is a released JSON value. */
export type RegionKind = 'content' | 'navigation' | 'advertising' | 'furniture';

/** A part of a page, with its classification and the reason for it. */
export interface Region {
  readonly kind: RegionKind;
  readonly reason: string;
  /** A CSS selector that a rule can use. */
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
