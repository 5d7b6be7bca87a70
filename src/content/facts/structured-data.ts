import type { Metadata, Offer, Stock, StructuredData } from '../../model/fact.js';
import { LIMITS } from '../../model/limits.js';
import { oneLine } from '../../model/printable.js';
import type { Snapshot } from '../../model/snapshot.js';
import { figureIn } from './amounts.js';
import { hasType, type Thing, textIn, thingsIn, thingsOn, valuesOf } from './schema-org.js';

type MetaTags = (...names: string[]) => string | undefined;

const ABOUT_THE_PAGE = /(Article|Posting|Page|Product|ProductGroup|Recipe|Report|Book|Course|Event)$/;
const IN_STOCK = /(^|[/:])(in ?stock|limitedavailability|onlineonly|instoreonly)$/i;
const OUT_OF_STOCK = /(^|[/:])(out ?of ?stock|oos|soldout|discontinued|backorder)$/i;

/** Reads a page's JSON-LD, microdata and meta tags. Undefined for a snapshot of the first capture, which kept too little. */
export function structuredDataOf(snapshot: Snapshot): StructuredData | undefined {
  const { declarations, body, url } = snapshot;
  if (!declarations) return undefined;
  const tags = new Map(declarations.meta.filter(([, content]) => content.trim() !== '').toReversed());
  const meta: MetaTags = (...names) => names.map((name) => tags.get(name)).find(Boolean);
  const things = thingsOn(declarations.jsonLd, body);
  const described = things.flatMap(offersOf);
  const offers = (described.length > 0 ? described : offerIn(meta)).slice(0, LIMITS.offersPerPage);
  const known = Object.entries(metadataIn(snapshot, things, meta)).filter(([, value]) => value !== null);
  return {
    ...Object.fromEntries(known),
    offers: offers.length > 0 ? offers : undefined,
    country: /\.([a-z]{2})$/.exec(URL.parse(url)?.hostname ?? '')?.[1]?.toUpperCase(),
  };
}

function metadataIn({ url, canonical, declarations }: Snapshot, things: readonly Thing[], meta: MetaTags): Metadata {
  const own = things.filter((thing) => hasType(thing, ABOUT_THE_PAGE));
  // Where many things have a property, they are a list's items, and none of them speaks for the page.
  const holders = (name: string): Thing[] => {
    const all = own.filter((thing) => thing[name] !== undefined);
    return all.length > 2 ? [] : all;
  };
  const property = (name: string, inner?: string): string | undefined =>
    holders(name)
      .map((thing) => textIn(thing[name], inner))
      .find(Boolean);
  const nameOf = (author: unknown): string | undefined => {
    const id = textIn(thingsIn(author), '@id');
    return textIn(author, 'name') ?? (id && textIn(things.find((thing) => thing['@id'] === id)?.name));
  };
  const authors = valuesOf(holders('author')[0]?.author).slice(0, 20).map(nameOf).filter(Boolean).join(', ');
  const line = (text: string | undefined): string | null => oneLine(text ?? '').slice(0, LIMITS.metaCharacters) || null;
  const link = (written: string | undefined): string | null => {
    const href = written && URL.parse(written, url)?.href;
    return href && /^https?:/.test(href) && href.length <= LIMITS.urlLength ? href : null;
  };
  return {
    description: line(meta('description', 'og:description', 'twitter:description') ?? property('description')),
    language: line(declarations?.language || (meta('og:locale') ?? property('inLanguage')))?.replace('_', '-') ?? null,
    author: line(meta('author', 'dc.creator', 'dcterms.creator') ?? (authors || meta('article:author'))),
    published: timeOf(
      meta('article:published_time', 'datepublished') ??
        property('datePublished') ??
        property('datePosted') ??
        meta('dcterms.issued', 'dc.date', 'date'),
    ),
    modified: timeOf(
      meta('article:modified_time', 'datemodified') ??
        property('dateModified') ??
        meta('og:updated_time', 'dcterms.modified'),
    ),
    canonical: link(canonical),
    image: link(meta('og:image', 'twitter:image') ?? property('image', 'url')),
  };
}

/** A time without a zone is taken as UTC, so that it reads the same on every machine. */
function timeOf(written = ''): string | null {
  const iso = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d[\d:.]*) ?(Z|[+-]\d\d:?\d\d)?)?/.exec(written.trim());
  const hasZone = /GMT|UTC|[+-]\d{4}$/.test(written);
  const spelled = /[a-z]{3}.*\b\d{4}\b/i.test(written) ? written + (hasZone ? '' : ' UTC') : '';
  const time = Date.parse(iso ? `${iso[1]}T${iso[2] ?? '00:00'}${iso[3] ?? 'Z'}` : spelled);
  return Number.isNaN(time) ? null : new Date(time).toISOString();
}

function offersOf(thing: Thing): Offer[] {
  const name = textIn(thing.name)?.slice(0, 200);
  const offers = hasType(thing, /Offer$/)
    ? [thing]
    : [thing, ...thingsIn(thing.hasVariant)].flatMap((product) => thingsIn(product.offers));
  return offers
    .flatMap((offer) => (offer.offers ? thingsIn(offer.offers) : [offer]))
    .flatMap((offer) => {
      const specified = thingsIn(offer.priceSpecification).find(({ priceType }) => priceType === undefined);
      const price = textIn(offer.price ?? specified?.price ?? offer.lowPrice);
      return offerOf(name, price, textIn(offer.priceCurrency ?? specified?.priceCurrency), textIn(offer.availability));
    });
}

function offerIn(meta: MetaTags): Offer[] {
  const tag = (name: string): string | undefined => meta(`product:${name}`, `og:${name}`);
  return offerOf(undefined, tag('price:amount'), tag('price:currency'), tag('availability'));
}

function offerOf(name: string | undefined, written = '', code = '', availability = ''): Offer[] {
  // Shops write a price of 0 where they have none.
  const price = (/^\d{1,12}(\.\d+)?$/.test(written) ? Number(written) : figureIn(written)) || undefined;
  const stock = stockOf(availability);
  const currency = /^[a-z]{3}$/i.test(code) ? code.toUpperCase() : undefined;
  return price === undefined && stock === undefined ? [] : [{ name, price, currency, stock }];
}

function stockOf(availability: string): Stock | undefined {
  return IN_STOCK.test(availability) ? 'in' : OUT_OF_STOCK.test(availability) ? 'out' : undefined;
}
