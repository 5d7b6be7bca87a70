import { type Block, type Diff, type Hunk, markdownOf, type Span } from '../model/block.js';
import { blockKey } from './compare.js';
import { type Edit, editsBetween, splitWords } from './edits.js';

/** Finds the blocks that differ, then the words that differ in their Markdown. */
export function diffBlocks(before: readonly Block[], after: readonly Block[]): Diff {
  let section: string | null = null;
  const sections = after.map((block) => {
    if (block.kind === 'heading') section = block.text;
    return section;
  });
  const hunks = editsBetween(before.map(blockKey), after.map(blockKey)).map(
    ({ from, to, start, end }): Hunk => ({
      section: sections[start - 1] ?? null,
      spans: diffWords(markdownOf(before.slice(from, to)), markdownOf(after.slice(start, end))),
    }),
  );
  const count = (kind: Span['kind']): number =>
    hunks
      .flatMap((hunk) => hunk.spans.filter((span) => span.kind === kind))
      .flatMap((span) => splitWords(span.text))
      .filter((word) => /[\p{L}\p{N}]/u.test(word)).length;
  return { hunks, wordsAdded: count('added'), wordsRemoved: count('removed') };
}

function diffWords(beforeText: string, afterText: string): Span[] {
  const [before, after] = [splitWords(beforeText), splitWords(afterText)];
  const edits: Edit[] = [];
  for (const edit of editsBetween(before, after)) {
    const last = edits.at(-1);
    // Edits with only a space between them read better as one phrase.
    if (last && after.slice(last.end, edit.start).join('') === ' ')
      edits[edits.length - 1] = { ...last, to: edit.to, end: edit.end };
    else edits.push(edit);
  }
  const spans: Span[] = [];
  const add = (kind: Span['kind'], words: readonly string[]): void => {
    if (words.length > 0) spans.push({ kind, text: words.join('') });
  };
  let position = 0;
  for (const { from, to, start, end } of edits) {
    add('kept', after.slice(position, start));
    add('removed', before.slice(from, to));
    add('added', after.slice(start, end));
    position = end;
  }
  add('kept', after.slice(position));
  return spans;
}
