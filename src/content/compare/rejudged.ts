import type { Snapshot } from '../../model/snapshot.js';
import { writeBlocks } from '../markdown/blocks.js';
import { shapeOf } from './churn/find.js';
import { editsBetween } from './edits.js';
import { type View, viewOf } from './view.js';

/** Content with the snapshot that it was read from. */
export interface Sourced {
  readonly view: View;
  readonly snapshot: Snapshot;
}

/**
 * The keys of the entries that both snapshots show unchanged, but that only one extraction keeps.
 * New markup can turn a box from content into boilerplate or back, and that is not an edit.
 */
export function rejudgedKeys(before: Sourced, after: Sourced, ignoreText: readonly string[]): Set<string> {
  const wholePage = ({ snapshot }: Sourced): string[] =>
    viewOf({ title: '', ...writeBlocks([snapshot.body], { isKept: ({ hidden }) => !hidden }) }, ignoreText).entries.map(
      shapeOf,
    );
  const [old, fresh] = [wholePage(before), wholePage(after)];
  const untouched = new Set(old);
  for (const { from, to, start, end } of editsBetween(old, fresh)) {
    for (const shape of [...old.slice(from, to), ...fresh.slice(start, end)]) untouched.delete(shape);
  }
  const onlyIn = ({ view }: Sourced, other: Sourced): string[] => {
    const keptThere = new Set(other.view.entries.map(shapeOf));
    const isRejudged = (shape: string): boolean => untouched.has(shape) && !keptThere.has(shape);
    return view.entries.filter((entry) => isRejudged(shapeOf(entry))).map(({ key }) => key);
  };
  return new Set([...onlyIn(before, after), ...onlyIn(after, before)]);
}
