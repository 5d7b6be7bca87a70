import type { Diff, TextDiff } from '../../model/change.js';
import { compareFacts } from '../facts/changes.js';
import { nameOf } from '../facts/page-name.js';
import { diffHeadline } from '../headline.js';
import { compareItems, type Side } from '../items/changes.js';
import { type FoundItem, itemsInBoth } from '../items/find.js';
import type { Evidence } from './evidence.js';
import type { Passage } from './passages.js';
import type { Entry, View } from './view.js';

/**
 * Adds to a word diff what its passages mean: the items and facts that differ, and a headline.
 * `later` is the later view's entries, in the order that the passages were found in.
 */
export function withMeaning(
  words: TextDiff,
  passages: readonly Passage[],
  [earlierView, laterView]: readonly [View, View],
  later: readonly Entry[],
  evidence?: Evidence,
): Diff {
  if (passages.length === 0)
    return { ...words, items: null, facts: [], headline: diffHeadline('', words.hunks, null, []) };
  const [earlierItems, laterItems] = itemsInBoth(earlierView.content, laterView.content);
  const sideOf = (view: View, items: readonly FoundItem[], edited: readonly Entry[]): Side => ({
    content: view.content,
    view,
    items,
    edited: new Set(edited.map(({ block }) => block)),
  });
  const before = sideOf(
    earlierView,
    earlierItems,
    passages.flatMap(({ from, to }) => earlierView.entries.slice(from, to)),
  );
  const after = sideOf(
    laterView,
    laterItems,
    passages.flatMap(({ start, end }) => later.slice(start, end)),
  );
  const items = compareItems(before, after, evidence);
  const facts = compareFacts(before, after, items);
  return {
    ...words,
    items: items.changes,
    facts: facts.map(({ change }) => change),
    headline: diffHeadline(nameOf(after.content), words.hunks, items.changes, facts),
  };
}
