import { describe, expect, test } from 'vitest';
import { factsOf } from '../../src/content/facts/find.js';
import { itemsIn } from '../../src/content/items/find.js';
import { contentIn, diffIn } from '../support/markup.js';

const row = (cells, tag = 'td') =>
  `<tr>${cells
    .split('|')
    .map((cell) => `<${tag}>${cell}`)
    .join('')}`;
const plainTable = (...rows) => `<table>${rows.map((cells) => row(cells)).join('')}</table>`;
const table = (header, ...rows) => `<table>${row(header, 'th')}${rows.map((cells) => row(cells)).join('')}</table>`;
const paddle = (body) => `<h1>Reed paddle</h1><p>Light enough for a long day.</p>${body}`;
const shop = (body) => `<h1>Millrace</h1>${body}`;
const titlesIn = (body) => itemsIn(contentIn(shop(body))).map(({ title }) => title);

const ACROSS = table('Price|Weight|Availability', '$219|680 g|In stock');
const DOWN = plainTable('Price|$219', 'Weight|680 g', 'Availability|In stock');

describe.each([
  ACROSS,
  DOWN,
  table('Weight|Price|Availability', '680 g|$219|In stock'),
  table('Availability|Price', 'In stock|$219'),
  table('Blade area|Price|Shaft|Availability', '650 cm²|$219|Two-piece carbon|In stock'),
  table('SKU|Colour|Unit price|Stock', 'RP-2|Red|$219|In stock'),
  table('Product|Price|Stock', 'Reed paddle|$219|In stock'),
  table('Shipping|List price|Price|Stock', '$5|$250|$219|In stock'),
  table('Gewicht|Farbe|Preis|Verfügbarkeit', '680 g|Rot|$219|In stock'),
  plainTable('Price|Weight|Availability', '$219|680 g|In stock'),
  plainTable('Availability|In stock', 'Price|$219'),
  table('Feature|Value', 'Shaft|Carbon', 'Delivery|$5', 'Price|$219', 'Status|In stock'),
  '<dl><dt>Weight<dd>680 g<dt>Price<dd>$219<dt>Availability<dd>In stock</dl>',
  '<ul><li>Weight: 680 g<li>Price: $219<li>In stock</ul>',
  `<section><h2>Details</h2>${ACROSS}</section><section><h2>Care</h2><p>Rinse it.</p></section>`,
])('%s', (attributes) => {
  const page = paddle(attributes);

  test("gives the page's own price", () => {
    expect(diffIn(page, page.replace('$219', '$189'))).toMatchObject({
      items: null,
      facts: [{ kind: 'price', item: null, before: 219, after: 189 }],
      headline: 'Reed paddle: $219 → $189 (−14%)',
    });
  });

  test("gives the page's own stock", () => {
    expect(diffIn(page, page.replace('In stock', 'Sold out')).headline).toBe('Reed paddle: out of stock');
  });
});

test('the header of a lone row says what its bare numbers are', () => {
  expect(factsOf(contentIn(paddle(table('Weight (g)|Price (€)|Stock', '680|219|0'))))).toEqual([
    { kind: 'price', item: null, value: 219, currency: 'EUR' },
    { kind: 'stock', item: null, value: 'out', currency: null },
  ]);
});

test.each([table('Weight|Length|Material', '680 g|220 cm|Carbon'), plainTable('Weight|680 g', 'Shaft length|220 cm')])(
  'the specifications in %s are no items',
  (specifications) => {
    expect(diffIn(paddle(specifications), paddle(specifications.replace('680', '650'))).items).toBeNull();
  },
);

describe.each([ACROSS, DOWN])('several products, each with %s', (attributes) => {
  test.each([String, (product) => `<div class="product">${product}</div>`])(
    'are items under their headings',
    (wrap) => {
      const product = (name, price) => wrap(`<h2>${name}</h2>${attributes.replace('$219', price)}`);
      const page = (price) => shop(product('Ash paddle', '$89') + product('Reed paddle', price));
      expect(diffIn(page('$219'), page('$189')).headline).toBe('Reed paddle: $219 → $189 (−14%)');
      expect(factsOf(contentIn(page('$219'))).filter(({ item }) => item === null)).toEqual([]);
    },
  );
});

test.each([
  ['Role|Place', 'Cook|Oslo', 'Brand manager|Bonn', 'Cook', 'Brand manager'],
  ['Role|Salary|Availability', 'Cook|$40,000|Now', 'Baker|$38,000|May', 'Cook', 'Baker'],
  ['Boat|Weight|Price', 'Kayak|24 kg|$900', 'Canoe|31 kg|$1,200', 'Kayak', 'Canoe'],
  ['Price|Product', '$9|Mug', '$19|Tray', 'Mug', 'Tray'],
  ['Price|Boat', '$900|<a href="/k">Kayak</a>', '$1,200|<a href="/c">Canoe</a>', 'Kayak', 'Canoe'],
  ['Day|Weight', '2026-03-01|9 kg', '2026-03-02|8 kg', '2026-03-01', '2026-03-02'],
])('a list headed %s stays one with a single row', (header, one, other, oneTitle, otherTitle) => {
  const headline = (before, after) => diffIn(shop(table(header, ...before)), shop(table(header, ...after))).headline;
  expect(headline([], [one])).toBe(`1 new: ${oneTitle}`);
  expect(headline([one], [])).toBe(`1 removed: ${oneTitle}`);
  expect(headline([one], [one, other])).toBe(`1 new: ${otherTitle}`);
  expect(headline([one, other], [other])).toBe(`1 removed: ${oneTitle}`);
  expect(headline([one], [other])).toBe(`1 new: ${otherTitle}; 1 removed: ${oneTitle}`);
});

test('a row without a name is an item beside a version that has more rows', () => {
  const [one, two] = [['500 g|$8'], ['500 g|$10', '1 kg|$16']].map((rows) => shop(table('Size|Price', ...rows)));
  expect(diffIn(two, one).headline).toBe('500 g: $10 → $8 (−20%); 1 removed: 1 kg');
  expect(diffIn(one, two).headline).toBe('500 g: $8 → $10 (+25%); 1 new: 1 kg');
});

test.each([
  [plainTable('Mug|$9', 'Tray|$19', 'Delivery|$5'), ['Mug', 'Tray', 'Delivery']],
  [plainTable('Brand manager|Bonn', 'Stock clerk|Oslo'), ['Brand manager', 'Stock clerk']],
  ['<ul><li><a href="/1">Oil price: $80</a><li><a href="/2">Dam opens</a></ul>', ['Oil price', 'Dam opens']],
  [table('River|Level', 'Upper Sedge|0.82 m', 'Long Reach|2.35 m'), ['Upper Sedge', 'Long Reach']],
])('the pairs in %s are items', (pairs, titles) => {
  expect(titlesIn(pairs)).toEqual(titles);
});

test.each([
  [table('Weight|Paddle|Price', '680 g|Reed|$219', '1.2 kg (42 oz)|Ash|$89'), ['Reed', 'Ash']],
  [table('Size|Code|Price', '30 × 20 cm|T-1|$9', '40 × 30 cm|T-2|$19'), ['T-1', 'T-2']],
  [table('Roast|Bag|Price', 'Dark|500 g|$9', 'Dark|1 kg|$16'), ['500 g', '1 kg']],
  [table('Role|Place', '3D artist|Oslo', '2nd cook|Bonn'), ['3D artist', '2nd cook']],
  ['<ul><li><p>680 g<p>Reed<p>$219<li><p>720 g<p>Ash<p>$89</ul>', ['Reed', 'Ash']],
])('a measurement is a title only where nothing else tells the items apart: %s', (list, titles) => {
  expect(titlesIn(list)).toEqual(titles);
});
