import { TARGETS, TEXT } from './aspects.js';
import { shapeOf } from './churn/find.js';
import { alignedEdits, type Edit } from './edits.js';
import { type Evidence, NO_EVIDENCE } from './evidence.js';
import type { Entry } from './view.js';
import { type Difference, type Excused, type WordDiff, wordDiffOf } from './word-diff.js';

/** A run of entries that differs. Text and targets are compared apart, so that splitting a block changes neither. */
export interface Passage extends Edit {
  readonly text: WordDiff;
  readonly targets: WordDiff;
}

export function hasDifferences({ text, targets }: Passage): boolean {
  return text.differences.length + targets.differences.length > 0;
}

export function differencesIn(passages: readonly Passage[]): Difference[] {
  return passages.flatMap(({ text, targets }) => [...text.differences, ...targets.differences]);
}

/** Finds the entries that differ, then the words that differ in them. What is only churn is `excused`. */
export function compareEntries(
  before: readonly Entry[],
  after: readonly Entry[],
  evidence: Evidence = NO_EVIDENCE,
): { passages: Passage[]; excused: Excused[] } {
  const all = alignedEdits(before, after, shapeOf, (one, other) => one.key === other.key).map(
    (edit): Passage => ({
      ...edit,
      text: wordDiffOf(TEXT, [before, after], edit, evidence),
      targets: wordDiffOf(TARGETS, [before, after], edit, evidence),
    }),
  );
  return {
    passages: all.filter(hasDifferences),
    excused: all.flatMap(({ text, targets }) => [...text.excused, ...targets.excused]),
  };
}
