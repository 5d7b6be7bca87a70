export interface Figure {
  readonly value: number;
  /** As "12K" is. */
  readonly isAbbreviated: boolean;
  /** It looks chosen rather than counted, as 250,000, 75 and 1,024 do. */
  readonly isRound: boolean;
}

const FIGURE = /(\d(?:[\d,.\s]*\d)?) ?([kmbw](?![a-zà-ž])|[万萬亿])?/i;
const FACTORS: Readonly<Record<string, number>> = { k: 1e3, w: 1e4, 万: 1e4, 萬: 1e4, m: 1e6, 亿: 1e8, b: 1e9 };

/** The first figure in a text. */
export function figureIn(text: string): Figure {
  const [, digits = '0', suffix = ''] = FIGURE.exec(text) ?? [];
  const factor = FACTORS[suffix.toLowerCase()];
  const written = factor ? Number.parseFloat(digits.replace(',', '.')) : Number(digits.replace(/\D/g, ''));
  const value = Math.round(written * (factor ?? 1));
  const significant = String(value).replace(/0+$/, '');
  const isChosen = significant.length <= 2 || (value >= 1000 && /^\d[27]5$/.test(significant));
  // An abbreviated counter shows tenths, and a quota does so only for a half.
  const isDecimal = value % 5 === 0 && isChosen && Number.isInteger(2 * written);
  const isRound = isDecimal || (value >= 256 && Number.isInteger(Math.log2(value)));
  return { value, isAbbreviated: factor !== undefined, isRound };
}
