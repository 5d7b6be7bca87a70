import type { Snapshot } from '../../model/snapshot.js';
import { tokensOf } from '../../model/text.js';
import { writeBlocks } from '../markdown/blocks.js';
import { shapeOf } from './churn/find.js';
import { editsBetween } from './edits.js';
import { type Entry, type View, viewOf } from './view.js';

/** A shorter word of an alphabet is in almost any text. */
const TELLING = /.{4}|[\d\p{Lo}]/u;

/** Content with the snapshot that it was read from. */
export interface Sourced {
  readonly view: View;
  readonly snapshot: Snapshot;
}

/**
 * The keys of the entries that both snapshots show unchanged, but that the two extractions keep differently.
 * New markup can turn a box from content into boilerplate or back, and that is not an edit.
 */
export function rejudgedKeys(before: Sourced, after: Sourced, ignoreText: readonly string[]): Set<string> {
  // Nothing in a document is judged to be boilerplate.
  if (before.snapshot.file && after.snapshot.file) return new Set();
  const wholePage = ({ snapshot }: Sourced): readonly Entry[] =>
    viewOf({ title: '', ...writeBlocks([snapshot.body], { isKept: ({ hidden }) => !hidden }) }, ignoreText).entries;
  const [old, fresh] = [wholePage(before), wholePage(after)];
  const inContent = differing(before.view.entries, after.view.entries, keyOf);
  if (!reachesContent(differing(old, fresh, keyOf), inContent, [before.view, after.view]))
    return new Set(inContent.map(keyOf));

  const untouched = new Set(old.map(shapeOf));
  for (const entry of differing(old, fresh, shapeOf)) untouched.delete(shapeOf(entry));
  const onlyIn = ({ view }: Sourced, other: Sourced): string[] => {
    const keptThere = new Set(other.view.entries.map(shapeOf));
    const isRejudged = (shape: string): boolean => untouched.has(shape) && !keptThere.has(shape);
    return view.entries.filter((entry) => isRejudged(shapeOf(entry))).map(keyOf);
  };
  return new Set([...onlyIn(before, after), ...onlyIn(after, before)]);
}

/**
 * Whether what differs in the whole page can account for any of what differs in its content. An extraction may keep
 * only a part of a line, so one telling word in common is enough.
 */
function reachesContent(inPage: readonly Entry[], inContent: readonly Entry[], views: readonly View[]): boolean {
  if (inPage.length === 0) return false;
  const kept = new Set(views.flatMap(({ entries }) => entries.map(keyOf)));
  if (inPage.some(({ key }) => kept.has(key))) return true;
  const edited = inPage.map(({ text }) => text.toLowerCase()).join(' ');
  const isEdited = (token: string): boolean => edited.includes(token);
  return inContent.some(({ text }) => {
    const tokens = tokensOf(text);
    return tokens.every(isEdited) || tokens.some((token) => TELLING.test(token) && isEdited(token));
  });
}

/** The entries of both sides that the other side does not have in that place. */
function differing(before: readonly Entry[], after: readonly Entry[], termOf: (entry: Entry) => string): Entry[] {
  const edits = editsBetween(before.map(termOf), after.map(termOf));
  return edits.flatMap(({ from, to, start, end }) => [...before.slice(from, to), ...after.slice(start, end)]);
}

function keyOf({ key }: Entry): string {
  return key;
}
