import type { Block } from '../../model/block.js';
import type { Stock } from '../../model/fact.js';
import { comparedText } from '../compare/view.js';
import { DISABLED } from '../markdown/options.js';
import type { Stretch } from './prices.js';
import { AVAILABLE, BUY, IN_STOCK, OUT_OF_STOCK, STOCK_LABEL, UNAVAILABLE } from './wording.js';

export interface ShownStock {
  readonly value: Stock;
  /** The index of the block that shows it. */
  readonly block: number;
}

/** A longer sentence is prose, which may speak of stock without stating it. */
const LONGEST_STATEMENT = 70;
const LONGEST_LINE = 300;
/** A question, a condition, or a word on one way of getting the thing. */
const NO_STATEMENT =
  /\?$|^(if|falls|wenn|si) |(pick ?-?up|delivery|shipping|collection) (is )?(currently )?(not |un)available|(not |un)available (for|in|at|to) /i;
const PLAINLY_STOCK =
  /stock|sold|lager|ausverkauft|épuisé|agotado|esaurito|esgotado|voorraad|uitverkocht|[货貨售庫売]|품절|наличии/i;

/**
 * The stock state that a stretch shows: its first statement of one, or else a buy button that works.
 * Without `isForSale`, words such as "not available" may be about anything, and do not count.
 */
export function stockIn(blocks: readonly Block[], stretch: Stretch, isForSale: boolean): ShownStock | undefined {
  let button: ShownStock | undefined;
  for (let index = stretch.start; index < stretch.end; index++) {
    const block = blocks[index] as Block;
    if (block.kind === 'code' || block.text.length > LONGEST_LINE || isChoice(block.text)) continue;
    const text = comparedText(block)
      .replace(/~~[^~]*~~/g, '')
      .replace(stretch.title, '');
    for (const [column, cell] of text.split('\t').entries()) {
      const value = statedIn(cell, stretch.columns?.[column] ?? '', isForSale);
      if (value) return { value, block: index };
    }
    if (!button && isForSale && BUY.test(text) && !text.includes(DISABLED)) button = { value: 'in', block: index };
  }
  return button;
}

/** Whether a text is a stock badge or a buy button, and nothing else. */
export function isStockLabel(text: string): boolean {
  return [OUT_OF_STOCK, IN_STOCK, BUY, STOCK_LABEL].some(
    (words) => words.test(text) && text.replace(words, '').length < 4,
  );
}

/** A `<select>`'s options, of which one may be sold out while the others are not. */
function isChoice(text: string): boolean {
  return text.includes(' / ') && (text.includes(DISABLED) || /\((?:sold|out)|[-–] (?:sold|out)/i.test(text));
}

function statedIn(cell: string, header: string, isForSale: boolean): Stock | undefined {
  if (header !== '' && /^\d+$/.test(cell))
    return STOCK_LABEL.test(header) ? (Number(cell) > 0 ? 'in' : 'out') : undefined;
  for (const clause of cell.split(/[\n·•|。]|[.!] | [-–—] /)) {
    if (clause.length < 1 || clause.length > LONGEST_STATEMENT || NO_STATEMENT.test(clause)) continue;
    if (OUT_OF_STOCK.test(clause) && !/almost|nearly|fast ausverkauft/i.test(clause)) {
      if (isForSale || isPlain(clause)) return 'out';
    } else if (IN_STOCK.test(clause) && (isForSale || isPlain(clause))) return 'in';
    const word = clause.slice(clause.indexOf(':') + 1).trim();
    const [isIn, isOut] = [AVAILABLE.test(word), UNAVAILABLE.test(word)];
    if (!isIn && !isOut) continue;
    const isLabelled = STOCK_LABEL.test(`${header} ${clause.slice(0, clause.indexOf(':') + 1)}`);
    if (isLabelled || (isForSale && word.length > 4)) return isIn ? 'in' : 'out';
  }
  return undefined;
}

function isPlain(clause: string): boolean {
  return PLAINLY_STOCK.test(clause) && clause.length <= LONGEST_STATEMENT / 2;
}
