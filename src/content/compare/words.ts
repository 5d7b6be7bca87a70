import type { Block } from '../../model/block.js';
import { segmentsOf, UNSPACED_SCRIPTS } from '../../model/unspaced.js';
import { MASK, type Phrase, type Range } from './churn/phrase.js';
import { MOMENT } from './dates.js';
import { targetKey } from './targets.js';

export interface Word {
  /** The separator before it. */
  readonly space: string;
  readonly text: string;
  readonly key: string;
  /** The phrase that it is a part of. */
  readonly phrase?: Phrase | undefined;
}

const UNSPACED = `${UNSPACED_SCRIPTS}ー`;
const WIDE_SIGNS = `，。；：！？、（）「」《》【】${MASK}`;
// The segmenter's time grows with the square of a text's length.
const PIECE = new RegExp(`(\\s*)(?:([${UNSPACED}]{1,200})|([${WIDE_SIGNS}]|[^\\s${UNSPACED}${WIDE_SIGNS}]+))`, 'guy');
const CELL_BORDER = ' | ';

/**
 * The first word's space is a line end. No word reaches across the edge of a phrase. Ignored text is one word, and so
 * is each of the `unsplit` ranges.
 */
export function wordsOf(
  { kind, text }: Pick<Block, 'kind' | 'text'>,
  phrases: readonly Phrase[] = [],
  unsplit: readonly Range[] = [],
): Word[] {
  const isOutside = (phrase: Phrase): boolean =>
    !unsplit.some(({ start, end }) => start <= phrase.start && phrase.end <= end);
  const ranges: readonly (Phrase | Range)[] =
    unsplit.length > 0 ? [...phrases.filter(isOutside), ...unsplit].sort((a, b) => a.start - b.start) : phrases;
  const words: Word[] = [];
  let position = 0;
  /** Adds the words from `position` to `end`. */
  const read = (end: number, range?: Phrase | Range): void => {
    if (end === position) return;
    const part = text.slice(position, end);
    const phrase = range && 'kind' in range ? range : undefined;
    const whole = phrase?.kind === 'rule' ? { ...bare(part), key: MASK } : range && !phrase && bare(part);
    const pieces = whole ? [whole] : kind === 'code' ? codeWords(part) : proseWords(part);
    if (kind !== 'code' && pieces[0]?.space === '') prefixed(pieces, /\s/.exec(text[position - 1] ?? '')?.[0] ?? '');
    for (const word of pieces) words.push(phrase ? { ...word, phrase } : word);
    position = end;
  };
  for (const cell of kind === 'row' ? text.split('\t') : [text]) {
    const [first, cellEnd] = [words.length, position + cell.length];
    for (const phrase of ranges.filter(({ start, end }) => start < cellEnd && end > position)) {
      read(Math.max(phrase.start, position));
      read(Math.min(phrase.end, cellEnd), phrase);
    }
    read(cellEnd);
    // An empty cell is a word, or a value could move to another column unseen.
    if (kind === 'row' && cell === '') words.push(bare('∅'));
    const opening = words[first];
    if (opening) words[first] = { ...opening, space: first === 0 ? '\n' : CELL_BORDER };
    position++;
  }
  return words;
}

/** Each parameter is a word, so that a parameter which varies cannot hide a changed path. */
export function targetWordsOf(target: string): Word[] {
  const wordOf = (text: string): Word => ({ ...bare(text), key: targetKey(text) });
  return prefixed(target.split(/(?=[?&#])/).map(wordOf), '\n');
}

export function phraseOf(words: readonly Word[]): string {
  return words.map(({ space, text }, index) => (index === 0 ? text : space + text)).join('');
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

function proseWords(text: string): Word[] {
  const words: Word[] = [];
  let position = 0;
  for (const { 0: moment, index } of text.includes(':') ? text.replaceAll('\n', ' ').matchAll(MOMENT) : []) {
    const before = text.slice(position, index);
    split(before, words);
    words.push({ ...bare(moment), space: before.slice(before.trimEnd().length) });
    position = index + moment.length;
  }
  split(text.slice(position), words);
  return words;
}

function split(text: string, words: Word[]): void {
  for (let match = PIECE.exec(text); match; match = PIECE.exec(text)) {
    const [, space = '', unspaced, other = ''] = match;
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
