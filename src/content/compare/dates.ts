const MONTH = '(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\\.?';
const WEEKDAY = '(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? ';
const DAY = '\\d{1,2}(?:st|nd|rd|th)?';
const DATE = [
  '\\d{4}[-/.]\\d{1,2}[-/.]\\d{1,2}',
  '\\d{1,2}[-/.]\\d{1,2}[-/.]\\d{2,4}',
  `${MONTH} ${DAY}(?:,? \\d{4})?`,
  `${DAY} ${MONTH}(?:,? \\d{4})?`,
  '(?:\\d{4}年)?\\d{1,2}月\\d{1,2}日',
].join('|');
const SECONDS = '\\d{1,2}:\\d\\d:\\d\\d(?:\\.\\d{1,9})?(?:z| ?[ap]m\\b)?';

/** A time to the second, with its date. It counts as one word, so that a running clock's date is ignored with it. */
export const MOMENT: RegExp = new RegExp(`\\b(?:${WEEKDAY})?(?:(?:${DATE})(?:t|,? | at )?)?${SECONDS}`, 'gi');

const WHOLE_DATE = new RegExp(`^(?:on )?(?:${WEEKDAY})?(?:${DATE})(?:,? (?:at )?[\\d:]{4,8}(?: ?[ap]m)?)?\\W?$`, 'i');

/** A day, a month's name in any language and a year, as in "3 de março de 2026". */
const DAY_MONTH_YEAR = /^(?:\p{L}{1,3} )?\d{1,2}\.? (?:[\p{L}\p{M}.]+,? ){1,3}(?:19|20)\d\d(?: ?\p{L}?\.)?$/u;

export function isDate(text: string): boolean {
  return WHOLE_DATE.test(text) || DAY_MONTH_YEAR.test(text);
}

/** Whether a word may be a clock that ticks by the second, or seconds since 1970. */
export function mayTick(word: string): boolean {
  return /\d:\d\d:\d\d|(?<!\d)[12]\d{9}(?!\d)/.test(word);
}
