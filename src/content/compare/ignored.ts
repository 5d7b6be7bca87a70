import type { Diff, IgnoredDifference, IgnoreReason, Span } from '../../model/change.js';
import { oneLine } from '../../model/printable.js';
import { shapeOf } from './churn/find.js';
import { editsBetween } from './edits.js';
import type { Entry, View } from './view.js';
import type { Difference } from './word-diff.js';
import { phraseOf } from './words.js';

// Puts into words what a comparison has ignored, so that `why` can show it.

const MOST_KEPT = 8;
const LONGEST_SIDE = 120;
/** A side that is cut keeps this many characters before the first that differs. */
const LEAD = 40;

/** The few differences that are stored. Each reason gets its turn, so that many times cannot crowd out one rule. */
export function sampleOf(all: readonly IgnoredDifference[]): IgnoredDifference[] {
  const counts = new Map<IgnoreReason, number>();
  const ranked = all.map((difference) => {
    const rank = counts.get(difference.reason) ?? 0;
    counts.set(difference.reason, rank + 1);
    return { difference, rank };
  });
  return ranked
    .sort((a, b) => a.rank - b.rank)
    .slice(0, MOST_KEPT)
    .map(({ difference }) => shortened(difference));
}

function shortened({ reason, before, after }: IgnoredDifference): IgnoredDifference {
  let shared = 0;
  while (shared < before.length && before[shared] === after[shared]) shared++;
  const start = Math.max(before.length, after.length) > LONGEST_SIDE ? Math.max(shared - LEAD, 0) : 0;
  const cut = (text: string): string => {
    const end = start + LONGEST_SIDE;
    return oneLine(`${start > 0 ? '…' : ''}${text.slice(start, end)}${text.length > end ? '…' : ''}`);
  };
  return { reason, before: cut(before), after: cut(after) };
}

export function ignoredWords(reason: IgnoreReason, differences: readonly Difference[]): IgnoredDifference[] {
  return differences.map(({ removed, added }) => ({ reason, before: phraseOf(removed), after: phraseOf(added) }));
}

export function ignoredHunks(reason: IgnoreReason, { hunks }: Diff): IgnoredDifference[] {
  return hunks.map(({ spans, targets }) => {
    const edited = spans.some(({ kind }) => kind !== 'kept') ? spans : targets;
    const without = (side: Span['kind']): string =>
      edited.map(({ kind, text }) => (kind === side ? '' : text)).join('');
    return { reason, before: without('added'), after: without('removed') };
  });
}

/** What the views themselves leave out: the text that rules ignore, and the parameters of targets. */
export function ignoredByViews(before: View, after: View): IgnoredDifference[] {
  const byRules = editsBetween(before.ignoredTexts, after.ignoredTexts).map(
    ({ from, to, start, end }): IgnoredDifference => ({
      reason: 'rule',
      before: before.ignoredTexts.slice(from, to).join(' '),
      after: after.ignoredTexts.slice(start, end).join(' '),
    }),
  );
  const [old, fresh] = [writtenTargetsOf(before), writtenTargetsOf(after)];
  const inTargets = [...fresh].flatMap(([steady, written]): IgnoredDifference[] => {
    const earlier = old.get(steady) ?? written;
    return earlier === written ? [] : [{ reason: 'target', before: earlier, after: written }];
  });
  return [...byRules, ...inTargets];
}

function writtenTargetsOf({ entries }: View): Map<string, string> {
  const pairsOf = ({ targets, writtenTargets }: Entry): [string, string][] =>
    targets.map((url, index) => [url, writtenTargets[index] ?? url]);
  return new Map(entries.flatMap(pairsOf));
}

/** The first place where sorting the cards has put another entry. */
export function ignoredOrder(shown: readonly Entry[], sorted: readonly Entry[]): IgnoredDifference[] {
  const at = shown.findIndex(
    (entry, index) => entry !== sorted[index] && shapeOf(entry) !== shapeOf(sorted[index] as Entry),
  );
  return at < 0 ? [] : [{ reason: 'order', before: labelOf(sorted[at] as Entry), after: labelOf(shown[at] as Entry) }];
}

/** Takes the keys of the entries that were set aside. */
export function ignoredRegions(before: View, after: View, keys: ReadonlySet<string>): IgnoredDifference[] {
  const [left = '', joined = ''] = [before, after].map(({ entries }) =>
    entries
      .filter(({ key }) => keys.has(key))
      .map(labelOf)
      .join(' '),
  );
  return keys.size === 0 ? [] : [{ reason: 'region', before: left, after: joined }];
}

function labelOf({ text, key }: Entry): string {
  return text.replaceAll('\t', ' | ') || key;
}
