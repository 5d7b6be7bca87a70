import type { Content } from '../../model/block.js';
import type { Diff, Hunk, Span, TextDiff } from '../../model/change.js';
import { LIMITS } from '../../model/limits.js';
import { withMeaning } from './meaning.js';
import { compareEntries, differencesIn, type Passage } from './passages.js';
import { inOrderOf } from './reorder.js';
import { type Entry, viewOf } from './view.js';
import type { Difference, WordDiff } from './word-diff.js';
import { phraseOf, type Word } from './words.js';

/** A passage of fewer words, such as a price, is shown under the block before it. */
const FEW_WORDS = 6;
/** Characters that are shown on each side of an edit, where the unchanged text is past its limit. */
const CONTEXT = 300;

/** What differs between two versions, churn and the order of cards aside. */
export function diffContents(before: Content, after: Content, ignoreText: readonly string[] = []): Diff {
  const views = [viewOf(before, ignoreText), viewOf(after, ignoreText)] as const;
  const { entries } = views[0];
  const later = inOrderOf(entries, views[1]);
  const { passages } = compareEntries(entries, later);
  return withMeaning(diffOf(passages, entries, later), passages, views, later);
}

export function diffOf(passages: readonly Passage[], before: readonly Entry[], after: readonly Entry[]): TextDiff {
  let section: string | null = null;
  const sections = after.map(({ kind, text }) => {
    if (kind === 'heading') section = text;
    return section;
  });
  const hunks = passages.map(({ start, text, targets }): Hunk => {
    const above = after[start - 1];
    const needsContext = text.after.length > 0 && text.after.length < FEW_WORDS && above && above.kind !== 'heading';
    return {
      section: sections[start - 1] ?? null,
      spans: spansOf(text, needsContext && above.text ? `${above.text.replaceAll('\t', ' | ')}\n` : ''),
      targets: targets.differences.length > 0 ? spansOf(targets, '') : [],
    };
  });
  const inText = passages.flatMap(({ text }) => text.differences);
  const characters = sum(differencesIn(passages), (difference) => larger(difference, lengthOf));
  return {
    hunks,
    wordsAdded: sum(inText, ({ added }) => countWords(added)),
    wordsRemoved: sum(inText, ({ removed }) => countWords(removed)),
    size: sum(passages, sizeOf),
    share: Math.min(1, characters / Math.max(lengthOf(before), lengthOf(after), 1)),
  };
}

function sizeOf({ text, targets }: Passage): number {
  return (
    sum(text.differences, (difference) => Math.max(1, larger(difference, countWords))) || targets.differences.length
  );
}

function sum<Item>(items: readonly Item[], measure: (item: Item) => number): number {
  return items.reduce((total, item) => total + measure(item), 0);
}

function larger({ added, removed }: Difference, measure: (words: readonly Word[]) => number): number {
  return Math.max(measure(added), measure(removed));
}

function countWords(words: readonly Word[]): number {
  return words.filter(({ key }) => /[\p{L}\p{N}]/u.test(key)).length;
}

function lengthOf(items: readonly { readonly key: string }[]): number {
  return sum(items, ({ key }) => key.length + 1);
}

function spansOf({ before, after, differences }: WordDiff, context: string): Span[] {
  const spans: Span[] = [];
  let [kept, position] = [context, 0];
  /** The white space before the next word. After a removal, it is taken from the earlier version. */
  let space: string | undefined = '';
  const keep = (end: number): void => {
    if (end === position) return;
    kept += (space ?? after[position]?.space) + phraseOf(after.slice(position, end));
    space = undefined;
  };
  const add = (kind: Span['kind'], text: string): void => {
    if (text !== '') spans.push({ kind, text });
  };
  for (const { removed, added, to, start, end } of differences) {
    keep(start);
    add('kept', besideEdits(kept + (space ?? (added[0] ?? removed[0])?.space), spans.length > 0, true));
    add('removed', phraseOf(removed));
    add('added', phraseOf(added));
    [kept, position, space] = ['', end, added.length === 0 ? before[to]?.space : undefined];
  }
  keep(after.length);
  add('kept', besideEdits(kept, true, false));
  return spans;
}

/** Cuts a long unchanged text down to the words that follow the edit before it, and those that lead to the next. */
function besideEdits(text: string, followsEdit: boolean, leadsToEdit: boolean): string {
  if (text.length <= LIMITS.unchangedDiffCharacters) return text;
  const head = text.slice(0, CONTEXT).replace(/\s\S{0,40}$|[\uD800-\uDBFF]$/, '');
  const tail = text.slice(-CONTEXT).replace(/^\S{0,40}\s|^[\uDC00-\uDFFF]/, '');
  return `${followsEdit ? `${head} ` : ''}…${leadsToEdit ? ` ${tail}` : ''}`;
}
