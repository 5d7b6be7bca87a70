import type { LoadResult, Route } from '../browser/renderer.js';
import { hasLostMost } from '../content/compare/words.js';
import { extract } from '../content/extract.js';
import { SOFT_ERRORS, softErrorOf } from '../content/soft-error.js';
import { type Content, textOf } from '../model/block.js';
import { type Failure, failure } from '../model/failure.js';
import type { Inputs } from '../model/inputs.js';
import type { Via } from '../model/page.js';
import type { PageRules } from '../model/rules.js';
import type { Snapshot } from '../model/snapshot.js';
import { type Address, addressOf, siteOf } from '../model/url.js';
import { isSignInUrl } from '../site/sign-out.js';
import { inputFailure, ownFaults } from './input-faults.js';

interface Landing {
  /** Where the load ended, after any redirects. */
  readonly address: Address;
  readonly status: number;
  readonly via: Via;
  readonly inputs: Inputs | undefined;
  readonly route?: Route | undefined;
}

export interface ContentReading extends Landing {
  readonly kind: 'content';
  readonly snapshot: Snapshot;
  /** With all its margins. */
  readonly content: Content;
  readonly rules: PageRules;
}

/** What one load says about a page. */
export type Reading =
  | ContentReading
  | (Landing & { readonly kind: 'noindex'; readonly snapshot: Snapshot })
  | (Landing & { readonly kind: 'file'; readonly mediaType: string; readonly fingerprint: string })
  | (Landing & { readonly kind: 'gone'; readonly reason: string })
  | (Landing & { readonly kind: 'redirect' });

export interface ReadingContext {
  rulesFor(url: string): PageRules;
  readonly isSeed: boolean;
  /** The page's latest version. */
  readonly stored: Content | undefined;
  /** The URL that was asked for, if freshet is signed in there. No sign-in page is then a page. */
  readonly signedInAt?: string | undefined;
}

const SIGN_IN = failure(SOFT_ERRORS['sign-in'], 'never', 'sign-in');
/** With less text, a page whose data was refused is only the app's frame. */
const LEAST_TEXT = 100;
export const EMPTY_PAGE: Failure = failure(SOFT_ERRORS.empty, 'page');

export function hasDirective({ directives }: Snapshot, directive: 'noindex' | 'nofollow'): boolean {
  return directives.includes(directive) || directives.includes('none');
}

/** Tells content from what only stands in its place. */
export function read(result: LoadResult, context: ReadingContext): Reading | Failure {
  if (result.kind === 'failure') return result;
  const { url, status } = result.kind === 'page' ? result.snapshot : result;
  const address = addressOf(url);
  if (!address) return failure('redirects to an address that is no web URL, or is too long', 'never');
  if (context.signedInAt && isSignInUrl(url) && !isSignInUrl(context.signedInAt)) return SIGN_IN;
  const landing = { address, status, via: result.via, inputs: result.inputs };
  switch (result.kind) {
    case 'page':
      return readSnapshot(result.snapshot, { ...landing, route: result.route }, context);
    case 'gone':
      return { ...landing, kind: 'gone', reason: `HTTP ${status}` };
    default:
      return result.kind === 'redirect' && context.stored && isSignInUrl(url) ? SIGN_IN : { ...result, ...landing };
  }
}

function readSnapshot(
  snapshot: Snapshot,
  landing: Landing,
  { rulesFor, isSeed, stored, signedInAt }: ReadingContext,
): Reading | Failure {
  const rules = rulesFor(landing.address.url);
  const content = extract(snapshot, rules);
  const softError = softErrorOf(content, snapshot);
  // A status page may well say "unavailable"; a notice in place of content also takes most of the words away.
  const replacesContent = (): boolean => !stored || hasLostMost(stored.blocks, content.blocks);
  const [fault] = ownFaults(snapshot);

  const isRefused = snapshot.failedInputs.some(
    ({ endpoint, wasRefused }) => wasRefused && siteOf(endpoint) === siteOf(snapshot.url),
  );
  const isBare = (): boolean => softError !== undefined || textOf(content.blocks).length < LEAST_TEXT;
  if (signedInAt && (softError === 'sign-in' || (isRefused && isBare() && replacesContent()))) return SIGN_IN;
  // Many apps draw "not found" whatever kept their data away.
  if (fault && (softError === 'not-found' || softError === 'empty')) return inputFailure(fault);
  if (softError === 'not-found') return { ...landing, kind: 'gone', reason: SOFT_ERRORS[softError] };
  if (softError === 'trouble' && replacesContent()) return failure(SOFT_ERRORS.trouble, 'page');
  if (softError === 'block' && replacesContent()) return failure(SOFT_ERRORS.block, 'never');
  if (softError === 'sign-in' && (stored ? replacesContent() : !isSeed && !isSignInUrl(snapshot.url))) return SIGN_IN;
  if (softError === 'redirect' && stored && replacesContent()) return failure(SOFT_ERRORS.redirect, 'page');
  if (softError === 'empty' && (stored ? stored.blocks.length > 0 : snapshot.links.length === 0))
    return stored ? EMPTY_PAGE : { ...EMPTY_PAGE, retry: 'never' };
  if (!isSeed && hasDirective(snapshot, 'noindex')) return { ...landing, kind: 'noindex', snapshot };
  return { ...landing, kind: 'content', snapshot, content, rules };
}
