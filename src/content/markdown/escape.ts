import { printable } from '../../model/printable.js';

/** What else a block holds. A sign that needs a partner to become markup is escaped only if it may have one. */
export interface Surroundings {
  readonly mayPairBrackets: boolean;
  readonly mayPairTildes: boolean;
  readonly isInLink: boolean;
  /** Nothing follows the text on its line. */
  readonly isLast: boolean;
}

const WORD = '[\\p{L}\\p{N}]';
const MARKUP = new RegExp(
  [
    '`',
    '\\\\(?=[!-/:-@[-`{-~]|\\s*$)',
    '(?<!\\S )\\*|\\*(?! \\S)',
    `(?!(?<=\\S )_ \\S|(?<=${WORD})_${WORD})_`,
    '<(?=[a-z/!?]|[^\\s<>]*@)',
    '&(?=#?\\w+;)',
    '\\[(?=[ x]\\])',
  ].join('|'),
  'giu',
);
/** GFM makes a link of a bare address, and reads no escape or mark from there to the next space. */
const ADDRESS = /:(?<=(?:https?|ftp):)(?=\/\/)|\.(?<=(?<![a-z\d])www\.)|@(?<=[\w.+-]@)(?=[\w\\-]*\.[\w\\-])/gi;
/** Such a word reads the same as a link, so it is left as people would search for it. */
const PLAIN_WORD = /^\(?[a-z\d][\w.:/@?=&%#+,;)-]*$/i;
const MAY_BE_MARKUP = /[`\\*_<&[\]~@]|:\/\/|www\./i;
const OPENS_BLOCK = /^(\d{1,9})(?=[.)](?: |$))|^(?=#{1,6}(?: |$)|>|[-+](?: |$)|=+$|[|: ]*-[-|: ]*$)/gm;

export function escapeText(text: string, { mayPairBrackets, mayPairTildes, isInLink, isLast }: Surroundings): string {
  if (!MAY_BE_MARKUP.test(text)) return text;
  const signs = [MARKUP.source];
  if (mayPairBrackets || isInLink) signs.push('[[\\]]');
  // After a space, one tilde could only open a mark, which nothing closes.
  if (mayPairTildes) signs.push('(?<!\\S )~|~(?=~| ?$)');
  if (!isLast) signs.push('<(?=[^\\s<>]*$)');
  const escaped = text.replace(signs.length === 1 ? MARKUP : new RegExp(signs.join('|'), 'giu'), '\\$&');
  if (isInLink) return escaped;
  const endsHere = (end: number): boolean => isLast || end < escaped.length;
  return escaped.replace(/\S+/g, (word, start: number) =>
    PLAIN_WORD.test(word) && endsHere(start + word.length) ? word : word.replace(ADDRESS, '\\$&'),
  );
}

/** Keeps the lines of a paragraph from opening a list, a heading, a quote or a table. */
export function escapeLineStarts(markdown: string): string {
  return markdown.replace(OPENS_BLOCK, '$1\\');
}

/** Number signs at the end of a heading would be taken for its closing mark. */
export function escapeHeadingEnd(markdown: string): string {
  return markdown.replace(/(^| )(#+)$/, '$1\\$2');
}

/**
 * TeX on one line. A parser that knows no formulas reads it as Markdown, so what could become HTML, a link or code is
 * respelled in a way that TeX takes for the same.
 */
export function inertTex(source: string): string {
  const bare = source.replace(/\\.|%.*/g, (token) => (token.startsWith('%') ? '' : token));
  const tex = printable(bare.replace(/\s+/g, ' ')).trim();
  return (/^\{\\(?:display|text)style (.*)\}$/.exec(tex)?.[1]?.trim() ?? tex)
    .replace(/<(?=[a-z/!?]|[^\s<>]*@)|\](?=[(:])|:(?=\/\/)|www(?=\.)|~(?=~)|@(?=[\w-]*\.)/gi, '$& ')
    .replace(/\\[^`]|\\?`/g, (token) => (token.endsWith('`') ? '\\`' : token));
}

export function destination(url: string): string {
  return printable(url)
    .replace(/[()<>\s\\`]/g, (sign) => (sign === '(' ? '%28' : sign === ')' ? '%29' : encodeURIComponent(sign)))
    .replace(/&(?=#?\w+;)/g, '\\&');
}

/** A run of backticks longer than any in the code. */
export function backticksAround(code: string, least: number): string {
  return '`'.repeat((code.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), least));
}
