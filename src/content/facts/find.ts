import type { Block, Content } from '../../model/block.js';
import type { Fact, Offer, Stock } from '../../model/fact.js';
import { groupBy } from '../../model/group-by.js';
import { type FoundItem, itemsIn } from '../items/find.js';
import { currencyReader } from './currencies.js';
import { isAmountLabel } from './labels.js';
import { nameOf } from './page-name.js';
import { pagePrice, type Subject, subjectOf } from './page-price.js';
import { type Price, pricesIn } from './prices.js';
import { isStockLabel, type ShownStock, stockIn } from './stock.js';
import { FROM, IN_STOCK, OUT_OF_STOCK } from './wording.js';

/** What is known of a page or an item. A fact without a `block` stands only in the structured data. */
export interface Facts {
  readonly price?:
    | { readonly value: number; readonly currency: string | null; readonly written?: string; readonly block?: number }
    | undefined;
  readonly stock?: { readonly value: Stock; readonly block?: number } | undefined;
}

export interface FoundFacts {
  readonly page: Facts;
  readonly items: ReadonlyMap<FoundItem, Facts>;
}

/** An amount in a longer line than this is part of a story. */
const MOST_LETTERS = 120;
/** A page with more priced items than this, and no stock state of its own, is a list and not a product's page. */
const MOST_RELATED = 6;
const MOST_DETAILS = 20;
const NEAR_HEADING = 5;
const LONGEST_NOTICE = 30;
const ABOUT_ANYTHING = /^(not |un)available\W*$/i;
const NO_OFFERS: readonly Offer[] = [];

/** A page's prices and stock states: its own, then its items'. */
export function factsOf(content: Content): Fact[] {
  const { page, items } = findFacts(content, itemsIn(content));
  const facts: Fact[] = [];
  const add = (item: string | null, { price, stock }: Facts): void => {
    if (price) facts.push({ kind: 'price', item, value: price.value, currency: price.currency });
    if (stock) facts.push({ kind: 'stock', item, value: stock.value, currency: null });
  };
  add(null, page);
  for (const [{ title }, own] of items) add(title, own);
  return facts;
}

export function findFacts(content: Content, all: readonly FoundItem[]): FoundFacts {
  const { blocks, data = {} } = content;
  const language = data.language ?? undefined;
  const currencyOf = currencyReader(data);
  const named = groupBy(data.offers ?? [], ({ name }) => name?.toLowerCase());
  const shown = ({ value, sign, written, block }: Price): Facts['price'] => ({
    value,
    currency: currencyOf(sign),
    written,
    block,
  });

  const items = new Map<FoundItem, Facts>();
  for (const members of groupBy(all, ({ list }) => list).values()) {
    const prices = members.map((item) => (item.isDated ? undefined : itemPrice(blocks, item, language)));
    const isForSale = prices.some(Boolean);
    members.forEach((item, at) => {
      const price = prices[at];
      const offers = named.size > 0 ? (named.get(item.title.toLowerCase()) ?? NO_OFFERS) : NO_OFFERS;
      const stock = item.isDated ? undefined : stockOf(stockIn(blocks, item, isForSale), offers);
      if (price || stock) items.set(item, { price: price ? shown(price) : offeredPrice(offers, stock?.value), stock });
    });
  }
  for (const item of pageDetails(items, nameOf(content), blocks)) items.delete(item);

  const products = [...items.keys()].sort((a, b) => a.start - b.start);
  const subject = subjectOf(content, products);
  const offers = ownOffers(named, products, subject.title);
  const { price, isInDoubt } = pagePrice(content, subject, offers);
  const isForSale = price !== undefined || offers.length > 0;
  // Above a list of products, "In stock" is a filter.
  const isList = !isForSale && subject.listStart < subject.relatedStart;
  const stock = isList ? undefined : stockOf(pageStock(blocks, subject, isForSale), offers);
  const page = { price: price ? shown(price) : isInDoubt ? undefined : offeredPrice(offers, stock?.value), stock };
  const isProduct =
    price !== undefined && !FROM.test(price.label) && (stock !== undefined || items.size <= MOST_RELATED);
  const othersStart = isProduct
    ? Math.min(headingBelow(price.block, blocks, products), subject.relatedStart)
    : page.stock || page.price
      ? subject.relatedStart
      : Infinity;
  for (const item of products)
    if (item.start > othersStart && (item.url !== null || item.start > subject.relatedStart)) items.delete(item);
  return { page, items };
}

function itemPrice(blocks: readonly Block[], item: FoundItem, language: string | undefined): Price | undefined {
  const prices = pricesIn(blocks, item, language).filter(({ letters }) => letters <= MOST_LETTERS);
  return prices.find(({ isRate }) => !isRate) ?? prices[0];
}

function pageStock(
  blocks: readonly Block[],
  { stretches, heading }: Subject,
  isForSale: boolean,
): ShownStock | undefined {
  for (const stretch of stretches) {
    const stock = stockIn(blocks, stretch, isForSale);
    if (stock) return stock;
  }
  // A shop may take the price away with the stock, and leave only "Currently unavailable" under the name.
  const [first] = stretches;
  const loose = first && stockIn(blocks, { ...first, end: Math.min(first.end, heading + NEAR_HEADING) }, true);
  if (loose?.value !== 'out') return undefined;
  const { text } = blocks[loose.block] as Block;
  return text.length <= LONGEST_NOTICE && !ABOUT_ANYTHING.test(text) ? loose : undefined;
}

function stockOf(shown: ShownStock | undefined, offers: readonly Offer[]): Facts['stock'] {
  if (shown && !shown.isGuess) return shown;
  const value = offers.find(({ stock }) => stock === 'in')?.stock ?? offers.find(({ stock }) => stock)?.stock;
  return value ? { value } : shown;
}

/** The items that tell of the page's own product: a row "Delivery | $5", or the one priced box among several. */
function pageDetails(items: ReadonlyMap<FoundItem, Facts>, name: string, blocks: readonly Block[]): FoundItem[] {
  return [...groupBy(items.keys(), ({ list }) => list)].flatMap(([list, withFacts]) => {
    const isDetail = ({ title }: FoundItem): boolean =>
      isAmountLabel(title) ||
      IN_STOCK.test(title) ||
      OUT_OF_STOCK.test(title) ||
      isStockLabel(title) ||
      !/\p{L}/u.test(title);
    const isPlain = ({ url, lead }: FoundItem): boolean => url === null && blocks[lead]?.kind !== 'heading';
    // A product's details are few.
    if (withFacts.length > MOST_DETAILS) return [];
    const named = new Set(withFacts.filter((item) => !(isPlain(item) && isDetail(item))));
    const isFew = 2 * named.size <= list.length && named.size < 2;
    return withFacts.filter(
      (item) =>
        !named.has(item) ||
        (item.title === name && list.length < 3) ||
        (isFew && isPlain(item) && items.get(item)?.price),
    );
  });
}

/** The offers of the product that the page is about. Where several products are described, its name must be the page's. */
function ownOffers(named: Map<string | undefined, Offer[]>, items: readonly FoundItem[], title: string): Offer[] {
  if (named.size === 0) return [];
  const itemTitles = new Set(items.map((item) => item.title.toLowerCase()));
  const own = title.toLowerCase();
  const products = [...named].filter(([name]) => name === undefined || name === own || !itemTitles.has(name));
  if (named.size === 1) return products[0]?.[1] ?? [];
  const namesakes = products.filter(([name]) => name && own && (own.includes(name) || name.includes(own)));
  return named.get(own) ?? namesakes.flatMap(([, offers]) => offers);
}

/** A shop that no longer sells a thing often leaves its last price in the structured data. */
function offeredPrice(offers: readonly Offer[], stock: Stock | undefined): Facts['price'] {
  const [first, ...others] = offers.filter(({ price }) => price !== undefined);
  if (first?.price === undefined || stock === 'out' || others.some(({ price }) => price !== first.price))
    return undefined;
  return { value: first.price, currency: first.currency ?? null };
}

/** On a product's page, the items that stand under a later heading and link elsewhere are other products. */
function headingBelow(price: number, blocks: readonly Block[], items: readonly FoundItem[]): number {
  const leads = new Set(items.map(({ lead }) => lead));
  const heading = blocks.findIndex(({ kind }, index) => index > price && kind === 'heading' && !leads.has(index));
  return heading < 0 ? Infinity : heading;
}
