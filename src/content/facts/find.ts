import type { Block, Content } from '../../model/block.js';
import type { Fact, Offer, Stock } from '../../model/fact.js';
import { groupBy } from '../../model/group-by.js';
import { type FoundItem, itemsIn } from '../items/find.js';
import { currencyReader } from './currencies.js';
import { nameOf, pagePrice, subjectOf } from './page-price.js';
import { isAmountLabel, type Price, pricesIn } from './prices.js';
import { isStockLabel, stockIn } from './stock.js';
import { IN_STOCK, OUT_OF_STOCK } from './wording.js';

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
  for (const item of all) {
    if (item.isDated) continue;
    const prices = pricesIn(blocks, item, language).filter(({ letters }) => letters <= MOST_LETTERS);
    const price = prices.find(({ isRate }) => !isRate) ?? prices[0];
    const offers = named.size > 0 ? (named.get(item.title.toLowerCase()) ?? []) : [];
    const stock = stockIn(blocks, item, price !== undefined) ?? offeredStock(offers);
    if (price || stock) items.set(item, { price: price ? shown(price) : offeredPrice(offers, stock?.value), stock });
  }
  for (const item of pageDetails(items, nameOf(content), blocks)) items.delete(item);

  const titles = new Set([...items.keys()].map(({ title }) => title.toLowerCase()));
  const subject = subjectOf(content, [...items.keys()]);
  const offers = ownOffers(named, titles, subject.title);
  const { price, isInDoubt } = pagePrice(content, subject, offers);
  const isForSale = price !== undefined || offers.length > 0;
  const ownBlocks = subject.stretches.map((stretch) => stockIn(blocks, stretch, isForSale)).find(Boolean);
  // Above a list of products, "In stock" is a filter.
  const stock = (isForSale || items.size < 2 ? ownBlocks : undefined) ?? offeredStock(offers);
  const page = { price: price ? shown(price) : isInDoubt ? undefined : offeredPrice(offers, stock?.value), stock };
  if (price) for (const item of relatedTo(price, blocks, [...items.keys()])) items.delete(item);
  return { page, items };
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
function ownOffers(named: Map<string | undefined, Offer[]>, itemTitles: ReadonlySet<string>, title: string): Offer[] {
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

function offeredStock(offers: readonly Offer[]): Facts['stock'] {
  const value = offers.find(({ stock }) => stock === 'in')?.stock ?? offers.find(({ stock }) => stock)?.stock;
  return value && { value };
}

/** On a product's page, the items that stand under a later heading and link elsewhere are other products. */
function relatedTo({ block }: Price, blocks: readonly Block[], items: readonly FoundItem[]): FoundItem[] {
  const starts = new Set(items.map(({ lead }) => lead));
  const heading = blocks.findIndex(({ kind }, index) => index > block && kind === 'heading' && !starts.has(index));
  return heading < 0 ? [] : items.filter(({ start, url }) => start > heading && url !== null);
}
