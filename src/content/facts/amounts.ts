import { SIGN } from './currencies.js';

/** A sum of money in a text. */
export interface Amount {
  readonly value: number;
  /** Its currency, as it is written. */
  readonly sign: string;
  readonly start: number;
  readonly end: number;
}

const RAISED = '⁰¹²³⁴⁵⁶⁷⁸⁹';
const CENTS = `(?:[.,]\\d{1,6}(?!\\d)|[.,][-–—]{1,2}| ?[.,]?[${RAISED}]{2})?万?`;
const figure = (separators: string): string =>
  `(?:\\d{1,2}(?:,\\d\\d){1,3},\\d{3}|[1-9]\\d{0,2}(?:[${separators}]\\d{3}){1,3}|\\d{1,12})(?!\\d)${CENTS}`;
const [SPACED, UNSPACED] = [figure(".,'’ "), figure(".,'’")];
const SIGNS = new RegExp(SIGN, 'g');
const NEXT_SIGN = new RegExp(` ?(${SIGN})`, 'y');
const FIGURE_BEFORE = new RegExp(`(?<![\\dA-Za-z]|\\d[.,])(${SPACED})( ?)$`);
const FIGURE_AFTER = { spaced: new RegExp(`( ?)(${SPACED})`, 'y'), unspaced: new RegExp(`( ?)(${UNSPACED})`, 'y') };
const ANY_FIGURE = new RegExp(SPACED);
const LONGEST_FIGURE = 28;
const LEADS = /[$£¥￥＄₹]$/;
const ONLY_FOLLOWS = /^(元|円|원|đ|:-|Ft|lei|[Ee]uros?)$/;
const HAS_CENTS = /[.,](\d\d|[-–—]+)$/;

/** The amounts in a text, in order. `language` only decides whether `1,299` may have three decimals. */
export function amountsIn(text: string, language = ''): Amount[] {
  const amounts: Amount[] = [];
  if (!/\d/.test(text)) return amounts;
  SIGNS.lastIndex = 0;
  for (let found = SIGNS.exec(text); found; found = SIGNS.exec(text)) {
    const amount = amountAt(text, found[0], found.index, amounts.at(-1)?.end ?? 0, language);
    if (!amount) continue;
    amounts.push(amount);
    SIGNS.lastIndex = amount.end;
  }
  return amounts;
}

/** The first number in a text, in any of the ways that prices are written. */
export function figureIn(text: string): number | undefined {
  const written = ANY_FIGURE.exec(text.slice(0, 100))?.[0];
  return written === undefined ? undefined : numberOf(written);
}

function amountAt(text: string, sign: string, at: number, free: number, language: string): Amount | undefined {
  const signEnd = at + sign.length;
  const leads = LEADS.test(sign);
  const right = ONLY_FOLLOWS.test(sign) ? null : matchAt(FIGURE_AFTER[leads ? 'unspaced' : 'spaced'], text, signEnd);
  const [, rightGap = '', following = ''] = right ?? [];
  const rightEnd = signEnd + rightGap.length + following.length;
  const mayFollow = !(right && leads && rightGap === '');
  const left = mayFollow ? FIGURE_BEFORE.exec(text.slice(Math.max(free, at - LONGEST_FIGURE), at)) : null;
  const [, preceding = '', leftGap = ''] = left ?? [];
  const start = at - leftGap.length - preceding.length;

  const isNextOwned = left && right && matchAt(NEXT_SIGN, text, rightEnd)?.[1] === sign;
  // In France, the sign may stand in place of the decimal mark.
  if (left && !isNextOwned && leftGap + rightGap === '' && /^\d\d$/.test(following) && !HAS_CENTS.test(preceding))
    return { value: numberOf(`${preceding},${following}`), sign, start, end: rightEnd };
  const leansRight = rightGap === '' || (leftGap !== '' && (leads || HAS_CENTS.test(following)));
  if (left && (!right || isNextOwned || HAS_CENTS.test(preceding) || !leansRight)) {
    const mark = sign === '€' && /^(de|fr|es|it|nl|pt)/.test(language) ? ',' : undefined;
    return withCode(text, { value: numberOf(preceding, mark), sign, start, end: signEnd });
  }
  if (!right) return undefined;
  const mark = sign === 'KWD' || (/^[$£]$/.test(sign) && /^(en|$)/.test(language)) ? '.' : undefined;
  return withCode(text, { value: numberOf(following, mark), sign, start: at, end: rightEnd });
}

/** A code beside a shared sign says which currency is meant, as in `$40 CAD` and `US $40`. */
function withCode(text: string, amount: Amount): Amount {
  const { sign, start, end } = amount;
  if (!LEADS.test(sign)) return amount;
  const [next = '', code = ''] = matchAt(NEXT_SIGN, text, end) ?? [];
  if (/^[A-Z]{3}$/.test(code) && !/^ ?\d/.test(text.slice(end + next.length, end + next.length + 2)))
    return { ...amount, sign: code, end: end + next.length };
  const earlier = sign === '$' && /\b(US|CA|AU|NZ|HK|SG)D? ?$/.exec(text.slice(Math.max(start - 5, 0), start));
  return earlier ? { ...amount, sign: `${earlier[1]}D`, start: start - earlier[0].length } : amount;
}

function matchAt(sticky: RegExp, text: string, index: number): RegExpExecArray | null {
  sticky.lastIndex = index;
  return sticky.exec(text);
}

/** Three digits after the only mark are thousands, unless that is known to be the `decimalMark`. */
function numberOf(written: string, decimalMark?: string): number {
  if (/^\d+(\.\d\d?)?$/.test(written)) return Number(written);
  if (written.endsWith('万')) return Math.round(10_000 * numberOf(written.slice(0, -1), '.'));
  const plain = written
    .replace(/[.,][-–—]+$/, '')
    .replace(/ ?[.,]?([⁰¹²³⁴-⁹])(.)$/, (_, tens, ones) => `.${RAISED.indexOf(tens)}${RAISED.indexOf(ones)}`);
  const [, whole = plain, mark, fraction = ''] = /^(.*)([.,])(\d+)$/.exec(plain) ?? [];
  const hasOtherMark = /\D/.test(whole) && !whole.includes(mark ?? '');
  const isDecimal =
    fraction.length !== 3 || hasOtherMark || /^(0|\d{4,})$/.test(whole) || (mark === decimalMark && !/\D/.test(whole));
  return Number(`${whole.replace(/\D/g, '')}${isDecimal ? '.' : ''}${fraction}`);
}
