import { type Content, headlineOf, ownText } from '../model/block.js';
import type { Snapshot } from '../model/snapshot.js';
import { hasLostMost } from './compare/words.js';
import { PRICE, STOCK } from './phrases.js';
import { LONGEST_WALL, type Notice, noticeOf, type SoftError } from './soft-error.js';
import { findAll } from './tree.js';

/** A page at one time. The stored snapshot is costly to read, and seldom needed. */
export interface Shown {
  readonly content: Content;
  snapshot(): Snapshot;
}

/**
 * A notice that stands in a stored page's place. A `guess` rests on too little to hold for ever. It has no `kind` if
 * no wording suggests one.
 */
export type Replacement =
  | { readonly certainty: 'sure'; readonly kind: SoftError }
  | { readonly certainty: 'guess'; readonly kind?: SoftError; readonly hasTimer: boolean };

/** With fewer links around its content, a page has no frame to lose. */
const LEAST_FRAME_LINKS = 2;
/** A notice may still link to the home page or the terms. */
const SHARE_OF_FRAME_KEPT = 0.5;
/** A page in the site's frame that says more than this, under a new headline, has been rewritten. */
const LONGEST_APOLOGY = 200;

/** Tells a notice that has taken a stored page's place from an edit that made the page short. */
export function replacementOf(stored: Shown, shown: Shown): Replacement | undefined {
  const text = ownText(shown.content);
  if (text.length > LONGEST_WALL || !hasLostMost(stored.content.blocks, shown.content.blocks)) return undefined;
  const notice = noticeOf(shown.content, shown.snapshot());
  const headline = headlineOf(stored.content.blocks);
  if (headline !== undefined && shown.content.blocks.some((block) => block.text === headline))
    return notice && standsUnderHeadline(notice, ownText(stored.content), text)
      ? { certainty: 'sure', kind: notice.kind }
      : undefined;
  if (notice?.isPlain || notice?.hasPasswordField) return { certainty: 'sure', kind: notice.kind };

  const hasTimer = shown.snapshot().reloads === true && !stored.snapshot().reloads;
  const keepsTitle = shown.content.title === stored.content.title;
  const isStripped = (notice !== undefined || !keepsTitle) && hasLostFrame(stored, shown.snapshot());
  const isApology =
    notice !== undefined && text.length <= LONGEST_APOLOGY && !(keepsTitle && notice.kind === 'sign-in');
  return hasTimer || isStripped || isApology ? { certainty: 'guess', kind: notice?.kind, hasTimer } : undefined;
}

/** A page that keeps its headline may well say "unavailable" of its own subject. An app's error leaves little else. */
function standsUnderHeadline({ kind, opens, hasPasswordField }: Notice, before: string, after: string): boolean {
  const isProduct = (text: string): boolean => PRICE.test(text) || STOCK.test(text);
  if (hasPasswordField) return !PRICE.test(before);
  if (!opens || (isProduct(before) && (isProduct(after) || kind === 'sign-in'))) return false;
  return kind !== 'trouble' || after.length < before.length / 2;
}

/** Whether the links that stood around the content are gone. */
function hasLostFrame(stored: Shown, now: Snapshot): boolean {
  const linksOf = ({ body }: Snapshot): Set<string> =>
    new Set(findAll(body, ({ tag }) => tag === 'a').flatMap(({ attrs }) => attrs?.href ?? []));
  const inContent = new Set(stored.content.blocks.flatMap(({ targets = [], margin }) => (margin ? [] : targets)));
  const frame = [...linksOf(stored.snapshot())].filter((link) => !inContent.has(link));
  const kept = linksOf(now);
  return (
    frame.length >= LEAST_FRAME_LINKS &&
    frame.filter((link) => kept.has(link)).length < frame.length * SHARE_OF_FRAME_KEPT
  );
}
