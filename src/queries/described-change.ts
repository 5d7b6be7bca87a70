import { diffHeadline } from '../content/headline.js';
import { changeHeadline } from '../deliver/headline.js';
import type { Diff, StoredDiff } from '../model/change.js';
import type { ChangeRow } from '../store/changes.js';
import type { Tables } from '../store/store.js';
import { diffBetween } from './version-diff.js';

export type ChangeTables = Tables<'changes' | 'pages' | 'snapshots' | 'templates' | 'versions'>;

export interface DescribedChange extends ChangeRow {
  readonly diff: Diff | null;
  readonly headline: string;
}

/** A stored change with its headline, items and facts, whichever release stored it. */
export function describedChange(store: ChangeTables, change: ChangeRow): DescribedChange {
  const whole = { ...change, diff: change.diff && wholeDiff(store, change, change.diff) };
  return { ...whole, headline: changeHeadline(whole) };
}

/** The first release stored only the words. The rest is found from the two versions, if they are still kept. */
function wholeDiff(store: ChangeTables, { url, title, version }: ChangeRow, stored: StoredDiff): Diff {
  if ('headline' in stored) return stored;
  const id = store.pages.find(url)?.id;
  const [from, to] = id === undefined ? [] : [store.versions.get(id, version - 1), store.versions.get(id, version)];
  const found = id !== undefined && from && to ? diffBetween(store, store.pages.get(id), from, to) : undefined;
  if (found && (found.items || found.facts.length > 0)) return { ...found, ...stored };
  return { ...stored, items: null, facts: [], headline: diffHeadline(title ?? '', stored.hunks, null, []) };
}
