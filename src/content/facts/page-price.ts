import type { Block, Content } from '../../model/block.js';
import type { Offer } from '../../model/fact.js';
import type { FoundItem } from '../items/find.js';
import { isAmountLabel } from './labels.js';
import { headingOf, nameOf } from './page-name.js';
import { type Price, pricesIn, type Stretch } from './prices.js';
import { BUY, IN_STOCK, OUT_OF_STOCK, PRICE_LABEL, RELATED } from './wording.js';

/** What a page is about. */
export interface Subject {
  readonly title: string;
  /** The blocks that speak of it and not of other products, the nearest to its heading first. */
  readonly stretches: readonly Stretch[];
  /** The blocks further above its heading, where only the structured data can vouch for a price. */
  readonly farAbove: readonly Stretch[];
  /** The index of its heading. */
  readonly heading: number;
  /** Where the first priced item below the heading begins, if there are several. */
  readonly listStart: number;
  /** The index of a heading such as "You may also like". */
  readonly relatedStart: number;
}

/** Some shops set the price this many blocks above the heading. */
const REACH_ABOVE = 6;
/** Only the structured data can vouch for a price that is more blocks than this below the heading. */
const REACH_BELOW = 60;
/** A price tag has at most so many letters beside its amounts, or so many if it is labelled. */
const TAG_LETTERS = { bare: 30, labelled: 90 };
const SHORT_PAGE = 1500;

export function subjectOf(content: Content, items: readonly FoundItem[]): Subject {
  const { blocks } = content;
  const title = nameOf(content);
  const heading = Math.max(headingOf(content.title ?? '', blocks), 0);
  const starts = new Set(items.map(({ lead }) => lead));
  const isOthers = ({ kind, text }: Block, index: number): boolean =>
    index > heading &&
    kind === 'heading' &&
    text.length < 60 &&
    text !== title &&
    !starts.has(index) &&
    RELATED.test(text);
  const related = blocks.findIndex(isOthers);
  const outsideItems = (from: number, to: number): Stretch[] => {
    const stretches: Stretch[] = [];
    let start = from;
    for (const item of [...items, { start: to, end: to }]) {
      if (Math.min(item.start, to) > start) stretches.push({ start, end: Math.min(item.start, to), title });
      start = Math.max(start, item.end);
    }
    return stretches;
  };
  const stretches = [
    ...outsideItems(heading, related < 0 ? blocks.length : related),
    ...outsideItems(Math.max(heading - REACH_ABOVE, 0), heading),
  ];
  const below = items.filter(({ end }) => end > heading);
  const listStart = below.length > 1 ? (below[0] as Stretch).start : Infinity;
  const farAbove = outsideItems(0, heading - REACH_ABOVE);
  return { title, heading, stretches, farAbove, listStart, relatedStart: related < 0 ? Infinity : related };
}

/** The price that a page shows for its own product. It `isInDoubt` if price tags are shown, but none is surely that. */
export function pagePrice(
  { blocks, data }: Content,
  { stretches, farAbove, heading, listStart }: Subject,
  offers: readonly Offer[],
): { price: Price | undefined; isInDoubt: boolean } {
  const read = (stretch: Stretch): Price[] =>
    pricesIn(blocks, stretch, data?.language ?? undefined).filter(
      ({ block }) => !namesOtherPage(blocks[block] as Block),
    );
  const offered = new Set(offers.map(({ price }) => price));
  const isOffered = ({ value }: Price): boolean => offered.has(value);
  const all = [...stretches.flatMap(read), ...(offers.length > 0 ? farAbove.flatMap(read).filter(isOffered) : [])];
  // Above the heading stand banners and the cart's total too, so only a bare tag counts there.
  const isNear = ({ block, label, value, letters }: Price): boolean =>
    block < heading
      ? value > 0 && letters <= TAG_LETTERS.bare && listStart === Infinity
      : block - heading <= REACH_BELOW && (block < listStart || offers.length > 0 || isAmountLabel(label));
  const distance = ({ block, isRate }: Price): number =>
    (block < heading ? 3 * (heading - block) : block - heading) + (isRate ? REACH_BELOW : 0);
  const tags = all
    .filter((price) => isTag(price, blocks) && (isNear(price) || isOffered(price)))
    .sort((a, b) => distance(a) - distance(b));
  const [nearest] = tags;
  // The structured data may be stale, so it cannot lead far from a price that stands by the heading.
  const leeway = nearest && distance(nearest) <= 2 * REACH_ABOVE ? distance(nearest) + REACH_ABOVE : Infinity;
  const vouched = tags.find((tag) => isOffered(tag) && distance(tag) <= leeway);
  const price =
    vouched ?? nearest ?? all.find(isOffered) ?? (listStart === Infinity ? statedPrice(all, blocks) : undefined);
  return { price, isInDoubt: offers.length > 0 && all.some(isNear) };
}

function namesOtherPage({ markdown }: Block): boolean {
  return /^[\s>#*-]*\[[^\]]*\p{L}{4}/u.test(markdown.slice(0, 200)) && !BUY.test(markdown.slice(0, 200));
}

/** Whether an amount stands as a price tag does, and not in a sentence. */
function isTag({ label, letters, block }: Price, blocks: readonly Block[]): boolean {
  if (letters > TAG_LETTERS.labelled) return false;
  if (label !== '' && isAmountLabel(label)) return true;
  const { text } = blocks[block] as Block;

  const isFirst = /^\P{L}*$/u.test(label) || !text.includes(label);
  return isFirst || (letters <= TAG_LETTERS.bare && label.split(' ').length <= 3);
}

/** The one amount on a page that sells something, where a sentence gives it: "It costs $40." */
function statedPrice(prices: readonly Price[], blocks: readonly Block[]): Price | undefined {
  const [first] = prices;
  if (!first || prices.some(({ value }) => value !== first.value)) return undefined;
  const sells = blocks.some(
    ({ text }) => text.length < 200 && [BUY, IN_STOCK, OUT_OF_STOCK].some((words) => words.test(text)),
  );
  const isShort = blocks.reduce((sum, { text }) => sum + text.length, 0) <= SHORT_PAGE;
  return sells || (isShort && PRICE_LABEL.test(first.label.slice(-20))) ? first : undefined;
}
