import type { Block } from '../../model/block.js';
import type { Stock } from '../../model/fact.js';
import { remembered } from '../../model/remembered.js';
import { comparedText } from '../compare/view.js';
import { DISABLED } from '../markdown/options.js';
import { headerOfLoneRow } from './labels.js';
import type { Stretch } from './prices.js';
import { AVAILABLE, BUY, IN_STOCK, OUT_OF_STOCK, STOCK_LABEL, UNAVAILABLE } from './wording.js';

/** What a stretch shows of stock. */
export interface ShownStock {
  readonly value: Stock;
  /** The index of the block that shows it. */
  readonly block: number;
  /** It is only a buy button that cannot be used, which may be waiting for a size to be chosen. */
  readonly isGuess?: boolean;
}

interface Statement {
  readonly value: Stock;
  /** `plain` words can only mean stock. `loose` ones, such as "not available", do so only of something for sale. */
  readonly kind: 'plain' | 'loose' | 'button';
}

/** A longer sentence is prose, which may speak of stock without stating it. */
const LONGEST_STATEMENT = 70;
const LONGEST_LINE = 300;
/** A question, a condition, or a word on one way of getting the thing. */
const NO_STATEMENT =
  /\?$|^(if|falls|wenn|si) |(pick ?-?up|delivery|shipping|collection) (is )?(currently )?(not |un)available|(not |un)available (for|in|at|to) /i;
const PLAINLY_STOCK =
  /stock|sold|lager|ausverkauft|épuisé|agotado|esaurito|esgotado|voorraad|uitverkocht|[货貨售庫売]|품절|наличии/i;
const NO_WORDS = /^[\d\s.,$€£¥]*$/;
const LABELS = [OUT_OF_STOCK, IN_STOCK, BUY, STOCK_LABEL];

const statementIn = remembered(readStatement);
const isStockColumn = remembered((header) => STOCK_LABEL.test(header));

/** The stock state that a stretch shows: its first statement of one, or else its buy button. */
export function stockIn(blocks: readonly Block[], stretch: Stretch, isForSale: boolean): ShownStock | undefined {
  let button: ShownStock | undefined;
  for (let index = stretch.start; index < stretch.end; index++) {
    const block = blocks[index] as Block;
    if (block.kind === 'code' || block.text.length > LONGEST_LINE || isChoice(block.text)) continue;
    const text = block.markdown.includes('~~') ? comparedText(block).replace(/~~[^~]*~~/g, '') : block.text;
    const cells = text.replace(stretch.title, '').split('\t');
    const columns = stretch.columns ?? headerOfLoneRow(blocks, index);
    for (let column = 0; column < cells.length; column++) {
      const [cell = '', header] = [cells[column], columns?.[column]];
      const found =
        (header && isStockColumn(header) ? answerIn(cell) : undefined) ??
        (NO_WORDS.test(cell) ? undefined : statementIn(cell));
      if (!found || (found.kind !== 'plain' && !isForSale)) continue;
      if (found.kind !== 'button') return { value: found.value, block: index };
      if (button?.value !== 'in') button = { value: found.value, block: index, isGuess: found.value === 'out' };
    }
  }
  return button;
}

/** Whether a text is a stock badge or a buy button, and nothing else. */
export function isStockLabel(text: string): boolean {
  return LABELS.some((words) => words.test(text) && text.replace(words, '').length < 4);
}

/** A `<select>`'s options, of which one may be sold out while the others are not. */
function isChoice(text: string): boolean {
  return text.includes(' / ') && (text.includes(DISABLED) || /\((?:sold|out)|[-–] (?:sold|out)/i.test(text));
}

/** A count, a yes or a no, under a label that asks for stock. */
function answerIn(text: string): Statement | undefined {
  if (UNAVAILABLE.test(text)) return { value: 'out', kind: 'plain' };
  return AVAILABLE.test(text) || /^[1-9]\d*\+?$/.test(text) ? { value: 'in', kind: 'plain' } : undefined;
}

function readStatement(cell: string): Statement | undefined {
  for (const clause of cell.split(/[\n·•|。]|[.!] | [-–—] /)) {
    if (clause.length > LONGEST_STATEMENT || NO_STATEMENT.test(clause)) continue;
    const [label = '', rest] = clause.split(/[:：]/);
    const answer = rest !== undefined && STOCK_LABEL.test(label) ? answerIn(rest.trim()) : undefined;
    if (answer) return answer;
    const kind = PLAINLY_STOCK.test(clause) && clause.length <= LONGEST_STATEMENT / 2 ? 'plain' : 'loose';
    if (OUT_OF_STOCK.test(clause) && !/almost|nearly|fast ausverkauft/i.test(clause)) return { value: 'out', kind };
    if (IN_STOCK.test(clause)) return { value: 'in', kind };
    const word = /\p{L}{5}/u.test(clause) ? answerIn(clause.trim()) : undefined;
    if (word) return { value: word.value, kind: 'loose' };
  }
  return BUY.test(cell) ? { value: cell.includes(DISABLED) ? 'out' : 'in', kind: 'button' } : undefined;
}
