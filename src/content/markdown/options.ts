import { oneLine } from '../../model/printable.js';
import type { SnapshotElement } from '../../model/snapshot.js';
import { PRICE } from '../phrases.js';
import { findAll, visibleText } from '../tree.js';

export const DISABLED = ' (disabled)';

const MOST_OPTIONS = 30;
const MOST_EXCEPTIONS = 10;
const STOCK = /sold out|out of stock|unavailable|not available|fully booked|ausverkauft|épuisé|agotado|售罄|缺货/i;
const MONTH = '(jan|feb|fév|m[aä]r|a[pvb]r|ma[iy]|jui?[nl]|aug|sep|o[ck]t|nov|d[eé][cz])';
const DATE = new RegExp(
  `\\d[-/.]\\d\\d?[-/.]\\d|^(19|20)\\d\\d$|\\d[月日]|\\b(${MONTH}|mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]? \\d|\\d(\\.|[a-z]{2})? ${MONTH}`,
  'i',
);
/** The share of options that decides what a list is. */
const MOST = 0.6;

interface Option {
  readonly label: string;
  readonly value: string;
  readonly isDisabled: boolean;
}

/** A `<select>` as text. Which option is chosen is the visitor's business, and is not written. */
export function optionsText(select: SnapshotElement, isKept: (element: SnapshotElement) => boolean): string {
  const options = findAll(select, ({ tag }) => tag === 'option')
    .filter(isKept)
    .map((option) => optionOf(option, select))
    .filter(({ label }) => /[\p{L}\p{N}]/u.test(label));
  const isMenu =
    options.filter(({ label, value }) => value !== label && /^(https?:)?\//.test(value)).length > MOST * options.length;
  if (isMenu) return '';
  const text = summaryOf(options);
  return text !== '' && select.disabled ? text + DISABLED : text;
}

function optionOf(option: SnapshotElement, select: SnapshotElement): Option {
  const label = oneLine(option.attrs?.label || visibleText(option));
  const value = option.attrs?.value ?? label;
  // An option without a value only prompts for a choice.
  return { label, value, isDisabled: option.disabled === true && !select.disabled && value !== '' };
}

function summaryOf(options: readonly Option[]): string {
  const list = (some: readonly Option[]): string =>
    some.map(({ label, isDisabled }) => label + (isDisabled ? DISABLED : '')).join(' / ');
  const isRolling = isCalendar(options);
  const isListed = options.length <= MOST_OPTIONS || options.some(({ label }) => PRICE.test(label));
  if (!isRolling && isListed) return list(options);
  // A calendar's closed days roll on with it.
  const exceptions = options.filter(({ label, isDisabled }) => STOCK.test(label) || (isDisabled && !isRolling));
  const named = list(exceptions.slice(0, MOST_EXCEPTIONS));
  if (isRolling) return named;
  const more = exceptions.length > MOST_EXCEPTIONS ? ` and ${exceptions.length - MOST_EXCEPTIONS} more such` : '';
  return `(${options.length} options${named && `, among them ${named}`}${more})`;
}

/** Whether the options are days or years in a row, which move on by themselves. */
function isCalendar(options: readonly Option[]): boolean {
  const dates = options.filter(({ label, value }) => DATE.test(label) || DATE.test(value));
  if (dates.length < 3 || dates.length < MOST * options.length) return false;
  const numbers = dates.map(({ label }) => (label.match(/\d+/g) ?? []).map(Number));
  const steps = numbers.filter((own, at) =>
    own.some((number, place) => Math.abs(number - (numbers[at - 1]?.[place] ?? NaN)) === 1),
  );
  return dates.length > MOST_OPTIONS || steps.length >= MOST * (dates.length - 1);
}
