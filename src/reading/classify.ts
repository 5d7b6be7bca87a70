import { hasLostMost } from '../content/compare/words.js';
import { SOFT_ERRORS } from '../content/soft-error.js';
import { type Content, textOf } from '../model/block.js';
import { type Failure, failure } from '../model/failure.js';
import type { Snapshot } from '../model/snapshot.js';
import { siteOf } from '../model/url.js';
import { isSignInUrl } from '../site/sign-out.js';
import type { Extracted, Landing } from '../visit/results.js';
import type { Extraction } from './tasks.js';

/** What is known of the page that was asked for. */
export interface Expected {
  readonly isSeed: boolean;
  /** freshet is signed in there, so a sign-in page can only mean that it was turned away. */
  readonly isSignedIn: boolean;
  /** The page's latest version. */
  stored(): Content | undefined;
}

export const SIGN_IN_PAGE: Failure = failure(SOFT_ERRORS['sign-in'], 'never', 'sign-in');
export const EMPTY_PAGE: Failure = failure(SOFT_ERRORS.empty, 'page');
/** With less text than this, a page whose data was refused is only the app's empty shell. */
const LEAST_TEXT = 100;

export function hasDirective({ directives }: Snapshot, directive: 'noindex' | 'nofollow'): boolean {
  return directives.includes(directive) || directives.includes('none');
}

/** The site's own scripts and data that failed to load. A refusal, or another site's failure, is too common to count. */
export function ownFaults({ url, failedInputs }: Snapshot): string[] {
  return failedInputs
    .filter(({ endpoint, wasRefused }) => !wasRefused && siteOf(endpoint) === siteOf(url))
    .map(({ endpoint }) => endpoint);
}

export function inputFailure(endpoint: string): Failure {
  return failure(`the page could not load ${endpoint}`, 'page');
}

/** Tells real content from a soft error page: one that answers 200, but shows an error, a block or a sign-in form. */
export function classify(
  snapshot: Snapshot,
  extraction: Extraction,
  landing: Landing,
  { isSeed, isSignedIn, stored: readStored }: Expected,
): Extracted | Failure {
  const { softError } = extraction;
  const { blocks } = extraction.content;
  const isRefused = snapshot.failedInputs.some(
    ({ endpoint, wasRefused }) => wasRefused && siteOf(endpoint) === siteOf(snapshot.url),
  );
  const stored = softError || isRefused ? readStored() : undefined;
  // A status page may well say "unavailable". A real error page also takes most of the stored words away.
  const replacesContent = (): boolean => !stored || hasLostMost(stored.blocks, blocks);
  const isBare = (): boolean => softError !== undefined || textOf(blocks).length < LEAST_TEXT;
  const [fault] = ownFaults(snapshot);

  if (isSignedIn && (softError === 'sign-in' || (isRefused && isBare() && replacesContent()))) return SIGN_IN_PAGE;
  // Many apps show "not found" whenever their data does not come, whatever the cause.
  if (fault && (softError === 'not-found' || softError === 'empty')) return inputFailure(fault);
  if (softError === 'not-found') return { ...landing, kind: 'gone', reason: SOFT_ERRORS[softError] };
  if (softError === 'trouble' && replacesContent()) return failure(SOFT_ERRORS.trouble, 'page');
  if (softError === 'block' && replacesContent()) return failure(SOFT_ERRORS.block, 'never');
  if (softError === 'sign-in' && (stored ? replacesContent() : !isSeed && !isSignInUrl(snapshot.url)))
    return SIGN_IN_PAGE;
  if (softError === 'redirect' && stored && replacesContent()) return failure(SOFT_ERRORS.redirect, 'page');
  if (softError === 'empty' && (stored ? stored.blocks.length > 0 : snapshot.links.length === 0))
    return stored ? EMPTY_PAGE : { ...EMPTY_PAGE, retry: 'never' };
  if (!isSeed && hasDirective(snapshot, 'noindex')) return { ...landing, kind: 'noindex', snapshot };
  return { ...landing, ...extraction, kind: 'content', snapshot };
}
