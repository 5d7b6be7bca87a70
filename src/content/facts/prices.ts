import type { Block } from '../../model/block.js';
import { remembered } from '../../model/remembered.js';
import { comparedText } from '../compare/view.js';
import { type Amount, amountsIn, figureIn } from './amounts.js';
import { SIGN } from './currencies.js';
import { headerOfLoneRow, isAmountLabel, LONGEST_LABEL } from './labels.js';
import { DELIVERY, FORMER, FREE, FROM, OTHER_SUM, PRICE_LABEL, PRICE_NOUN, THRESHOLD, USUAL } from './wording.js';

/** An amount that may be what something costs now. */
export interface Price extends Pick<Amount, 'value' | 'sign'> {
  readonly written: string;
  /** The index of its block. */
  readonly block: number;
  /** The words that lead up to it. */
  readonly label: string;
  /** How many letters its line has, amounts aside. */
  readonly letters: number;
  /** It is for a kilogram or a month, and so yields to a plain price. */
  readonly isRate: boolean;
}

/** The blocks `[start, end)` that speak of one thing. */
export interface Stretch {
  readonly start: number;
  readonly end: number;
  /** The thing's name, whose words say nothing about its price. */
  readonly title: string;
  /** For a table's row: the header of each cell. */
  readonly columns?: readonly string[] | undefined;
}

const CLAUSE_END = /[\t\n·•|;()（）。，、]|[!?,] |[a-z]{5}\. | [-–—] /;
const LABEL_REACH = 50;
const MAGNITUDE = /^(?:[kKMB]|bn|m)(?![A-Za-zà-ž/²])|^ (?:[mb]illi[oa]|trillion|thousand|Mio|Mrd|Milli)|^[亿億]/;
const RATE = /^ ?(?:\/|(?:per|pro|je|par|por|al|a) (?:\d|mo|me|k|l|oz|g\b|y))/i;
const RANGE = /^ ?(?:[-–—~〜]|to|bis|à|a) ?$/;
const SIGNED = /(?:[+＋] ?|(?:^|[ (])[-−])$/;
const LONE_SIGN = new RegExp(`^(?:${SIGN})$`);
const ANY_SIGN = new RegExp(SIGN);
const LONE_FIGURE = /^\d[\d.,'’ ]*[-–]?$/;
const DELIVERY_PRICE = new RegExp(`(?:${DELIVERY.source}) ?\\S+|\\S+ (?:de |of |di )?(?:${DELIVERY.source})`, 'i');
const TAX_NOTE = /\b(?:incl|inkl|excl|zzgl|plus)\b.*/i;

const namesOtherSum = remembered(readsAsOtherSum);

/** The prices in a stretch, in order, without struck and former prices, fees, savings and ranges. */
export function pricesIn(blocks: readonly Block[], stretch: Stretch, language?: string): Price[] {
  const prices: Price[] = [];
  let above = '';
  for (let index = stretch.start; index < stretch.end; index++) {
    const block = blocks[index] as Block;
    const [whole, taken] = joined(blocks, index, stretch.end);
    const text = whole.replace(stretch.title, '');
    const count = prices.length;
    const cells = text.split('\t');
    const columns = stretch.columns ?? headerOfLoneRow(blocks, index);
    for (let column = 0; column < cells.length; column++) {
      const [cell = '', header] = [cells[column], columns?.[column]];
      const hasFigure = /\d/.test(cell);
      if (hasFigure)
        for (const price of pricesOfLine(cell, header ?? above, header !== undefined, index, language))
          prices.push(price);
      above = hasFigure || cell.length > LONGEST_LABEL ? '' : cell;
    }
    if (prices.length > count || (block.kind === 'heading' && !DELIVERY.test(above))) above = '';
    index += taken;
  }
  return withoutFormer(prices);
}

/** A flex box makes a block each of a price's sign, units and cents. Returns the text, and how many more blocks it took. */
function joined(blocks: readonly Block[], index: number, end: number): [text: string, taken: number] {
  const text = comparedText(blocks[index] as Block);
  if (blocks[index]?.kind === 'code') return ['', 0];
  if (text.length > 10 || !(LONE_FIGURE.test(text) || (text.length < 5 && LONE_SIGN.test(text)))) return [text, 0];
  const [second = '', third = ''] = blocks.slice(index + 1, Math.min(index + 3, end)).map((block) => block.text);
  const cents = (piece: string): string | undefined =>
    /^[⁰¹²³⁴-⁹]{2}$/.test(piece) ? piece : /^[.,]?\d\d$/.test(piece) ? `.${piece.slice(-2)}` : undefined;
  const units = (piece: string): string => piece.replace(/[.,]$/, '');
  if (LONE_SIGN.test(text) && LONE_FIGURE.test(second))
    return cents(third) && !/[.,]\d\d$/.test(second) ? [text + units(second) + cents(third), 2] : [text + second, 1];
  if (!LONE_FIGURE.test(text)) return [text, 0];
  if (cents(second) && LONE_SIGN.test(third)) return [`${units(text)}${cents(second)} ${third}`, 2];
  return LONE_SIGN.test(second) && !LONE_FIGURE.test(third) ? [`${text} ${second}`, 1] : [text, 0];
}

function pricesOfLine(line: string, above: string, isColumn: boolean, block: number, language?: string): Price[] {
  const text = line.includes('~~') ? line.replace(/~~[^~]*~~/g, '·') : line;
  const found = amountsIn(text, language);
  const amounts = found.length === 0 ? bareAmount(text, isColumn ? above : '') : found;
  if (amounts.length === 0) return [];
  const letters = amounts.reduce((sum, { start, end }) => sum - (end - start), text.length);
  return amounts.flatMap(({ value, sign, start, end }, index): Price | [] => {
    const [previous, next] = [amounts[index - 1], amounts[index + 1]];
    const before = text.slice(Math.max(previous?.end ?? 0, start - LABEL_REACH), start);
    const after = text.slice(end, Math.min(next?.start ?? Infinity, end + LABEL_REACH));
    const own = before && (before.split(CLAUSE_END).at(-1) as string).trim();
    const label = start === 0 || (isColumn && own === '') ? above : own;
    if (label !== '' && namesOtherSum(label)) return [];
    if (
      before !== '' &&
      (SIGNED.test(before) || (previous && RANGE.test(before)) || /\d[-–]$|\d ?[x×] ?(de )?$/.test(before))
    )
      return [];
    if (after !== '' && (MAGNITUDE.test(after) || (next && RANGE.test(after)) || isOtherSumBy(after, next))) return [];
    return { value, sign, written: text.slice(start, end), block, label, letters, isRate: RATE.test(after) };
  });
}

/** A number without a sign, in a column headed "Price (€)" or after "Price:". */
function bareAmount(cell: string, header: string): Amount[] {
  const [lead = '', own] = /^([^\d:：]{1,20})[:：] ?/.exec(cell) ?? [];
  const [label, figure] = [own ?? header, cell.slice(lead.length)];
  if (!LONE_FIGURE.test(figure) || !PRICE_NOUN.test(label)) return [];
  return [
    { value: figureIn(figure) as number, sign: ANY_SIGN.exec(label)?.[0] ?? '', start: lead.length, end: cell.length },
  ];
}

function readsAsOtherSum(label: string): boolean {
  const lastOf = label.split(/[:：]/).findLast((part) => part.trim() !== '') ?? '';
  const since = lastOf.replace(/^.*\b(?:now|jetzt|maintenant|ahora)\b/i, '').replace(/\d ?% ?\p{L}+/u, '');
  if (FORMER.test(since) || THRESHOLD.test(since) || OTHER_SUM.test(since)) return true;
  // "Free delivery" is a badge, and the amount after it is the price. "Free delivery from" sets a threshold.
  return (
    DELIVERY.test(label) &&
    !PRICE_LABEL.test(since.replace(/costs?|only|nur/i, '').replace(DELIVERY_PRICE, '')) &&
    (!FREE.test(label) || FROM.test(label))
  );
}

/** Whether the words just after an amount make it a fee or a saving, as in "$5 shipping" and "$10 off". */
function isOtherSumBy(after: string, next: Amount | undefined): boolean {
  const clause = (after.split(CLAUSE_END, 1)[0] as string).replace(TAX_NOTE, '');
  // Words that run up to the next amount are its label.
  if (next && clause === after && !/[+&]|\b(and|or)\b/.test(after)) return false;
  const [word = ''] = /^ ?(?:(?:for|de|di|of|in|flat|standard) )*\p{L}+/u.exec(clause) ?? [];
  if (
    /^ ?(ships?\b|save\b|orders?|spare|liefer(bar|zeit|ung))/i.test(word) ||
    FREE.test(clause.slice(0, word.length + 12))
  )
    return /^以上/.test(clause);
  return DELIVERY.test(word) || OTHER_SUM.test(word) || /^以[上下]/.test(word);
}

/** Of two prices side by side, the higher is the former one, even if nothing strikes it. */
function withoutFormer(prices: Price[]): Price[] {
  if (prices.length < 2) return prices;
  const replaces = (price: Price, other: Price | undefined, later: Price): boolean =>
    other !== undefined &&
    other.value < price.value &&
    other.sign === price.sign &&
    other.isRate === price.isRate &&
    Math.abs(other.block - price.block) <= 2 &&
    (USUAL.test(price.label) ||
      (Math.abs(other.block - price.block) <= 1 &&
        other.value > price.value / 5 &&
        (later.label === '' ? later.letters < 4 || other.block === price.block : isAmountLabel(later.label))));
  return prices.filter(
    (price, at) => !replaces(price, prices[at - 1], price) && !replaces(price, prices[at + 1], prices[at + 1] as Price),
  );
}
