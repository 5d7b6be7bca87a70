import type { Block } from '../../model/block.js';
import { amountsIn } from '../facts/amounts.js';
import { headerOfLoneRow, isAmountLabel, isAttributeLabel, isMeasurement, isPriceLabel } from '../facts/labels.js';
import { NAME_LABEL } from '../facts/wording.js';
import { hasDate, hasVersion } from './dated.js';
import { isName, type Range } from './titles.js';

/** A run that only looks like a list: it gives the attributes of one thing, such as its price, weight and stock. */
export interface Attributes {
  readonly hasPrice: boolean;
}

const MOST_ATTRIBUTES = 40;
/** A label and its value take a block each at most, and a former price may take a third. */
const MOST_BLOCKS = 3;
const LONGEST_PRICE = 60;
const LEADS_WITH_LINK = /^[\s|>*-]*(\d+\. )?\**\[/;

/** Reads a run as one thing's attributes, across or down, if it is that. `pageName` is the name of the page's subject. */
export function attributesIn(
  blocks: readonly Block[],
  run: readonly Range[],
  pageName: string,
): Attributes | undefined {
  const last = run.at(-1);
  if (!last || run.length > MOST_ATTRIBUTES) return undefined;
  const header = headerOfLoneRow(blocks, last.start);
  return header ? across(header, blocks[last.start] as Block, pageName) : down(blocks, run);
}

/** A table's only row is an item if a cell names it, as "Mug" does under "Product". Otherwise it speaks of the page. */
function across(header: readonly string[], row: Block, pageName: string): Attributes | undefined {
  const priceColumn = header.findIndex(isPriceLabel);
  const namesRow = (cell: string, column: number): boolean => {
    const label = header[column] ?? '';
    if (cell.toLowerCase() === pageName.toLowerCase() || isAttributeLabel(label) || isAmountLabel(label)) return false;
    if (NAME_LABEL.test(label)) return cell !== '';
    // A list names a thing before it prices it, or links to it.
    if (priceColumn >= 0 && column > priceColumn && !row.markdown.includes(`[${cell}](`)) return false;
    return (isName(cell) && !isMeasurement(cell)) || (column === 0 && (hasDate(cell) || hasVersion(cell)));
  };
  return row.text.split('\t').some(namesRow) ? undefined : { hasPrice: priceColumn >= 0 };
}

/** Pairs of a label and a value are attributes if one is labelled as the price, or most labels name an attribute. */
function down(blocks: readonly Block[], run: readonly Range[]): Attributes | undefined {
  const pairs = new Map<string, string>();
  for (const { start, end } of run) {
    const { kind, markdown } = blocks[start] as Block;
    if (end - start > MOST_BLOCKS || kind === 'heading' || LEADS_WITH_LINK.test(markdown)) return undefined;
    const [first = '', ...more] = blocks.slice(start, end).map(({ text }) => text);
    const [label = '', ...values] = first.split(kind === 'row' ? /\t+/ : /[:：]/).filter(Boolean);
    // A wider table compares several things, and a label that comes twice speaks of two.
    if ((kind === 'row' && values.length > 1) || pairs.has(label)) return undefined;
    const value = [...values, ...more].join(' ');
    if (value !== '') pairs.set(label, value);
  }
  const isFigure = (value: string): boolean =>
    value.length <= LONGEST_PRICE && (amountsIn(value).length > 0 || /^[\d.,'’ ]+$/.test(value));
  const hasPrice = [...pairs].some(([label, value]) => isPriceLabel(label) && isFigure(value));
  if (!hasPrice) {
    const known = [...pairs.keys()].filter(isAttributeLabel).length;
    if (known < 2 || 2 * known < run.length) return undefined;
  }
  const otherProducts = [...pairs].filter(([label, value]) => !isAmountLabel(label) && amountsIn(value).length > 0);
  return otherProducts.length > 1 ? undefined : { hasPrice };
}
