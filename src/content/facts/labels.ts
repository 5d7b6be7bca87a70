import type { Block } from '../../model/block.js';
import {
  ATTRIBUTE,
  DELIVERY,
  FORMER,
  IN_STOCK,
  OTHER_SUM,
  OUT_OF_STOCK,
  PRICE_LABEL,
  PRICE_NOUN,
  STOCK_LABEL,
  UNIT,
  USUAL,
} from './wording.js';

export const LONGEST_LABEL = 30;
const LONGEST_MEASUREMENT = 40;
const LABELS = [PRICE_LABEL, FORMER, USUAL, DELIVERY, OTHER_SUM];

/** Whether a text only says what kind of amount follows, as the first cell of "Price | $40" does. */
export function isAmountLabel(text: string): boolean {
  if (text.length > LONGEST_LABEL || /\d/.test(text)) return false;
  return LABELS.some((words) => {
    if (!words.test(text)) return false;
    const rest = text.replace(/\(.*\)/, '').replace(words, '');
    return !/\p{L}{4}/u.test(rest.replace(PRICE_LABEL, '').replace(/standard|express|current/i, ''));
  });
}

/** Whether a text says that the thing's own price follows, and no fee. */
export function isPriceLabel(text: string): boolean {
  if (text.length > LONGEST_LABEL || DELIVERY.test(text) || OTHER_SUM.test(text)) return false;
  return (PRICE_NOUN.test(text) || /^costs?\b/i.test(text)) && isAmountLabel(text.replace(/^(unit|your) /i, ''));
}

/** Whether a text names a property of a thing, as "Blade length (cm)" does, and "Brand manager" does not. */
export function isAttributeLabel(text: string): boolean {
  if (text.length > LONGEST_LABEL || /\d/.test(text)) return false;
  const words = text.replace(/ ?\(.*\)|[:：]$/g, '').split(' ');
  const last = words.at(-1) as string;
  return isPriceLabel(text) || (words.length <= 2 && (ATTRIBUTE.test(last) || STOCK_LABEL.test(last)));
}

/** Whether a text is only figures and their units, such as "680 g" or "30 × 20 cm (12 in)". */
export function isMeasurement(text: string): boolean {
  if (text.length > LONGEST_MEASUREMENT || !/^[~≈<>≤≥−-]? ?\d/.test(text)) return false;
  return text.match(/\p{L}+/gu)?.every((word) => UNIT.test(word)) ?? false;
}

/** The header of a table whose only other row is the given block, if it has a column for some attribute. */
export function headerOfLoneRow(blocks: readonly Block[], row: number): string[] | undefined {
  const goesOn = (index: number): boolean =>
    blocks[index]?.kind === 'row' && blocks[index].tight === true && blocks[index - 1]?.kind === 'row';
  if (!goesOn(row) || goesOn(row - 1) || goesOn(row + 1)) return undefined;
  const header = (blocks[row - 1] as Block).text.split('\t');
  const [first = ''] = (blocks[row] as Block).text.split('\t', 1);
  // Two rows that each begin with a label are read down, not across.
  if (isAttributeLabel(first) && !IN_STOCK.test(first) && !OUT_OF_STOCK.test(first)) return undefined;
  if (isAmountLabel(first) || header.some((cell) => /^\P{L}*\d/u.test(cell))) return undefined;
  return header.some(isAttributeLabel) ? header : undefined;
}
