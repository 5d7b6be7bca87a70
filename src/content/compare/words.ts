import type { Block } from '../../model/block.js';
import { segmentsOf, UNSPACED_SCRIPTS } from '../../model/unspaced.js';
import { CHURN, MASK } from './churn.js';
import { MOMENT } from './dates.js';
import { targetKey } from './targets.js';
import type { Entry } from './view.js';

export interface Word {
  /** The separator before it. */
  readonly space: string;
  readonly text: string;
  readonly key: string;
}

const UNSPACED = `${UNSPACED_SCRIPTS}ー`;
const WIDE_SIGNS = `，。；：！？、（）「」《》【】${MASK}`;
// The segmenter's time grows with the square of a text's length.
const PIECE = new RegExp(`(\\s*)(?:([${UNSPACED}]{1,200})|([${WIDE_SIGNS}]|[^\\s${UNSPACED}${WIDE_SIGNS}]+))`, 'guy');
const PHRASE = new RegExp(`(${CHURN.source})|${MOMENT.source}`, 'gi');
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, 'u');

export function isUnspaced(text: string): boolean {
  return STARTS_UNSPACED.test(text);
}

/** The first word's space is a line end. */
export function wordsOf({ kind, text }: Pick<Entry, 'kind' | 'text'>): Word[] {
  const words = kind === 'code' ? codeWords(text) : kind === 'row' ? rowWords(text) : proseWords(text);
  return prefixed(words, '\n');
}

/** Each parameter is a word, so that a parameter which varies cannot hide a changed path. */
export function targetWordsOf({ targets }: Entry): Word[] {
  const wordOf = (text: string): Word => ({ ...bare(text), key: targetKey(text) });
  return targets.flatMap((target) => prefixed(target.split(/(?=[?&#])/).map(wordOf), '\n'));
}

function bare(text: string): Word {
  return { space: '', text, key: text };
}

function prefixed(words: Word[], space: string): Word[] {
  if (words[0]) words[0] = { ...words[0], space };
  return words;
}

/** In code, white space is a word like any other. */
function codeWords(text: string): Word[] {
  return (text.match(/\n|[^\S\n]+|\S+/g) ?? []).map(bare);
}

/** An empty cell is a word, or a value could move to another column unseen. */
function rowWords(text: string): Word[] {
  return text.split('\t').flatMap((cell) => prefixed(cell === '' ? [bare('∅')] : proseWords(cell), ' | '));
}

function proseWords(text: string): Word[] {
  const words: Word[] = [];
  let position = 0;
  for (const { 0: phrase, 1: churn, index } of text.replaceAll('\n', ' ').matchAll(PHRASE)) {
    const before = text.slice(position, index);
    split(before, words);
    words.push({ space: before.slice(before.trimEnd().length), text: phrase, key: churn ? MASK : phrase });
    position = index + phrase.length;
  }
  split(text.slice(position), words);
  return words;
}

function split(text: string, words: Word[]): void {
  for (const [, space = '', unspaced, other = ''] of text.matchAll(PIECE)) {
    if (!unspaced) words.push({ space, text: other, key: other });
    else words.push(...prefixed(segmentsOf(unspaced).map(bare), space));
  }
}

/** Whether less than half of the earlier words are still there. */
export function hasLostMost(before: readonly Block[], after: readonly Block[]): boolean {
  const keysOf = (blocks: readonly Block[]): string[] =>
    blocks.flatMap((block) => (block.margin ? [] : wordsOf(block))).map(({ key }) => key);
  const kept = new Set(keysOf(after));
  const words = keysOf(before);
  return words.filter((word) => kept.has(word)).length < words.length / 2;
}
