import { counted } from '../model/counted.js';
import { groupBy } from '../model/group-by.js';

interface Told {
  readonly url: string;
  readonly kind: string;
  readonly title: string | null;
  readonly headline?: string;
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
  const keyOf = (change: Change): unknown =>
    change.movedTo ? `move ${change.movedFrom} ${change.movedTo}` : (change.group ?? change);
  return [...groupBy(changes, keyOf).values()].map((some) => {
    const first = some.find(({ url, movedTo }) => url === movedTo) ?? (some[0] as Change);
    const headline = first.headline ?? `Page ${first.kind}: ${first.title || first.url}`;
    if (first.movedTo) return { kind: 'moved', headline, first, changes: some };
    return {
      kind: first.kind,
      headline: some.length > 1 ? `On ${counted(some.length, 'page')}: ${headline}` : headline,
      first,
      changes: some,
    };
  });
}
