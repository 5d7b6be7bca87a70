import { expect, test } from 'vitest';
import { diffContents } from '../../src/content/compare/diff.js';
import { factsOf } from '../../src/content/facts/find.js';
import { metadataOf } from '../../src/model/fact.js';
import { contentIn, diffIn, jsonLd } from '../support/markup.js';

const product = (body) => `<h1>Copper kettle</h1>${body}<p>Made by hand, and lined with tin.</p>`;
const ownFact = (kind, body, options) =>
  factsOf(contentIn(product(body), options)).find((fact) => fact.kind === kind && fact.item === null);
const offer = (price, availability) =>
  jsonLd({
    '@graph': [{ '@type': 'Product', name: 'Copper kettle', offers: { price, priceCurrency: 'USD', availability } }],
  });
const tile = (name, rest) => `<div class="tile"><h3><a href="/${name}">${name}</a></h3>${rest}</div>`;

test.each([
  ['$1,299.00', 1299, 'USD'],
  ['1.299,00 €', 1299, 'EUR'],
  ['1&nbsp;299,5&nbsp;€', 1299.5, 'EUR'],
  ['€ 1.299,-', 1299, 'EUR'],
  ['12€99', 12.99, 'EUR'],
  ["CHF 1'299.–", 1299, 'CHF'],
  ['Fr. 1’299.50', 1299.5, 'CHF'],
  ['¥1299', 1299, null],
  ['￥1,299（税込）', 1299, 'JPY', 'ja'],
  ['¥1299.00', 1299, 'CNY', 'zh-CN'],
  ['1299元', 1299, 'CNY'],
  ['1.5万円', 15_000, 'JPY'],
  ['12,900원', 12_900, 'KRW'],
  ['₹1,29,999', 129_999, 'INR'],
  ['R$ 1.299,90', 1299.9, 'BRL'],
  ['1 299 kr', 1299, 'SEK', 'sv'],
  ['1 299 kr', 1299, null],
  ['1 299,00 zł', 1299, 'PLN'],
  ['1 299 руб.', 1299, 'RUB'],
  ['$40 CAD', 40, 'CAD'],
  ['$40', 40, 'AUD', 'en-AU'],
  ['39,99 $', 39.99, 'CAD', 'fr-CA'],
  ['$12.990', 12_990, 'CLP', 'es-CL'],
  ['$0.002', 0.002, 'USD'],
  ['$12<sup>99</sup>', 12.99, 'USD'],
  ['<span flex><span>$</span><span>12</span><span>99</span></span>', 12.99, 'USD'],
])('%s is read', (written, value, currency, lang) => {
  expect(ownFact('price', `<div>${written}</div>`, { lang })).toEqual({ kind: 'price', item: null, value, currency });
});

test.each([
  '<p><s>$40</s> $32</p>',
  '<p>$32 <del>$40</del></p>',
  '<p>$40 $32</p>',
  '<p>Was $40, now $32</p>',
  '<p>Was: $40</p><p>Now: $32</p><p>You save $8 (20%)</p>',
  '<p>Regular price $40 Sale price $32</p>',
  '<p>Regular price $32</p>',
  '<p>Free delivery over $50</p><p>$32</p>',
  '<p>Delivery: $5</p><p>$32</p>',
  '<p>$5 shipping</p><p>Price: $32</p>',
  '<p>Free shipping</p><p>$32</p>',
  '<p>$32 + $4.99 shipping</p>',
  '<p>$32 Free shipping</p>',
  '<p>$32</p><p>Shipping $9</p>',
  '<p>$10 off today</p><p>$32</p><p>or 4 payments of $8</p>',
  '<p>$2.67/mo</p><p>$32</p>',
  '<p>UVP 40,00 €</p><p>32,00 € inkl. MwSt. zzgl. 4,95 € Versand</p><p>(16,00 €/kg)</p>',
  '<p>Versandkosten: 4,95 €</p><p>Preis: 32 €</p>',
  '<p>Livraison offerte dès 50 €</p><p>32 € au lieu de 40 €</p>',
  '<p>Gastos de envío 3,95 €</p><p>Antes 40 € Ahora 32 €</p>',
  '<p>原价：¥40 现价：¥32 运费：¥8</p>',
  '<p>送料 500円</p><p>価格 32円</p>',
  '<table><tr><th>Delivery<td>$5<tr><th>Price<td>$32<tr><th>Weight<td>2 kg</table>',
  '<dl><dt>Shipping<dd>$5<dt>List price<dd>$40<dt>Our price<dd>$32</dl>',
  '<ul><li>Shipping: $5<li>Price: $32<li>In stock</ul>',
  '<p>It costs $32.</p>',
  '<p>Price: 32</p>',
  `<p>$32</p><h2>You may also like</h2>${tile('Mug', '<p>$9</p>')}${tile('Tray', '<p>$19</p>')}`,
])('the current price in %s is 32, and there is no other', (body) => {
  const prices = factsOf(contentIn(product(body))).filter(({ kind }) => kind === 'price');
  expect(prices).toMatchObject([{ item: null, value: 32 }]);
});

test.each([
  '<p><s>$40</s></p>',
  '<p>$30 – $50</p>',
  '<p>Shipping costs $5.</p>',
  '<p>The maker raised $5 million, and runs on PHP 8.2.</p>',
  '<p>In 1950 a family would spend $40 on one, and $3 on its repair.</p>',
  `<p>Sold out</p><h2>Related products</h2>${tile('Mug', '<p>$9</p>')}`,
])('%s gives the page no price', (body) => {
  expect(ownFact('price', body)).toBeUndefined();
});

test('a banner above the heading does not set the price', () => {
  const banner = '<p>$25 for students and teachers, while the term lasts</p>';
  expect(factsOf(contentIn(`${banner}<h1>Kettle</h1>${'<p>Copper.</p>'.repeat(4)}<p>$32</p>`))[0].value).toBe(32);
});

test('what is shown wins over stale structured data', () => {
  const head = offer('40.00', 'https://schema.org/InStock');
  expect(
    factsOf(contentIn(product('<p><s>$40</s> $32</p><p>Sold out</p>'), { head })).map(({ value }) => value),
  ).toEqual([32, 'out']);
});

test('structured data speaks where the text does not, as JSON-LD or as microdata', () => {
  const microdata =
    '<div itemscope itemtype="https://schema.org/Product"><div itemprop="offers" itemscope><meta itemprop="price" content="32"><meta itemprop="priceCurrency" content="USD"><link itemprop="availability" href="https://schema.org/InStock"></div></div>';
  for (const data of [offer(32, 'InStock'), microdata])
    expect(factsOf(contentIn(product(data)))).toEqual([
      { kind: 'price', item: null, value: 32, currency: 'USD' },
      { kind: 'stock', item: null, value: 'in', currency: null },
    ]);
});

test.each(['{', 'null', '[[1]]', '{"offers":[null,{"price":{}}],"@type":7,"name":[]}'])(
  'the JSON-LD %s says nothing',
  (json) => {
    expect(factsOf(contentIn(product(`<script type="application/ld+json">${json}</script>`)))).toEqual([]);
  },
);

test.each([
  ['In stock', 'in'],
  ['Only 3 left', 'in'],
  ['<button>Add to cart</button>', 'in'],
  ['Availability: Out of stock', 'out'],
  ['Not in stock', 'out'],
  ['In stock: no', 'out'],
  ['Add to cart (disabled)', 'out'],
  ['Notify me when it is back in stock', 'out'],
  ['Nicht auf Lager', 'out'],
  ['Sofort lieferbar', 'in'],
  ['Rupture de stock', 'out'],
  ['No disponible', 'out'],
  ['在庫あり', 'in'],
  ['暂时缺货', 'out'],
  ['Pickup not available', undefined],
])('%s is the stock state %s', (words, value) => {
  expect(ownFact('stock', `<p>$32</p><p>${words}</p>`)?.value).toBe(value);
});

test("a list's prices belong to its items, and none to the page", () => {
  const tiles = tile('Shipping box', '<p><s>$5</s> $4</p>') + tile('Mug', '<p>$9</p><p>Sold out</p>');
  expect(factsOf(contentIn(`<h1>Gifts under $50</h1><p>Free delivery from $30</p>${tiles}`))).toEqual([
    { kind: 'price', item: 'Shipping box', value: 4, currency: 'USD' },
    { kind: 'price', item: 'Mug', value: 9, currency: 'USD' },
    { kind: 'stock', item: 'Mug', value: 'out', currency: null },
  ]);
});

test("a table's header says what each column holds", () => {
  const table =
    '<table><tr><th>SKU<th>Name<th>Shipping<th>Price (€)<th>Stock<tr><td>A-1<td>Mug<td>€3<td>9,50<td>0<tr><td>A-2<td>Tray<td>€3<td>1.200<td>7</table>';
  const facts = factsOf(contentIn(table)).map(({ item, value, currency }) => `${item} ${value} ${currency}`);
  expect(facts).toEqual(['Mug 9.5 EUR', 'Mug out null', 'Tray 1200 EUR', 'Tray in null']);
});

test('a diff has the facts that moved, and says so in its headline', () => {
  expect(diffIn(product('<p>$40</p>'), product('<p><s>$40</s> $32</p>'))).toMatchObject({
    items: null,
    facts: [{ kind: 'price', item: null, before: 40, after: 32, currency: 'USD' }],
    headline: 'Copper kettle: $40 → $32 (−20%)',
  });
  const shop = (mug, tray) => tile('Mug', mug) + tile('Tray', tray);
  const diff = diffIn(shop('<p>9,00 €</p>', '<p>20 €</p><p>Ausverkauft</p>'), shop('<p>9,90 €</p>', '<p>20 €</p>'));
  expect(diff.headline).toBe('Mug: 9,00 € → 9,90 € (+10%); Tray: back in stock');
});

test('a price that goes with the stock leaves only a change of stock', () => {
  const diff = diffIn(product('<p>$32</p>'), product('<p>Currently unavailable</p>'));
  expect(diff.headline).toBe('Copper kettle: out of stock');
  expect(diffIn(product('<p>$32</p>'), product(''), { head: offer(40) }).facts).toEqual([]);
});

test('a fee that moves, or a price that a rule ignores, is no change of price', () => {
  expect(diffIn(product('<p>$40</p><p>Delivery $5</p>'), product('<p>$40</p><p>Delivery $6</p>')).facts).toEqual([]);
  const [before, after] = ['<p>$40</p><p>Red</p>', '<p>$32</p><p>Blue</p>'].map((body) => contentIn(product(body)));
  expect(diffContents(before, after, ['/\\$\\d+/']).facts).toEqual([]);
});

test('structured data that an earlier version could not see moves no price', () => {
  const page = (note) =>
    contentIn(product(`<p>$40</p><p>Boxed set</p><p>$55</p><h2>Care</h2><p>${note}</p>`), { head: offer(55) });
  expect(diffContents({ ...page('Dry it.'), data: undefined }, page('Oil it.')).facts).toEqual([]);
});

test('metadata comes from meta tags and JSON-LD', () => {
  const article = {
    '@type': 'NewsArticle',
    author: [{ name: 'Ada' }, 'Bo'],
    datePublished: '2026-03-01',
    dateModified: 'soon',
  };
  const head = `<meta name="Description" content=" On  kettles "><meta property="og:image" content="/k.png"><link rel="canonical" href="/k">${jsonLd(article)}`;
  expect(metadataOf(contentIn(product(''), { head, lang: 'en-GB' }).data)).toEqual({
    description: 'On kettles',
    language: 'en-GB',
    author: 'Ada, Bo',
    published: '2026-03-01T00:00:00.000Z',
    modified: null,
    canonical: 'https://shop.test/k',
    image: 'https://shop.test/k.png',
  });
});
