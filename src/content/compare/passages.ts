import { MASK } from './churn.js';
import { isDate } from './dates.js';
import { type Edit, editsBetween } from './edits.js';
import type { Entry } from './view.js';
import { isUnspaced, targetWordsOf, type Word, wordsOf } from './words.js';

/** A word with its place in the page, where entry 3 reaches from 3 to 4. */
export interface PlacedWord extends Word {
  readonly left: number;
  readonly right: number;
}

/** Words that took the place of others. Its range is in the later page. */
export interface Difference extends Edit {
  readonly left: number;
  readonly right: number;
  readonly removed: readonly PlacedWord[];
  readonly added: readonly PlacedWord[];
}

export interface WordDiff {
  readonly before: readonly PlacedWord[];
  readonly after: readonly PlacedWord[];
  readonly differences: readonly Difference[];
}

/** A run of entries that differs. Text and targets are compared apart, so that splitting a block changes neither. */
export interface Passage extends Edit {
  readonly text: WordDiff;
  readonly targets: WordDiff;
}

export function keysOf(items: readonly { readonly key: string }[]): string[] {
  return items.map(({ key }) => key);
}

export function hasDifferences({ text, targets }: Passage): boolean {
  return text.differences.length + targets.differences.length > 0;
}

export function differencesIn(passages: readonly Passage[]): Difference[] {
  return passages.flatMap(({ text, targets }) => [...text.differences, ...targets.differences]);
}

/** Finds the entries that differ, then the words that differ in them. */
export function passagesBetween(before: readonly Entry[], after: readonly Entry[]): Passage[] {
  return editsBetween(keysOf(before), keysOf(after))
    .map((edit): Passage => {
      const wordDiff = (split: (entry: Entry) => Word[]): WordDiff =>
        wordDiffOf(placed(before, edit.from, edit.to, split), placed(after, edit.start, edit.end, split), edit);
      return { ...edit, text: wordDiff(wordsOf), targets: wordDiff(targetWordsOf) };
    })
    .filter(hasDifferences);
}

function placed(entries: readonly Entry[], from: number, to: number, split: (entry: Entry) => Word[]): PlacedWord[] {
  return entries.slice(from, to).flatMap((entry, offset) =>
    split(entry).map(({ space, text, key }, index, { length }) => ({
      space,
      text,
      key,
      left: from + offset + index / length,
      right: from + offset + (index + 1) / length,
    })),
  );
}

function wordDiffOf(before: PlacedWord[], after: PlacedWord[], passage: Edit): WordDiff {
  const differences = editsBetween(keysOf(before), keysOf(after))
    .map((edit): Difference => {
      const added = after.slice(edit.start, edit.end);
      const left = added[0]?.left ?? after[edit.start - 1]?.right ?? passage.start;
      return { ...edit, left, right: added.at(-1)?.right ?? left, removed: before.slice(edit.from, edit.to), added };
    })
    .filter((difference) => !isOnlyChurn(difference) && !isOnlyMarkup(difference));
  return { before, after, differences };
}

function isOnlyChurn({ removed, added }: Difference): boolean {
  const isMasked = ({ key }: Word): boolean => key === MASK;
  if (!removed.every(isMasked)) return false;
  // Many sites turn "6 days ago" into a date after a week.
  const hasAged = removed.length === 1 && added.length < 9 && isDate(phraseOf(added));
  return hasAged || added.every(isMasked);
}

/** True if the letters are the same, and only the boundaries of blocks, cells or segmented words differ. */
function isOnlyMarkup({ removed, added }: Difference): boolean {
  const glued = (words: readonly Word[]): string =>
    words
      .map(({ space, key }, index) => {
        const isReal = index > 0 && space === ' ' && !isUnspaced(key) && !isUnspaced(words[index - 1]?.key ?? '');
        return isReal ? ` ${key}` : key;
      })
      .join('');
  return glued(removed) === glued(added);
}

export function phraseOf(words: readonly Word[]): string {
  return words.map(({ space, text }, index) => (index === 0 ? text : space + text)).join('');
}
