import { type Block, type Content, textOf } from '../../model/block.js';
import type { Item } from '../../model/item.js';
import { hasVersion } from './dated.js';
import { headerOf, isDated, isRow, listsIn } from './lists.js';
import { cardTitles, type Range, rowTitles, type Title } from './titles.js';

/** An item, with its place among a page's blocks. */
export interface FoundItem extends Range, Title {
  /** The items of its list, itself among them. */
  readonly list: readonly FoundItem[];
  /** It is a release or a day's entry, whose amounts are no prices. */
  readonly isDated: boolean;
  /** For a row of a table that has a header: the header's cells. */
  readonly columns: readonly string[] | undefined;
}

/** A page's items, in order. */
export function itemsIn(content: Content, listHeaders?: ReadonlySet<string>): FoundItem[] {
  const { blocks } = content;
  const lists = listsIn(content, listHeaders).map((ranges) => {
    const isTable = isRow(blocks, ranges[0]);
    const titles = (isTable ? rowTitles : cardTitles)(blocks, ranges);
    const columns = isTable ? headerAbove(blocks, (ranges[0] as Range).start) : undefined;
    const list: FoundItem[] = [];
    for (const [at, range] of ranges.entries()) {
      const { title, url, lead } = titles[at] as Title;
      const dated =
        lead === range.start && !blocks[lead]?.targets && isDated(blocks, range) && range.end - range.start > 1;
      const isEntry = dated && (blocks[lead + 1]?.kind !== 'paragraph' || !hasVersion(title));
      if (title !== '')
        list.push({
          start: range.start,
          end: range.end,
          title,
          url: dated ? null : url,
          lead,
          list,
          isDated: isEntry,
          columns,
        });
    }
    return list;
  });
  return lists.flat().sort((a, b) => a.start - b.start);
}

/** The items of two versions. A table that is a list in either is one in both, even with a single row that has no name. */
export function itemsInBoth(before: Content, after: Content): [FoundItem[], FoundItem[]] {
  const headersOf = ({ blocks }: Content, items: readonly FoundItem[]): Set<string> =>
    new Set(items.flatMap((item) => (item === item.list[0] && headerOf(blocks, item.list)) || []));
  const [old, fresh] = [itemsIn(before), itemsIn(after)];
  const [oldHeaders, freshHeaders] = [headersOf(before, old), headersOf(after, fresh)];
  const adds = (some: Set<string>, known: Set<string>): boolean => [...some].some((header) => !known.has(header));
  return [
    adds(freshHeaders, oldHeaders) ? itemsIn(before, freshHeaders) : old,
    adds(oldHeaders, freshHeaders) ? itemsIn(after, oldHeaders) : fresh,
  ];
}

export function itemOf({ blocks }: Content, { title, url, start, end }: FoundItem): Item {
  return { title, url, text: textOf(blocks.slice(start, end)) };
}

function headerAbove(blocks: readonly Block[], row: number): string[] | undefined {
  return blocks[row]?.tight && blocks[row - 1]?.kind === 'row' ? blocks[row - 1]?.text.split('\t') : undefined;
}
