import { hasLostMost } from '../content/compare/words.js';
import type { Extraction } from '../content/extraction.js';
import { SIGN_IN } from '../content/notice-words.js';
import { replacementOf, type Shown } from '../content/replacement.js';
import { LONGEST_WALL, SOFT_ERRORS, type SoftError } from '../content/soft-error.js';
import { type Content, headlineOf, ownText, textOf } from '../model/block.js';
import { includesDirective } from '../model/directives.js';
import { DAY } from '../model/duration.js';
import { type Failure, failure } from '../model/failure.js';
import { oneLine } from '../model/printable.js';
import type { LightSnapshot, Snapshot } from '../model/snapshot.js';
import { siteOf } from '../model/url.js';
import { isSignInUrl } from '../site/sign-out.js';
import { unpack } from '../store/packing.js';
import type { Extracted, Landing } from '../visit/results.js';

/** What is known of the page that was asked for. */
export interface Expected {
  readonly isSeed: boolean;
  /** freshet is signed in there, so a sign-in page can only mean that it was turned away. */
  readonly isSignedIn: boolean;
  stored(): StoredPage | undefined;
}

/** A page's latest version, and how its visits have gone since. */
export interface StoredPage extends Shown {
  /** The latest visits in a row that failed, if the last did for this reason, and how many of the host's pages did. */
  failuresFor(reason: string): { visits: number; duration: number; pages: number };
}

export const SIGN_IN_PAGE: Failure = failure(SOFT_ERRORS['sign-in'], 'never', 'sign-in');
export const EMPTY_PAGE: Failure = failure(SOFT_ERRORS.empty, 'page');
const REFUSALS: Partial<Record<SoftError, Failure>> = {
  trouble: failure(SOFT_ERRORS.trouble, 'page'),
  block: failure(SOFT_ERRORS.block, 'never', 'blocked'),
  'sign-in': SIGN_IN_PAGE,
  redirect: failure(SOFT_ERRORS.redirect, 'page'),
  queue: failure(SOFT_ERRORS.queue, 'never'),
};
/** What is only guessed to be a notice is the page's new content once it has outlasted this many visits. */
const VISITS_TO_BELIEVE = 3;
/** A notice that so many pages show, or that reloads itself, must also last a day. */
const PAGES_WITH_ONE_NOTICE = 3;
/** With less text than this, a page whose data did not come is only the app's empty shell. */
const LEAST_TEXT = 100;

export function hasDirective({ directives }: LightSnapshot, directive: 'noindex' | 'nofollow'): boolean {
  return includesDirective(directives, directive);
}

/** The site's own scripts and data that failed to load. A refusal, or another site's failure, is too common to count. */
export function ownFaults({ url, failedInputs }: LightSnapshot): string[] {
  return failedInputs
    .filter(({ endpoint, wasRefused }) => !wasRefused && siteOf(endpoint) === siteOf(url))
    .map(({ endpoint }) => endpoint);
}

export function inputFailure(endpoint: string): Failure {
  return failure(`the page could not load ${endpoint}`, 'page');
}

/** Tells real content from a soft error page: one that answers 200, but shows an error, a block or a sign-in form. */
export function classify(
  snapshot: LightSnapshot,
  extraction: Extraction,
  landing: Landing,
  { isSeed, isSignedIn, stored: readStored }: Expected,
): Extracted | Failure {
  const { softError, content } = extraction;
  const text = ownText(content);
  const stored = text.length <= LONGEST_WALL ? readStored() : undefined;
  const replacesContent = (): boolean => !stored || hasLostMost(stored.content.blocks, content.blocks);
  const isRefused = snapshot.failedInputs.some(
    ({ endpoint, wasRefused }) => wasRefused && siteOf(endpoint) === siteOf(snapshot.url),
  );
  const isBare = (): boolean => softError !== undefined || textOf(content.blocks).length < LEAST_TEXT;
  const [fault] = ownFaults(snapshot);

  if (isSignedIn && (softError === 'sign-in' || (isRefused && isBare() && replacesContent()))) return SIGN_IN_PAGE;
  // Many apps show "not found" whenever their data does not come, whatever the cause.
  if (fault && (softError === 'not-found' || softError === 'empty')) return inputFailure(fault);
  // Others draw the error's own reply, in any wording. A real page that is as short still has a heading.
  if (fault && !stored && !softError && isBare() && !headlineOf(content.blocks)) return inputFailure(fault);
  if (softError === 'not-found') return { ...landing, kind: 'gone', reason: SOFT_ERRORS[softError] };
  if (softError === 'empty' && (stored ? stored.content.blocks.length > 0 : snapshot.links.length === 0))
    return stored ? EMPTY_PAGE : { ...EMPTY_PAGE, retry: 'never' };
  // A form at a sign-in URL hides no page, so it is left out without counting as a failure.
  if (softError === 'sign-in' && !stored && !isSeed && isSignInUrl(snapshot.url))
    return { ...landing, kind: 'noindex', snapshot, isSignInForm: true };
  const mayBeWanted = softError === 'redirect' || (softError === 'sign-in' && isSeed);
  const refusal = stored ? refusalOfRevisit(stored, extraction) : softError && !mayBeWanted && REFUSALS[softError];
  if (refusal) return refusal;
  if (!isSeed && hasDirective(snapshot, 'noindex')) return { ...landing, kind: 'noindex', snapshot };
  return { ...landing, ...extraction, kind: 'content', snapshot };
}

/** Whether a page that its URL suggests to be a sign-in page could be one, even if it only has a button. */
export function mayBeSignInPage({ content, softError }: Extraction): boolean {
  const text = ownText(content);
  return softError !== undefined || (text.length <= LONGEST_WALL && SIGN_IN.test(`${content.title}\n${text}`));
}

function refusalOfRevisit(stored: StoredPage, { content, packedSnapshot }: Extraction): Failure | undefined {
  // Only a page that has lost most of its text is unpacked.
  let whole: Snapshot | undefined;
  const snapshot = (): Snapshot => {
    whole ??= unpack<Snapshot>(packedSnapshot);
    return whole;
  };
  const replacement = replacementOf(stored, { content, snapshot });
  if (!replacement) return undefined;
  const refusal = replacement.kind ? REFUSALS[replacement.kind] : unknownNotice(content);
  if (!refusal || replacement.certainty === 'sure') return refusal;
  const { visits, duration, pages } = stored.failuresFor(refusal.reason);
  const isLikelyNotice = replacement.hasTimer || pages >= PAGES_WITH_ONE_NOTICE;
  return visits >= VISITS_TO_BELIEVE && (!isLikelyNotice || duration >= DAY) ? undefined : refusal;
}

/** The reason quotes the notice without its figures, and so is the same on every page and at every visit that shows it. */
function unknownNotice({ blocks }: Content): Failure {
  const opening = oneLine(headlineOf(blocks) ?? textOf(blocks)).replace(/\p{Nd}[\p{Nd}.,:]*/gu, '…');
  return failure(`the page shows a short notice in place of content: "${opening.slice(0, 60)}"`, 'never');
}
