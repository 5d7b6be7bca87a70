import type { FactChange, Stock } from '../../model/fact.js';
import type { WrittenPrices } from '../../model/fact-text.js';
import type { ComparedItems, Side } from '../items/changes.js';
import type { FoundItem } from '../items/find.js';
import { type Facts, findFacts } from './find.js';

/** A change, with its prices as the page writes them, if it does. */
export interface WrittenChange {
  readonly change: FactChange;
  readonly written?: WrittenPrices;
}

/** The prices and stock states that moved: the page's own, then those of its changed items. */
export function compareFacts(before: Side, after: Side, { pairs }: ComparedItems): WrittenChange[] {
  const found = ({ content, items }: Side, paired: readonly FoundItem[]): ReturnType<typeof findFacts> =>
    findFacts(
      content,
      [...new Set([...items, ...paired])].sort((a, b) => a.start - b.start),
    );
  const old = found(
    before,
    pairs.map(([item]) => item),
  );
  const fresh = found(
    after,
    pairs.map(([, item]) => item),
  );

  /** An edit elsewhere can change which amount is taken for the price. That is no change of price. */
  const isEdit = (one: { block?: number } | undefined, other: { block?: number } | undefined): boolean => {
    const [from, to] = [one?.block, other?.block];
    if (from === undefined && to === undefined) return before.content.data !== undefined;
    return before.edited.has(from ?? -1) || after.edited.has(to ?? -1);
  };
  const between = (item: string | null, one: Facts = {}, other: Facts = {}): WrittenChange[] => {
    const changes: WrittenChange[] = [];
    const [was, is] = [one.price, other.price];
    // A price that is shown is never held against one in the structured data, which may be stale.
    const isComparable =
      was &&
      is &&
      (was.currency === is.currency || was.currency === null || is.currency === null || signOf(was) === signOf(is));
    if (
      isComparable &&
      (was.block === undefined) === (is.block === undefined) &&
      was.value !== is.value &&
      isEdit(was, is)
    )
      changes.push({
        change: { kind: 'price', item, before: was.value, after: is.value, currency: is.currency ?? was.currency },
        written: [was.written, is.written],
      });
    const [from, to] = [stockOf(one, other), stockOf(other, one)];
    if (from && to && from !== to && isEdit(one.stock, other.stock))
      changes.push({ change: { kind: 'stock', item, before: from, after: to, currency: null } });
    return changes;
  };
  return [
    ...between(null, old.page, fresh.page),
    ...pairs.flatMap(([one, other]) => between(other.title, old.items.get(one), fresh.items.get(other))),
  ];
}

function signOf({ written, currency }: NonNullable<Facts['price']>): string | null {
  return written?.replace(/[\d\s.,'’]/g, '') ?? currency;
}

/** Many shops mark only what is sold out, so a price without that mark means that the thing can be had. */
function stockOf({ stock, price }: Facts, other: Facts): Stock | undefined {
  return stock?.value ?? (price && other.stock?.value === 'out' ? 'in' : undefined);
}
