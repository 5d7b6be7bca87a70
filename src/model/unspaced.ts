/** The scripts that are written without spaces, as the inside of a character class. */
export const UNSPACED_SCRIPTS =
  '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}';

const STARTS_UNSPACED = new RegExp(`^[${UNSPACED_SCRIPTS}ー]`, 'u');

export function isUnspaced(text: string): boolean {
  return STARTS_UNSPACED.test(text);
}

let segmenter: Intl.Segmenter | undefined;

/** Cuts such a script into words. The time grows with the square of the text's length. */
export function segmentsOf(text: string): string[] {
  segmenter ??= new Intl.Segmenter('zh', { granularity: 'word' });
  return Array.from(segmenter.segment(text), ({ segment }) => segment);
}
