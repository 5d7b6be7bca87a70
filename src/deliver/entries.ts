import { placelessHeadline } from '../content/headline.js';
import type { Diff, TextDiff } from '../model/change.js';
import { counted } from '../model/counted.js';
import { groupBy } from '../model/group-by.js';

interface Told {
  readonly url: string;
  readonly kind: string;
  readonly title: string | null;
  readonly headline?: string;
  readonly diff?: (TextDiff & Partial<Diff>) | null;
  readonly group?: string | null;
  readonly movedFrom?: string | null;
  readonly movedTo?: string | null;
}

/** What a person reads as one event: a change, one edit on many pages, or a page that moved. */
export interface Entry<Change extends Told> {
  readonly kind: Change['kind'] | 'moved';
  readonly headline: string;
  /** The change whose page the entry links to. */
  readonly first: Change;
  readonly changes: readonly Change[];
}

/** Each entry stands where its first change does. */
export function entriesOf<Change extends Told>(changes: readonly Change[]): Entry<Change>[] {
  return [...groupBy(changes, eventOf).values()].map(entryOf);
}

/**
 * Like `entriesOf`, for more changes than fit in memory. `joined` gives those of `all` that are in a group or a move.
 * They are read first, and kept without their diffs, since an entry shows only the diff of its first change.
 */
export function* streamEntries<Change extends Told>(
  all: Iterable<Change>,
  joined: Iterable<Change>,
): Generator<Entry<Change>> {
  const members = new Map<unknown, Change[]>();
  for (const change of joined) {
    const known = members.get(eventOf(change)) ?? [];
    known.push({ ...change, diff: null });
    members.set(eventOf(change), known);
  }
  for (const change of all) {
    const some = members.get(eventOf(change));
    // An empty list marks an entry that has been given.
    if (some?.length !== 0) yield entryOf([change, ...(some?.splice(0).slice(1) ?? [])]);
  }
}

function entryOf<Change extends Told>(changes: readonly Change[]): Entry<Change> {
  const first = changes.find(({ movedFrom }) => movedFrom) ?? (changes[0] as Change);
  const headline = first.headline ?? `Page ${first.kind}: ${first.title || first.url}`;
  if (first.movedFrom ?? first.movedTo) return { kind: 'moved', headline, first, changes };
  if (changes.length === 1 && !first.group) return { kind: first.kind, headline, first, changes };
  const pages = changes.length > 1 ? counted(changes.length, 'page') : 'several pages';
  return { kind: first.kind, headline: `On ${pages}: ${sharedHeadline(first)}`, first, changes };
}

/** What one change of a group says of them all. */
export function sharedHeadline({ diff, headline = '' }: Pick<Told, 'diff' | 'headline'>): string {
  return diff ? placelessHeadline({ items: null, facts: [], headline, ...diff }) : headline;
}

/** Equal for the changes of one entry. */
function eventOf(change: Told): unknown {
  const { url, group, movedFrom, movedTo } = change;
  return (movedFrom ?? movedTo) ? `${movedFrom ?? url} ${movedTo ?? url}` : (group ?? change);
}
