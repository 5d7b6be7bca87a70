import type { IgnoredDifference } from '../../model/change.js';
import { isUnspaced } from '../../model/unspaced.js';
import { type Aspect, textOfUnits, type Unit } from './aspects.js';
import { alignedEdits, type Edit, editsBetween, shifted } from './edits.js';
import type { Evidence } from './evidence.js';
import { LONG_ENTRY, sharedRuns } from './shared-runs.js';
import type { Entry } from './view.js';
import type { Word } from './words.js';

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

/** A difference that the evidence shows to be no edit, with the earlier entry that it was in. */
export interface Excused extends IgnoredDifference {
  readonly entry: Entry | undefined;
}

export interface WordDiff {
  readonly before: readonly PlacedWord[];
  readonly after: readonly PlacedWord[];
  readonly differences: readonly Difference[];
  readonly excused: readonly Excused[];
}

/** Compares the entries of one passage. Units that differ and have no excuse are compared again, word by word. */
export function wordDiffOf(
  { unitsOf, excuse }: Aspect,
  [old, fresh]: readonly [readonly Entry[], readonly Entry[]],
  passage: Edit,
  evidence: Evidence,
): WordDiff {
  const sides = [old.slice(passage.from, passage.to), fresh.slice(passage.start, passage.end)] as const;
  const shared = sharedRuns(...sides);
  const unitsIn = (entry: Entry): Unit[] => unitsOf(entry, shared.get(entry));
  const before = placed(sides[0].map(unitsIn), passage.from);
  const after = placed(sides[1].map(unitsIn), passage.start);
  const excused: Excused[] = [];
  const unexcused: Edit[] = [];
  for (const { from, to, start, end } of alignedEdits(before.units, after.units, ({ shape }) => shape, haveSameWords)) {
    const [removed, added] = [before.units.slice(from, to), after.units.slice(start, end)];
    const reason = excuse(removed, added, evidence);
    if (reason)
      excused.push({ reason, before: textOfUnits(removed), after: textOfUnits(added), entry: removed[0]?.entry });
    else extend(unexcused, { from: before.at(from), to: before.at(to), start: after.at(start), end: after.at(end) });
  }
  const differences = unexcused
    .flatMap(({ from, to, start, end }) =>
      editsBetween(keysOf(before.words.slice(from, to)), keysOf(after.words.slice(start, end))).map((edit) =>
        differenceOf(shifted(edit, from, start), before.words, after.words, passage.start),
      ),
    )
    .filter((difference) => !isOnlyMarkup(difference));
  return { before: before.words, after: after.words, differences, excused };
}

/** Takes the units of each entry from the `first`. `at` gives the index of a unit's first word. */
function placed(byEntry: Unit[][], first: number): { units: Unit[]; words: PlacedWord[]; at(unit: number): number } {
  const words = byEntry.flatMap((units, offset) => {
    const own = units.flatMap((unit) => unit.words);
    // A long entry is split differently in each comparison, so only its characters give places that can be compared.
    const isLong = (units[0]?.entry.text.length ?? 0) > LONG_ENTRY;
    const widthOf = ({ space, text }: Word): number => (isLong ? space.length + text.length : 1);
    const width = own.reduce((total, word) => total + widthOf(word), 0);
    let passed = 0;
    return own.map((word) => {
      const left = first + offset + passed / width;
      passed += widthOf(word);
      return { space: word.space, text: word.text, key: word.key, left, right: first + offset + passed / width };
    });
  });
  const units = byEntry.flat();
  const starts = [0];
  for (const unit of units) starts.push((starts.at(-1) as number) + unit.words.length);
  return { units, words, at: (unit) => starts[unit] as number };
}

/** Joins an edit to the last one, if they touch. */
function extend(edits: Edit[], edit: Edit): void {
  const last = edits.at(-1);
  if (last?.to === edit.from && last.end === edit.start) edits.splice(-1, 1, { ...last, to: edit.to, end: edit.end });
  else edits.push(edit);
}

function differenceOf(edit: Edit, before: PlacedWord[], after: PlacedWord[], passageStart: number): Difference {
  const added = after.slice(edit.start, edit.end);
  const left = added[0]?.left ?? after[edit.start - 1]?.right ?? passageStart;
  return { ...edit, left, right: added.at(-1)?.right ?? left, removed: before.slice(edit.from, edit.to), added };
}

function keysOf(words: readonly Word[]): string[] {
  return words.map(({ key }) => key);
}

function haveSameWords({ words }: Unit, other: Unit): boolean {
  return words.length === other.words.length && words.every(({ key }, index) => key === other.words[index]?.key);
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
