import type { Content } from '../../model/block.js';
import { groupBy } from '../../model/group-by.js';
import type { Item, ItemChanges } from '../../model/item.js';
import type { Evidence } from '../compare/evidence.js';
import { compareEntries } from '../compare/passages.js';
import { steadyTarget } from '../compare/targets.js';
import type { Entry, View } from '../compare/view.js';
import { type FoundItem, itemOf } from './find.js';
import { type Identity, matchItems } from './match.js';

/** One of two versions that are compared. */
export interface Side {
  readonly content: Content;
  readonly view: View;
  readonly items: readonly FoundItem[];
  /** The indices of the blocks that the diff holds. What differs elsewhere is noise, or is ignored by a rule. */
  readonly edited: ReadonlySet<number>;
}

export interface ComparedItems {
  readonly changes: ItemChanges | null;
  /** The items that have changed, each before and after. */
  readonly pairs: readonly (readonly [FoundItem, FoundItem])[];
}

interface Compared extends Identity {
  readonly found: FoundItem;
  readonly entries: readonly Entry[];
  readonly isEdited: boolean;
}

/** A shorter list that loses its last item has more likely had it replaced. */
const SHORTEST_FIXED = 3;

export function compareItems(before: Side, after: Side, evidence?: Evidence): ComparedItems {
  const [old, fresh] = [new Items(before), new Items(after)];
  const earlierOf = matchItems(old.all, fresh.all);
  const kept = new Set(earlierOf.values());
  const isNews = ({ isEdited, entries }: Compared): boolean => isEdited && entries.length > 0;
  const pairs = [...earlierOf].map(([later, earlier]): [Compared, Compared] => [earlier, later]);
  const [added, gone] = [[] as Compared[], [] as Compared[]];
  // A card that stands alone is not found as an item, so the other version may hold one without knowing.
  for (const item of fresh.all.filter((one) => !earlierOf.has(one) && isNews(one))) {
    if (!old.shows(item, fresh)) added.push(item);
    else for (const earlier of old.loneCopyOf(item)) pairs.push([earlier, item]);
  }
  for (const item of old.all.filter((one) => !kept.has(one) && isNews(one))) {
    if (!fresh.shows(item, old)) gone.push(item);
    else for (const later of fresh.loneCopyOf(item)) pairs.push([item, later]);
  }

  const differs = ([one, other]: readonly [Compared, Compared]): boolean =>
    (one.isEdited || other.isEdited) &&
    one.key !== other.key &&
    compareEntries(one.entries, other.entries, evidence).passages.length > 0;
  const changed = pairs
    .filter(differs)
    .map(([one, other]) => [one.found, other.found] as const)
    .sort((a, b) => a[1].start - b[1].start);
  if (added.length + gone.length + changed.length === 0) return { changes: null, pairs: [] };
  const fallen = displacedAmong(earlierOf);
  const listed = ({ content }: Side, some: readonly Compared[]): Item[] =>
    some.map(({ found }) => itemOf(content, found));
  const displaced = listed(
    before,
    gone.filter(({ found }) => fallen.has(found)),
  );
  const changes = {
    added: listed(after, added),
    removed: listed(
      before,
      gone.filter(({ found }) => !fallen.has(found)),
    ),
    changed: changed.map(([one, other]) => ({
      before: itemOf(before.content, one),
      after: itemOf(after.content, other),
    })),
    ...(displaced.length > 0 && { displaced }),
  };
  return { changes, pairs: changed };
}

/** The items that left the end of a list which kept its length, while as many new ones came further up. */
function displacedAmong(earlierOf: ReadonlyMap<Compared, Compared>): Set<FoundItem> {
  const kept = new Set([...earlierOf].flatMap(([later, earlier]) => [later.found, earlier.found]));
  const lists = new Map([...earlierOf].map(([later, earlier]) => [earlier.found.list, later.found.list]));
  const keptUntil = (list: readonly FoundItem[]): number => list.findLastIndex((item) => kept.has(item)) + 1;
  return new Set(
    [...lists].flatMap(([old, fresh]) => {
      if (old.length !== fresh.length || old.length < SHORTEST_FIXED) return [];
      const pushed = keptUntil(fresh) - keptUntil(old);
      return pushed > 0 ? old.slice(-pushed) : [];
    }),
  );
}

/** One version's items, as they are compared. */
class Items {
  readonly all: readonly Compared[];
  readonly #entries: (Entry | undefined)[] = [];
  #places: Map<string, Entry[]> | undefined;
  #inItems: Uint8Array | undefined;

  constructor(private readonly side: Side) {
    for (const entry of side.view.entries) this.#entries[entry.block] = entry;
    const ranks = new Map(
      side.items.flatMap((item) => (item.list[0] === item ? item.list.map((one, at) => [one, at + 1] as const) : [])),
    );
    this.all = side.items.map((item) => this.#compared(item, ranks.get(item)));
  }

  /** Whether this version has the block that names another version's item, and has it as often. */
  shows({ found }: Compared, other: Items): boolean {
    const key = other.#entries[found.lead]?.key;
    return key !== undefined && this.#placesOf(key).length >= other.#placesOf(key).length;
  }

  /** The blocks that stand for another version's item, if they are no item here. */
  loneCopyOf({ found, entries }: Compared): Compared[] {
    const { content, items } = this.side;
    this.#inItems ??= items.reduce(
      (marks, { start, end }) => marks.fill(1, start, end),
      new Uint8Array(content.blocks.length),
    );
    const key = entries.find(({ block }) => block === found.lead)?.key ?? '';
    const lead = this.#placesOf(key)[0]?.block;
    if (lead === undefined || this.#inItems[lead]) return [];
    const [start, end] = [
      Math.max(found.start + lead - found.lead, 0),
      Math.min(found.end + lead - found.lead, content.blocks.length),
    ];
    return [this.#compared({ ...found, start, end, lead })];
  }

  #placesOf(key: string): readonly Entry[] {
    this.#places ??= groupBy(this.side.view.entries, (entry) => entry.key);
    return this.#places.get(key) ?? [];
  }

  #compared(found: FoundItem, rank?: number): Compared {
    const entries = this.#entries.slice(found.start, found.end).filter((entry) => entry !== undefined);
    const isEdited = entries.some(({ block }) => this.side.edited.has(block));
    // A number that only counts the items changes for all of them when one comes or goes.
    const [numbering = '', number] = /^#?(\d+)(?:[.)]?(?:\t|$)|[.)] )/.exec(entries[0]?.text ?? '') ?? [];
    const [first] = entries;
    if (first && Number(number) === rank)
      entries[0] = {
        ...first,
        text: first.text.slice(numbering.length),
        key: first.key.slice(numbering.length),
        ignored: [],
        count: undefined,
      };
    const joined = (field: 'key' | 'text'): string => entries.map((entry) => entry[field]).join('\n');
    const url = found.url && steadyTarget(found.url, false);
    return { found, entries, isEdited, key: joined('key'), text: joined('text'), title: found.title, url };
  }
}
