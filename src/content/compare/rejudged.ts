import type { Snapshot } from '../../model/snapshot.js';
import { writeBlocks } from '../markdown/blocks.js';
import { editsBetween } from './edits.js';
import { keysOf } from './passages.js';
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
    keysOf(
      viewOf({ title: '', ...writeBlocks([snapshot.body], { isKept: ({ hidden }) => !hidden }) }, ignoreText).entries,
    );
  const [old, fresh] = [wholePage(before), wholePage(after)];
  const untouched = new Set(old);
  for (const { from, to, start, end } of editsBetween(old, fresh)) {
    for (const key of [...old.slice(from, to), ...fresh.slice(start, end)]) untouched.delete(key);
  }
  const wasKept = new Set(keysOf(before.view.entries));
  const isKept = new Set(keysOf(after.view.entries));
  return new Set([...untouched].filter((key) => wasKept.has(key) !== isKept.has(key)));
}
