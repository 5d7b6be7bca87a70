import { type Block, type Content, headlineOf, textOf } from '../model/block.js';
import type { Snapshot, SnapshotElement } from '../model/snapshot.js';
import { BLOCK, NOT_FOUND, QUEUE, REDIRECT, SIGN_IN, SIGN_IN_DEMAND, TROUBLE } from './notice-words.js';
import { PRICE, STOCK } from './phrases.js';
import { findAll } from './tree.js';

export const SOFT_ERRORS = {
  empty: 'the page is empty',
  'not-found': 'the page says "not found"',
  trouble: 'the page shows an error in place of content',
  block: 'the site blocks freshet, or asks for a CAPTCHA',
  'sign-in': 'the page asks for a sign-in in place of content',
  redirect: 'the page shows only a redirect notice',
  queue: 'the page shows a waiting room in place of content',
} as const;
export type SoftError = keyof typeof SOFT_ERRORS;

/** What a short page's words or fields suggest, and how far the page itself bears that out. */
export interface Notice {
  readonly kind: SoftError;
  /** It is the first thing that the page says, its headline aside. */
  readonly opens: boolean;
  /** It is all that the page is about, so no earlier version is needed to refuse the page. */
  readonly isPlain: boolean;
  readonly hasPasswordField?: true;
}

/** A longer page is content, even if it is about an error. */
const LONGEST_NOTICE = 400;
/** Block pages, sign-in pages and waiting rooms may be longer, since they come with instructions and small print. */
export const LONGEST_WALL = 1000;
/** A notice comes to its point at once. A sentence that only mentions one has more words around it. */
const MOST_WORDS = { before: 3, after: 7 };
/** A shorter heading may be the site's name, or "Sorry". */
const WORDS_OF_A_HEADLINE = 3;
/** A page with its own headline and this much other text is about something. */
const LEAST_OWN_TEXT = 60;
/** A title, two labels and a link for a forgotten password. */
const LONGEST_BARE_FORM = 100;
const BESIDE_THE_CONTENT = /^(header|nav|aside|footer)$/;

/** Detects a soft error page, by the page alone: one that answers 200, but shows a notice in place of content. A document is never one. */
export function softErrorOf(content: Content, snapshot: Pick<Snapshot, 'body' | 'file'>): SoftError | undefined {
  const notice = snapshot.file ? undefined : noticeOf(content, snapshot);
  return notice?.isPlain ? notice.kind : undefined;
}

export function noticeOf({ blocks: all }: Content, { body }: Pick<Snapshot, 'body'>): Notice | undefined {
  const plain = (kind: SoftError): Notice => ({ kind, opens: true, isPlain: true });
  if (all.length === 0) {
    const form = formIn(body, all);
    return form?.isPlain ? form : plain('empty');
  }
  const blocks = all.filter(({ margin }) => !margin);
  const text = textOf(blocks);
  if (text.length > LONGEST_WALL) return undefined;
  const [first = '', second = ''] = text.split('\n');
  const suggested = [saying('block', BLOCK, blocks), formIn(body, blocks), saying('queue', QUEUE, blocks)];
  if (text.length <= LONGEST_NOTICE) {
    // An app may show its own name first, and the notice as the second heading.
    const isNotFound = NOT_FOUND.test(first) || (blocks[1]?.kind === 'heading' && NOT_FOUND.test(second));
    suggested.push(
      isNotFound ? plain('not-found') : undefined,
      saying('trouble', TROUBLE, blocks),
      saysStock(blocks) ? undefined : saying('sign-in', SIGN_IN_DEMAND, blocks),
      blocks.length <= 2 && REDIRECT.test(text) ? plain('redirect') : undefined,
    );
  }
  return suggested.find((notice) => notice?.isPlain) ?? suggested.find((notice) => notice !== undefined);
}

/** A notice that some wording suggests in the first three lines. */
function saying(kind: SoftError, wording: RegExp, blocks: readonly Block[]): Notice | undefined {
  const text = textOf(blocks);
  const opening = text.split('\n', 3).join('\n');
  if (!wording.test(opening)) return undefined;
  const isDirect = (sentence: string): boolean => {
    const match = wording.exec(sentence);
    if (!match) return false;
    const before =
      sentence
        .slice(0, match.index)
        .split(/[,:;，：–—]| - /)
        .at(-1) ?? '';
    const after = sentence.slice(match.index + match[0].length);
    return !/["“„«‘]$/.test(before) && countWords(before) <= MOST_WORDS.before && countWords(after) <= MOST_WORDS.after;
  };
  const headline = headlineOf(blocks) ?? '';
  const sentences = sentencesOf(text).filter((sentence) => !headline.includes(sentence));
  const isHeadline = sentencesOf(headline).every(isDirect) && headline !== '';
  const ownText = sentences.filter((sentence) => !isDirect(sentence)).join(' ');
  const hasOwnHeadline = !isHeadline && countWords(headline) >= WORDS_OF_A_HEADLINE;
  const isAboutSomething = ownText.length > (hasOwnHeadline ? LEAST_OWN_TEXT : LONGEST_NOTICE);
  const opens = isHeadline || isDirect(sentences[0] ?? '');
  return { kind, opens, isPlain: !isAboutSomething && (opens || sentencesOf(opening).some(isDirect)) };
}

/** A sign-in form that is the main thing on the page, and no box in its frame or offer under a product. */
function formIn(body: SnapshotElement, blocks: readonly Block[]): Notice | undefined {
  if (saysStock(blocks)) return undefined;
  const fields = findAll(
    body,
    ({ tag }) => tag === 'input',
    ({ tag }) => BESIDE_THE_CONTENT.test(tag),
  );
  const text = textOf(blocks);
  const opens = SIGN_IN.test(sentencesOf(text)[0] ?? '');
  if (fields.some(({ attrs }) => attrs?.type === 'password')) {
    const isNamed = SIGN_IN.test(text.length > LONGEST_NOTICE ? text.split('\n', 3).join('\n') : text);
    // In any language, a name and a password with hardly a word around them are a sign-in.
    const typed = fields.filter(({ attrs }) => /^(text|email|tel|password)$/.test(attrs?.type ?? 'text'));
    const isBare = typed.length === 2 && typed[0]?.attrs?.type !== 'password' && text.length <= LONGEST_BARE_FORM;
    return { kind: 'sign-in', opens, isPlain: (isNamed || isBare) && !PRICE.test(text), hasPasswordField: true };
  }
  const asksForName = fields.some(({ attrs }) => attrs?.type === 'email' || attrs?.autocomplete === 'username');
  const isSuggested = asksForName && text.length <= LONGEST_NOTICE && SIGN_IN.test(text);
  return isSuggested ? { kind: 'sign-in', opens, isPlain: opens } : undefined;
}

/** Whether the page begins by saying, say, "Sold out". */
function saysStock(blocks: readonly Block[]): boolean {
  const opening = sentencesOf(textOf(blocks)).slice(0, 3);
  return opening.some((sentence) => countWords(sentence) <= 4 && STOCK.test(sentence));
}

function sentencesOf(text: string): string[] {
  return text.split(/\n|(?<=[.!?])\s+|(?<=[。！？])/).filter((sentence) => sentence !== '');
}

/** Two Chinese characters count as a word. */
function countWords(text: string): number {
  return text.match(/\p{sc=Han}{1,2}|[^\s\p{sc=Han}]*[^\P{L}\p{sc=Han}][^\s\p{sc=Han}]*/gu)?.length ?? 0;
}
