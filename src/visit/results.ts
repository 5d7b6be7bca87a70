import type { LoadResult, Route, Sources } from '../browser/renderer.js';
import type { Extraction } from '../content/extraction.js';
import { textOf } from '../model/block.js';
import type { Diff, Ignored, Noise } from '../model/change.js';
import type { Failure } from '../model/failure.js';
import type { Inputs } from '../model/inputs.js';
import type { PageId, SkipReason, Via } from '../model/page.js';
import type { LostRule } from '../model/rules.js';
import type { LightSnapshot } from '../model/snapshot.js';
import type { Address } from '../model/url.js';
import type { Revision } from '../store/deltas.js';
import type { StoredInputs } from '../store/page-inputs.js';
import type { Version } from '../store/versions.js';

// What each stage of a visit hands to the next, in their order. Any stage may give a `Failure` instead.

/** Screen: the page is left out, without a request. */
export interface Skip {
  readonly kind: 'skip';
  readonly skipReason: SkipReason;
  readonly detail?: string;
  readonly sameAs?: PageId;
}

/** Screen: the page goes back to the frontier. Without a time, it waits for its host. */
export interface Postponed {
  readonly kind: 'postponed';
  readonly until?: number;
}

/** Fetch: a load of the page, or the proof that it needs none. */
export type Fetched = Load | Unchanged;
export type Load = LoadResult | Failure;

/** The page is as it was at its last visit, in whatever state that is. */
export interface Unchanged {
  readonly kind: 'unchanged';
  readonly via: Via;
}

/** Extract: what one load says about a page. */
export type Extracted =
  | ExtractedContent
  /** A page that is not to be stored, though its links count. */
  | (Landing & { readonly kind: 'noindex'; readonly snapshot: LightSnapshot; readonly isSignInForm?: true })
  | (Landing & {
      readonly kind: 'file';
      readonly mediaType: string;
      readonly fingerprint: string;
      readonly whyUnread?: string | undefined;
    })
  | (Landing & { readonly kind: 'gone'; readonly reason: string })
  | (Landing & { readonly kind: 'redirect' });

export interface Landing {
  /** Where the load ended, after any redirects. */
  readonly address: Address;
  readonly status: number;
  readonly via: Via;
  readonly inputs: Inputs | undefined;
  readonly route?: Route | undefined;
  readonly sources?: Sources | undefined;
}

export interface ExtractedContent extends Landing, Extraction {
  readonly kind: 'content';
  /** Its body is in `packedSnapshot`. */
  readonly snapshot: LightSnapshot;
}

/** Compare: what the visit has found, once enough loads have confirmed it. */
export interface Finding {
  readonly kind: 'finding';
  readonly extracted: Extracted;
  /** For a page that had content, and still has. */
  readonly comparison?: Settled;
  /** For a page that has content again: how that differs from what it had before. */
  readonly restoration?: Settled;
  /** Set if the visit has shown that the page's inputs cannot vouch for it. */
  readonly revalidationBan?: Pick<StoredInputs, 'unexplained' | 'restsFor' | 'isUnsteady'>;
  /** Set if the visit has shown that the page needs a browser. */
  readonly unparsable?: StoredInputs['unparsable'];
}

export interface Comparison {
  readonly kind: 'comparison';
  readonly baseline: Baseline;
  /** Set if the page has changed. */
  readonly diff?: Diff;
  /** Names a difference that has held, alike on every page that has it. */
  readonly edit?: string | undefined;
  readonly ignored?: Ignored | undefined;
  /** The last load equals the baseline, apart from counters, clocks and the order of items. */
  readonly isExact?: boolean;
  readonly noise: Noise;
}

/** A comparison that stands, with what the store needs to keep its last load. */
export interface Settled extends Comparison {
  readonly keeping: Keeping;
  /** The page is the same, but this load sees more of it than the baseline did, and so gives its content from now on. */
  readonly isTakenIn: boolean;
  readonly lostRules: readonly LostRule[];
}

/** A load becomes the baseline, or is kept beside it as the last seen, or is not kept. */
export type Keeping =
  | { readonly as: 'baseline'; readonly original: Revision | undefined }
  | { readonly as: 'last seen'; readonly delta: Uint8Array }
  | { readonly as: 'nothing' };

/** A page's latest version, as today's rules read it. */
export interface Baseline extends Version {
  /** The snapshot that the content was read from. */
  readonly packedSnapshot: Uint8Array;
}

/** Whether a load found content at the very URL of a page, and not behind a redirect. */
export function isContentAt(url: string, result: { readonly kind: string }): result is ExtractedContent {
  return result.kind === 'content' && (result as ExtractedContent).address.url === url;
}

/** Whether a load found a file whose text was read. */
export function isDocument(result: { readonly kind: string }): boolean {
  return result.kind === 'content' && (result as ExtractedContent).snapshot.file !== undefined;
}

/** The title and the text of the content that a visit found, if any. */
export function contentIn({ extracted }: Finding): string {
  return extracted.kind === 'content' ? `${extracted.content.title}\n${textOf(extracted.content.blocks)}` : '';
}
