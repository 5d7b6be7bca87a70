import type { Block, Content } from '../../model/block.js';
import { groupBy } from '../../model/group-by.js';
import { nameOf } from '../facts/page-name.js';
import { PRICE } from '../phrases.js';
import { type Attributes, attributesIn } from './attributes.js';
import { hasDate, hasVersion, isDateLine } from './dated.js';
import type { Range } from './titles.js';

/** A stretch of blocks that may be an item, or may only hold some. */
interface Unit extends Range {
  readonly siblings: readonly Unit[];
  /** The outermost units within it. */
  readonly inner: Unit[];
  /** Set if it and its siblings are the attributes of one thing. */
  readonly attributes: Attributes | undefined;
}

/** A longer section without a date or a linked heading is a part of a text. */
const LONGEST_CARD = 700;
const BELOW_HEADINGS = 7;
const MOST_CARD_BLOCKS = 15;
/** A group has a heading, a line about itself and a table's header at most. */
const MOST_GROUP_BLOCKS = 3;
const LEADS_WITH_LINK = /^[\s>#*-]*(\d+\. )?\**\[(?![ x]\])/;
const LINKS_AWAY = /^[\s>#*-]*\[.*\]\([^#]*\)\**$/;

/**
 * A page's lists. No item is inside another: a release holds its bullets, while a department only groups its jobs.
 * A table with one of the `listHeaders` is a list, whatever it looks like.
 */
export function listsIn(content: Content, listHeaders?: ReadonlySet<string>): Range[][] {
  const { blocks, runs, decks = [] } = content;
  const name = nameOf(content);
  const siblings = (runs ?? decks).map((cuts) => {
    const run = rangesOf(cuts, blocks);
    const isList = listHeaders?.has(headerOf(blocks, run) ?? '');
    return unitsOf(run, isList ? undefined : attributesIn(blocks, run, name));
  });
  const outermost = nested([...siblings, ...headedSections(blocks, siblings.flat())].flat());
  const lists: Range[][] = [];
  const gather = (units: readonly Unit[], grid?: Range[]): void => {
    for (const group of groupBy(units, (unit) => unit.siblings).values()) {
      if (!areItems(group, blocks)) {
        // The rows of a grid hold nothing but cards, and make one list.
        const isGrid = group.every(({ start, end, inner }) => inner[0]?.start === start && inner.at(-1)?.end === end);
        const shared = isGrid && !isRow(blocks, group[0]) ? [] : undefined;
        for (const { inner } of group) gather(inner, shared);
        if (shared) lists.push(shared);
      } else if (grid) for (const unit of group) grid.push(unit);
      else lists.push(group);
    }
  };
  gather(outermost);
  return joined(
    lists.filter((list) => list.length > 0),
    blocks,
  );
}

/** A card that is built a little differently breaks a run of siblings, but not their list. */
function joined(lists: readonly Range[][], blocks: readonly Block[]): Range[][] {
  const whole: Range[][] = [];
  for (const list of lists) {
    const [above, first] = [whole.at(-1), list[0] as Range];
    const last = above?.at(-1);
    const build = last?.end === first.start && !isRow(blocks, first) ? buildOf(first, blocks) : undefined;
    if (above && last && build && build === buildOf(last, blocks)) for (const unit of list) above.push(unit);
    else whole.push([...list]);
  }
  return whole;
}

export function isRow(blocks: readonly Block[], range: Range | undefined): boolean {
  return blocks[range?.start ?? -1]?.kind === 'row';
}

/** The text of the first row of the table that a run is in, if it is in one. */
export function headerOf(blocks: readonly Block[], [first]: readonly Range[]): string | undefined {
  if (!first || !isRow(blocks, first)) return undefined;
  return blocks[first.start - (blocks[first.start]?.tight ? 1 : 0)]?.text;
}

/** Whether a section is one of a changelog's or a diary's. */
export function isDated(blocks: readonly Block[], { start, end }: Range): boolean {
  const { kind, text } = blocks[start] as Block;
  return (
    end - start > 1 && kind !== 'row' && (kind === 'heading' || text.length < 40) && (hasVersion(text) || hasDate(text))
  );
}

function rangesOf(cuts: readonly number[], blocks: readonly Block[]): Range[] {
  const ranges = cuts.slice(1).map((end, at) => ({ start: cuts[at] as number, end }));
  const filled = ranges.filter(({ start, end }) => start < end);
  if (!isRow(blocks, filled[0])) return filled;
  // Some tables give each item a second row, which is indented by an empty cell or spans all columns.
  const goesOn = ({ start }: Range): boolean => /^\t|^[^\t]*\t*$/.test(blocks[start]?.text ?? '');
  const [first, second] = filled;
  if (!first || !second || goesOn(first) || !goesOn(second) || 2 * filled.filter(goesOn).length < filled.length)
    return filled;
  const starts = filled.filter((range) => !goesOn(range)).map(({ start }) => start);
  return starts.map((start, at) => ({ start, end: starts[at + 1] ?? (cuts.at(-1) as number) }));
}

function unitsOf(ranges: readonly Range[], attributes?: Attributes): Unit[] {
  const siblings: Unit[] = [];
  for (const { start, end } of ranges) siblings.push({ start, end, siblings, inner: [], attributes });
  return siblings;
}

/** The sections that only their headings mark: those with a date, a version, a link or a price. */
function headedSections(blocks: readonly Block[], units: readonly Unit[]): Unit[][] {
  const sections: { start: number; end: number; level: number }[] = [];
  const open: typeof sections = [];
  blocks.forEach(({ kind, markdown, text }, start) => {
    // Some changelogs head a release with a bold line.
    const isBold =
      kind === 'paragraph' && markdown.startsWith('**') && text.length < 40 && (hasVersion(text) || isDateLine(text));
    if (kind !== 'heading' && !(isBold && blocks[start + 1]?.kind === 'item')) return;
    const level = isBold ? BELOW_HEADINGS : (/#+/.exec(markdown)?.[0].length ?? 1);
    while ((open.at(-1)?.level ?? 0) >= level) (open.pop() as (typeof open)[0]).end = start;
    const section = { start, end: blocks.length, level };
    open.push(section);
    sections.push(section);
  });
  if (sections.length === 0) return [];

  // A heading that is the only one of its level in a card belongs to that card.
  const holders = new Array<Unit | undefined>(blocks.length);
  for (const unit of units.toSorted((a, b) => b.end - b.start - (a.end - a.start)))
    holders.fill(unit, unit.start, unit.end);
  const groups = [...groupBy(sections, ({ start }) => holders[start])].flatMap(([holder, within]) =>
    [...groupBy(within, ({ level }) => level).values()]
      .filter((peers) => peers.length > 1 || (!holder && peers[0]?.level !== 1))
      .map((peers) => peers.map(({ start, end }) => ({ start, end: Math.min(end, holder?.end ?? end) }))),
  );
  return groups.map((peers) => {
    const isPriced = ({ start, end }: Range): boolean =>
      (end - start <= 6 &&
        blocks.slice(start + 1, end).some((block, at) => !holders[start + 1 + at] && isPriceLine(block))) ||
      (end - start <= MOST_CARD_BLOCKS && holders.slice(start + 1, end).some((unit) => unit?.attributes?.hasPrice));
    const priced = new Set(peers.filter(isPriced));
    const isEntry = (section: Range): boolean =>
      isDated(blocks, section) ||
      (section.end - section.start <= MOST_CARD_BLOCKS && LINKS_AWAY.test(blocks[section.start]?.markdown ?? '')) ||
      (section.end - section.start > 1 &&
        !holders[section.start + 1] &&
        isDateLine(blocks[section.start + 1]?.text ?? '')) ||
      (priced.size > 1 && priced.size > 0.6 * peers.length && priced.has(section));
    return unitsOf(peers.filter(isEntry));
  });
}

/** Puts each unit into the smallest that holds it, and returns those that none holds. */
function nested(units: readonly Unit[]): Unit[] {
  const [outermost, open] = [[] as Unit[], [] as Unit[]];
  for (const unit of units.toSorted(
    (a, b) => a.start - b.start || b.end - a.end || b.siblings.length - a.siblings.length,
  )) {
    while (open.length > 0 && (open.at(-1) as Unit).end <= unit.start) open.pop();
    const holder = open.at(-1);
    if (holder && (unit.end > holder.end || (unit.start === holder.start && unit.end === holder.end))) continue;
    (holder?.inner ?? outermost).push(unit);
    open.push(unit);
  }
  return outermost;
}

function areItems(units: readonly Unit[], blocks: readonly Block[]): boolean {
  if (units[0]?.attributes) return false;
  if (isRow(blocks, units[0]) && units[0]?.inner.length === 0) return true;
  const sample = units.slice(0, 30);
  const count = (test: (unit: Unit) => boolean): number => sample.filter(test).length;
  const hasTopHeading = ({ start, end }: Unit): boolean =>
    blocks.slice(start, end).some(({ markdown }) => markdown.startsWith('# '));
  // The columns of a page's layout are alike too, but only one of them has its heading.
  if (count(hasTopHeading) === 1) return false;
  // Where each has a price among its attributes, each is a product.
  const products = count(({ inner }) => inner.some(({ attributes }) => attributes?.hasPrice));
  if (products > 1 && 2 * products > sample.length) return true;
  return 2 * count((unit) => isGroup(unit, blocks) || isProse(unit, blocks)) < sample.length;
}

/** Whether a unit only gathers items, under a heading or none. */
function isGroup(unit: Unit, blocks: readonly Block[]): boolean {
  const { inner } = unit;
  if (inner.length === 0) return false;
  const own = [unit.start, ...inner.map(({ end }) => end)].flatMap((from, at) =>
    blocks.slice(from, inner[at]?.start ?? unit.end),
  );
  const firstOf = ({ start }: Range): Block => blocks[start] as Block;
  const isLinkLed = (range: Range): boolean => LEADS_WITH_LINK.test(firstOf(range).markdown);
  if (hasVersion(firstOf(unit).text) && own.length > 0) return false;
  if (own.length > 0 && isDated(blocks, unit)) {
    const isEntry = (one: Unit): boolean =>
      isLinkLed(one) || isDated(blocks, one) || (one.end - one.start > 2 && firstOf(one).targets !== undefined);
    return own.length === 1 && inner.every(isEntry);
  }
  // The two halves of one card are not built alike: only one has the heading, or the link.
  const builds = inner.map((one) => buildOf(one, blocks));
  const areCards = 3 * builds.filter((build) => build && build === builds.at(-1)).length > 2 * inner.length;
  const isNamedPrice = (range: Range): boolean =>
    /^\p{L}.{2}/u.test(firstOf(range).text) && PRICE.test(firstOf(range).text.slice(3));
  if (own.every(({ text }) => text === ''))
    return areCards || (own.length === 0 && (inner.every(isLinkLed) || inner.every(isNamedPrice)));
  const heading = own.find(({ kind }) => kind === 'heading') ?? (own[0] as Block);
  if (areCards) return inner.length > 2 || !(own.some(isPriceLine) || heading.targets);
  if (own.length > MOST_GROUP_BLOCKS || own.some((block) => block.targets?.length || isPriceLine(block))) return false;
  const whole = inner.filter((one) => isRow(blocks, one) || isLinkLed(one) || isNamedPrice(one));
  return 2 * whole.length > inner.length || (own.length === 1 && heading.markdown.startsWith('## '));
}

/** What marks several blocks as a card, if anything does. */
function buildOf({ start, end }: Range, blocks: readonly Block[]): 'heading' | 'link' | 'price' | undefined {
  const own = blocks.slice(start, Math.min(end, start + MOST_CARD_BLOCKS));
  if (own.length < 2) return undefined;
  if (own.some(({ kind }) => kind === 'heading')) return 'heading';
  return own.some(({ targets }) => targets?.length) ? 'link' : own.some(isPriceLine) ? 'price' : undefined;
}

function isProse(unit: Unit, blocks: readonly Block[]): boolean {
  const own = blocks.slice(unit.start, unit.end);
  if (own.reduce((sum, { text }) => sum + text.length, 0) <= LONGEST_CARD || own[0]?.kind === 'item') return false;
  const marksEntry = ({ markdown, text }: Block): boolean =>
    LINKS_AWAY.test(markdown.slice(0, 2000)) || isDateLine(text);
  return !isDated(blocks, unit) && !own.slice(0, 4).some(marksEntry);
}

function isPriceLine({ text }: Block): boolean {
  return text.length < 40 && PRICE.test(text);
}
