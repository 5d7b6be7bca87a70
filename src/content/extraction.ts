import type { Content } from '../model/block.js';
import type { PageRules } from '../model/rules.js';
import type { LightSnapshot } from '../model/snapshot.js';
import type { SoftError } from './soft-error.js';

/** All that takes a walk over a snapshot's body to find out. */
export interface Extraction {
  /** The snapshot as the store keeps it, which is without its links. */
  readonly packedSnapshot: Uint8Array;
  /** The site's template is still in it. */
  readonly content: Content;
  /** The same content as the store keeps it, so that the main thread need not pack it. */
  readonly packedContent: Uint8Array;
  /** Set if it looks like an error page, but too little speaks for that to refuse it. */
  readonly softError: SoftError | undefined;
  readonly rules: PageRules;
  /** Names the extractor and the selectors that gave the content. */
  readonly extractor: string;
  /** Equal for two URLs that are one page. */
  readonly fingerprint: string | null;
}

/** A page that was extracted where its snapshot was made, so that the body never reaches the main thread as a tree. */
export interface ReadPage {
  readonly snapshot: LightSnapshot;
  readonly extraction: Extraction;
}
