import { isDate } from '../compare/dates.js';

const YEAR = '(?:19|20)\\d\\d';
const DATE = new RegExp(
  [
    `\\b${YEAR}[-/.]\\d\\d?[-/.]\\d\\d?\\b`,
    `\\b\\d\\d?[-/.] ?\\d\\d?[-/.] ?${YEAR}\\b`,
    `${YEAR} ?[年년] ?\\d\\d? ?[月월]`,
    `\\b\\d\\d?(?:\\.|st|nd|rd|th|er)? (?:de )?\\p{L}{3,12}\\.?,? (?:de )?${YEAR}\\b`,
    `\\p{L}{3,9}\\.? \\d\\d?(?:st|nd|rd|th)?, ${YEAR}\\b`,
    `^(?:jan|f[eé][bv]|m[aä][rayi]|a[pvb]r|ju[nli]|a[uog][gûo]|se[pt]|o[ckut]t|nov|d[eéi][czs]|ene|gen|giu|lug)\\p{L}{0,7}\\.? (?:de )?${YEAR}$`,
  ].join('|'),
  'iu',
);
/** A section's number, as in "2.1 Setup", is followed by a word. */
const VERSION =
  /(?:\bv|\b(?:version|release) )\d+(?:\.\d+)*\b|(?:^\[?|[ @])\d+(?:\.[\dx]+)+(?:-[\w.]+)?\]?(?:$|:| [-–—(/·])|^\[?unreleased\]?$/i;
const LONGEST = 120;

export function hasDate(text: string): boolean {
  return text.length <= LONGEST && /\d/.test(text) && (DATE.test(text) || isDate(text));
}

export function hasVersion(text: string): boolean {
  return text.length <= LONGEST && VERSION.test(text);
}

/** Whether a text is a date and little else. */
export function isDateLine(text: string): boolean {
  return text.length <= 40 && hasDate(text) && (isDate(text) || text.replace(DATE, '').length <= 14);
}
