import type { StructuredData } from '../../model/fact.js';

/** Codes that are also common words or names, such as ALL, AMD and PHP, are left out. */
const CODES =
  'USD EUR GBP CHF JPY CNY CAD AUD NZD HKD SGD TWD KRW INR SEK NOK DKK ISK PLN CZK HUF RON BGN RSD UAH RUB TRY ILS AED SAR QAR KWD EGP ZAR NGN KES BRL MXN ARS CLP COP THB VND IDR MYR PKR';

/** The signs that name one currency. */
const SURE: Readonly<Record<string, string>> = {
  USD: 'US$|U$S',
  CAD: 'CA$|C$|CDN$',
  AUD: 'AU$|A$',
  NZD: 'NZ$',
  HKD: 'HK$',
  SGD: 'S$',
  TWD: 'NT$',
  MXN: 'MX$',
  BRL: 'R$',
  EUR: '€|Euro|euro|Euros|euros',
  GBP: '£|￡',
  CHF: 'Fr.|SFr.',
  JPY: '円|JP¥',
  CNY: 'RMB|CN¥',
  KRW: '₩|원',
  INR: '₹',
  RUB: '₽|руб.|руб',
  UAH: '₴|грн',
  BGN: 'лв.|лв',
  PLN: 'zł',
  CZK: 'Kč',
  HUF: 'Ft',
  RON: 'lei|Lei',
  TRY: '₺|TL',
  ILS: '₪',
  THB: '฿|บาท',
  VND: '₫|đ',
  PHP: '₱',
  NGN: '₦',
  IDR: 'Rp|Rp.',
  MYR: 'RM',
};

/** The signs that several currencies share. A currency's code begins with that of its country. */
const SHARED: Readonly<Record<string, string>> = {
  '$|＄': 'USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP UYU',
  '¥|￥': 'JPY CNY',
  元: 'CNY TWD HKD',
  'kr|kr.|Kr|Kr.|:-': 'SEK NOK DKK ISK',
  'Rs|Rs.|₨': 'INR PKR LKR NPR',
};

const CURRENCIES_OF = new Map<string, readonly string[]>([
  ...CODES.split(' ').map((code) => [code, [code]] as const),
  ...Object.entries(SURE).flatMap(([code, signs]) => signs.split('|').map((sign) => [sign, [code]] as const)),
  ...Object.entries(SHARED).flatMap(([signs, codes]) =>
    signs.split('|').map((sign) => [sign, codes.split(' ')] as const),
  ),
]);

const LETTER = '[A-Za-zÀ-ỹ]';
/** Matches any sign. One that is spelled with letters must be a whole word. */
export const SIGN: string = [...CURRENCIES_OF.keys()]
  .sort((a, b) => b.length - a.length)
  .map((sign) => {
    const escaped = sign.replace(/[$.]/g, '\\$&');
    const opening = /^[A-Za-zа-яđ]/.test(sign) ? `(?<!${LETTER}${escaped})` : '';
    return escaped + opening + (/[A-Za-zа-яđłč]$/.test(sign) ? `(?!${LETTER})` : '');
  })
  .join('|');

/** Gives the currency that a sign stands for on a page, or null if the page leaves that in doubt. */
export function currencyReader({
  offers = [],
  language,
  country,
}: StructuredData = {}): (sign: string) => string | null {
  const locale = localeOf(language);
  const offered = new Set(offers.map(({ currency }) => currency));
  const read = (sign: string): string | null => {
    const codes = CURRENCIES_OF.get(sign) ?? [];
    const usedIn = (region: string | undefined): string | undefined =>
      codes.find((code) => code.slice(0, 2) === region);
    if (codes.length === 1) return codes[0] ?? null;
    // Colombia's domain is mostly used elsewhere, and `en-US` is what site builders write unasked.
    const stated = codes.find((code) => offered.has(code)) ?? usedIn(country === 'CO' ? undefined : country);
    const isDollar = codes[0] === 'USD';
    const usual = sign === '元' || (isDollar && locale?.language !== 'es') ? codes[0] : undefined;
    return stated ?? usedIn(locale?.maximize().region) ?? usual ?? null;
  };
  const known = new Map<string, string | null>();
  return (sign) => (known.has(sign) ? known : known.set(sign, read(sign))).get(sign) ?? null;
}

function localeOf(language: string | null | undefined): Intl.Locale | undefined {
  try {
    return language ? new Intl.Locale(language) : undefined;
  } catch {
    return undefined;
  }
}
