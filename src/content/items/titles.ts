import type { Block } from '../../model/block.js';
import { clipped } from '../../model/clipped.js';
import { groupBy } from '../../model/group-by.js';
import { tokensOf } from '../../model/text.js';
import { isDate } from '../compare/dates.js';
import { amountsIn } from '../facts/amounts.js';
import { isAmountLabel, isMeasurement } from '../facts/labels.js';
import { isStockLabel } from '../facts/stock.js';
import { BADGE, DELIVERY, THRESHOLD } from '../facts/wording.js';
import { destination } from '../markdown/escape.js';
import { hasVersion } from './dated.js';

export interface Title {
  readonly title: string;
  readonly url: string | null;
  /** The index of the block that holds the title. */
  readonly lead: number;
}

export interface Range {
  readonly start: number;
  readonly end: number;
}

interface Link {
  readonly text: string;
  readonly url: string;
}

const LINK = /(?<![!\\])\[((?:\\.|!\[(?:\\.|[^\]\\])*\]\([^)\s]*\)|[^[\]\\])*)\]\(([^)\s]+)\)/g;
const IMAGE = /!\[((?:\\.|[^\]\\])*)\]\([^)\s]*\)/g;
const SEPARATOR = /\n|\t| [-–—·•|] |: /;
const LONGEST_TITLE = 160;
const LONGEST_BADGE = 12;
const SEARCHED = { characters: 4000, blocks: 30, rows: 50 };

function linksIn({ targets, markdown }: Pick<Block, 'targets' | 'markdown'>): Link[] {
  if (!targets) return [];
  const links: Link[] = [];
  const searched = markdown.slice(0, SEARCHED.characters);
  for (let found = LINK.exec(searched); found; found = LINK.exec(searched)) {
    const written = found[2] as string;
    const url = /\\|%(2[89]|5C|60)/.test(written) ? targets.find((target) => isWrittenAs(target, written)) : undefined;
    links.push({ text: plainOf(found[1] as string), url: url ?? written });
  }
  return links;
}

/** Names each card of a list. A card without words or a link, such as a gallery's picture, gets an empty title. */
export function cardTitles(blocks: readonly Block[], cards: readonly Range[]): Title[] {
  const isCommon = commonAmong(blocks, cards, ({ text }) => [text]);
  const isShared = commonAmong(blocks, cards, ({ targets = [] }) => targets);
  return cards.map(({ start, end }) => {
    const own = blocks.slice(start, Math.min(end, start + SEARCHED.blocks));
    const at = own.length === 1 ? 0 : leadAmong(own, (text) => !isCommon(text) && isName(text) && !isMeasurement(text));
    const block = own[at] as Block;
    const links = linksIn(block);
    const link = links.find(({ text }) => block.kind === 'heading' || (isName(text) && isLead(text, block)));
    const url = (link ?? links[0])?.url ?? ownLink(own, isShared) ?? null;
    const isWhole = block.kind === 'heading' || (own.length > 1 && !link && block.text.length < 60);
    const title = isWhole ? headOf(block.text, /\n/) : nameIn(block, link);
    return { title: shortened(title || (url ? altIn(block) : '')), url, lead: start + at };
  });
}

/** The block that names a card: its heading, or else a line that the other cards do not repeat and that is no badge. */
function leadAmong(own: readonly Block[], names: (text: string) => boolean): number {
  const headings = own.filter(({ kind }) => kind === 'heading');
  const heading =
    headings.find(
      ({ text, targets }, at) => at < 2 && targets && /\p{L}/u.test(text) && (headings.length === 1 || names(text)),
    ) ??
    headings.find(({ text }) => names(text) || hasVersion(text) || isDate(text)) ??
    headings.find(({ text }) => isName(text));
  // A section's own heading comes first, whatever those within it link to.
  if (heading) return own[0]?.kind === 'heading' && hasVersion(own[0].text) ? 0 : own.indexOf(heading);
  const picture = own.find(({ markdown }) => markdown.includes('!['));
  const pictured = new Set(tokensOf(picture ? altIn(picture) : ''));
  const isPictured = (text: string): boolean => {
    const tokens = tokensOf(text);
    return 2 * tokens.filter((token) => pictured.has(token)).length > Math.max(tokens.length, pictured.size / 2);
  };
  const isLinked = (block: Block): boolean => linksIn(block).some(({ text }) => names(text) && isLead(text, block));
  const tests: ((block: Block, at: number) => boolean)[] = [
    ({ text }, at) => at === 0 && text.length < 30 && hasVersion(text),
    ({ text }) => pictured.size > 0 && isPictured(text) && names(text),
    // "Shop Copper kettle" is a link that repeats the name.
    ({ text }, at) =>
      own.slice(at + 1, at + 4).some((later) => later.targets && later.text.includes(text)) && names(text),
    (block) => block.targets?.some((url) => picture?.targets?.includes(url)) === true && isLinked(block),
    // A link after the first lines is to an author, a tag or more of the same.
    (block, at) => isLinked(block) && !own.slice(0, at).some(({ text }) => text.length > LONGEST_BADGE && names(text)),
    ({ markdown, text }) => /^\W*\*\*/.test(markdown) && names(text),
    ({ text }) => names(text),
    ({ text }) => isName(text),
    ({ text }) => text !== '',
  ];
  for (const test of tests) {
    const at = own.findIndex(test);
    if (at >= 0) return at;
  }
  return 0;
}

/** Names each row of a table by its cell in the column that best tells the rows apart. */
export function rowTitles(blocks: readonly Block[], rows: readonly Range[]): Title[] {
  const column = titleColumn(rows.slice(0, SEARCHED.rows).map(({ start }) => blocks[start] as Block));
  return rows.map(({ start }) => {
    const block = blocks[start] as Block;
    const cells = block.text.split('\t');
    const cell = cells[column] || (cells.find(Boolean) ?? '');
    const links = block.targets?.length ? linksIn(block) : [];
    const link = links.find(({ text }) => text !== '' && cell.startsWith(text));
    return { title: shortened(link?.text ?? cell), url: (link ?? links[0])?.url ?? null, lead: start };
  });
}

function titleColumn(rows: readonly Block[]): number {
  const grid = rows.map(({ text }) => text.split('\t'));
  const links = rows.map((row) => linksIn(row).filter(({ text }) => text !== ''));
  const scores = (grid[0] ?? []).map((_, column) => {
    const cells = grid.map((row) => row[column] ?? '');
    const share = (test: (cell: string, row: number) => boolean): number => cells.filter(test).length / cells.length;
    const isDistinct = new Set(cells).size > 0.6 * cells.length;
    const isVersion = column === 0 && share((cell) => hasVersion(cell) && !/^\d+\.\d\d$/.test(cell)) > 0.5;
    if (!isVersion && share((cell) => isName(cell) || (column === 0 && isAmountLabel(cell))) <= 0.5)
      // A first column of dates or numbers tells rows apart better than words that repeat, unless it only counts them.
      return column === 0 &&
        isDistinct &&
        share((cell, row) => Number.parseInt(cell, 10) === row + 1 && cell.length < 4) < 0.5
        ? 2.5
        : 0;
    // A measurement describes a row, and names it only where no other cell tells the rows apart.
    if (share(isMeasurement) > 0.5) return isDistinct ? 2.25 : 1;
    const isLinked = share((cell, row) => links[row]?.some(({ text }) => cell.startsWith(text)) === true) > 0.5;
    const isCode = !isVersion && share((cell) => /^[A-Z#\d_-]*\d[A-Z\d_-]*$/.test(cell)) > 0.5;
    return (isCode ? 1 : 2) + (isDistinct ? 2 : 0) + (isLinked && isDistinct && !isCode && rows.length > 1 ? 1 : 0);
  });
  return Math.max(scores.indexOf(scores.reduce((best, score) => Math.max(best, score), 0)), 0);
}

/** The link of a card whose title has none: the last that other cards do not share, since tags come before "Apply". */
function ownLink(own: readonly Block[], isShared: (url: string) => boolean): string | undefined {
  const links = own.flatMap(linksIn);
  const unshared = links.filter(({ url }) => !isShared(url));
  return (unshared.find(({ text }) => text === '') ?? unshared.at(-1) ?? links.at(-1))?.url;
}

/** Tells the texts or links that most cards have, such as "Read more". */
function commonAmong(
  blocks: readonly Block[],
  cards: readonly Range[],
  read: (block: Block) => readonly string[],
): (value: string) => boolean {
  const sample = cards.slice(0, SEARCHED.rows);
  const valuesOf = ({ start, end }: Range): string[] => [
    ...new Set(blocks.slice(start, Math.min(end, start + SEARCHED.blocks)).flatMap(read)),
  ];
  let holders: Map<string, string[]> | undefined;
  return (value) => {
    holders ??= groupBy(sample.flatMap(valuesOf), String);
    return (holders.get(value)?.length ?? 0) > Math.max(1, 0.6 * sample.length);
  };
}

/** Whether a text could name something, as a date, a price or a badge could not. */
export function isName(text: string): boolean {
  if (!/\p{L}/u.test(text)) return false;
  if (text.length > 40) return true;
  const rest = amountsIn(text)
    .reduceRight((left, { start, end }) => left.slice(0, start) + left.slice(end), text)
    .trim();
  return /\p{L}/u.test(rest) && !isDate(text) && !isStockLabel(rest) && !isAmountLabel(rest) && !BADGE.test(rest);
}

/** Whether a link's text is what its line is about, and not a reference within a sentence. */
function isLead(link: string, { text }: Block): boolean {
  const before = text.slice(0, Math.max(text.indexOf(link), 0)).replace(/[\s:·|–—-]+$/, '');
  return 2 * link.length >= text.length || !isName(before);
}

/** The name with which a line begins: "Data engineer" in "Data engineer – Berlin". */
function nameIn({ text, markdown }: Block, link: Link | undefined): string {
  const bold = /^[^\p{L}]*?\*\*([^*]+)\*\*/u.exec(markdown.slice(0, SEARCHED.characters))?.[1];
  if (bold && isName(bold) && (!link || link.text.startsWith(plainOf(bold)))) return plainOf(bold).replace(/:$/, '');
  return link ? headOf(link.text, /\n/) : headOf(text, SEPARATOR);
}

function headOf(text: string, separator: RegExp): string {
  if (!separator.test(text) && amountsIn(text).length === 0) return text;
  const parts = text.slice(0, SEARCHED.characters).split(separator);
  const part = (isAmountLabel(parts[0] ?? '') ? parts[0] : parts.find(isName)) ?? text;
  const amounts = amountsIn(part);
  // An amount within a sentence is a part of the name. One that ends the line is a price.
  const rest = part.slice(amounts.at(-1)?.end).trim();
  if (
    !amounts[0] ||
    (/\p{L}{2}/u.test(rest) && !/^[/(,]|^(each|per)\b/.test(rest) && !isStockLabel(rest.replace(/\W+$/, '')))
  )
    return part;
  const name = part.slice(0, amounts[0].start).replace(/[\s,，:：(（–—-]+$/, '');
  const isTerms = THRESHOLD.test(name.slice(-12)) || (DELIVERY.test(name) && name.includes(' '));
  return /\p{L}/u.test(name) && !isTerms ? name : part;
}

function plainOf(markdown: string): string {
  return /[\\*`~!]/.test(markdown)
    ? markdown
        .replace(IMAGE, '')
        .replace(/\\(.)|[*`]|~~/g, '$1')
        .trim()
    : markdown;
}

function altIn({ markdown }: Block): string {
  return plainOf([...markdown.slice(0, SEARCHED.characters).matchAll(IMAGE)][0]?.[1] ?? '');
}

function isWrittenAs(url: string, written: string): boolean {
  return destination(url).replaceAll('\\', '') === written.replaceAll('\\', '');
}

function shortened(text: string): string {
  return text.length > LONGEST_TITLE || /[\n\t]/.test(text) ? clipped(text, LONGEST_TITLE) : text.trim();
}
