import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { diffContents } from '../../src/content/compare/diff.js';
import { extract } from '../../src/content/extract.js';
import { Outline } from '../../src/content/regions/outline.js';
import { findRegions } from '../../src/content/regions/regions.js';
import { editsIn } from '../../src/content/rules/effects.js';
import { lostRules } from '../../src/content/rules/lost-rules.js';
import { PlaceSelectors } from '../../src/content/rules/place-selector.js';
import { adviceOn } from '../../src/content/rules/suggest.js';
import { select } from '../../src/content/selectors.js';
import { combineRules, NO_RULES } from '../../src/model/rules.js';
import { a, h } from '../support/snapshot.js';

const STORY = 'This kettle is hammered by hand from a single sheet of copper, and will outlast its owner.';
const pageOf = (nodes) => ({ title: '', body: h('body', h('main', h('h1', 'Kettle'), ...nodes, h('p', STORY))) });
const diffUnder = (overrides, before, after) => {
  const rules = combineRules([overrides]);
  return diffContents(extract(pageOf(before), rules), extract(pageOf(after), rules), rules.ignoreText);
};
const adviceFor = (before, after) =>
  diffUnder({}, before, after).hunks.flatMap((hunk) =>
    adviceOn(hunk, findRegions(pageOf(after), NO_RULES), extract(pageOf(after), NO_RULES)),
  );
const editsUnder = (...values) => editsIn(diffUnder(...values)).map(({ before, after }) => `${before}→${after}`);
const row = (...cells) => h('tr', ...cells.map((cell) => h('td', cell)));
const card = (name, count, price) => h('div', h('h3', name), h('div', `Sold ${count}`), h('div', `$${price}`));

describe.each([
  ['a labelled count', (count, price) => [h('p', `Sold ${count}`), h('p', `Sold for $${price}`)]],
  ['a bare count under a price', (count, price) => [h('div', `$${price}`), h('div', `${count}`)]],
  ['two bare figures', (count, price) => [h('div', `${price}`), h('div', `${count}`)]],
  ['one line with both', (count, price) => [h('p', `${count} likes $${price} today`)]],
  ['neighbouring words', (count, price) => [h('p', `Likes and price ${count} $${price}`)]],
  ['inline parts', (count, price) => [h('p', h('span', `${count}`), ' ', h('span', `$${price}`))]],
  ['Chinese', (count, price) => [h('p', `已售${count}件，价格${price}元`)]],
  [
    'a list of terms',
    (count, price) => [h('dl', h('dt', 'Price'), h('dd', `${price}`), h('dt', 'Likes'), h('dd', `${count}`))],
  ],
  [
    'a row',
    (count, price) => [
      h('table', row('Item', 'Price', 'Sold'), row('Copper', `${price}`, `${count}`), row('Steel', '9', '7')),
    ],
  ],
  [
    'rows that only a figure tells apart',
    (count, price) => [
      h('table', row('Item', 'Price', 'Sold'), row('Pot 2 L', `$${price}`, `${count}`), row('Pot 3 L', '$9', '7')),
    ],
  ],
  ['cards', (count, price) => [h('div', card('Steel', 7, 9), card('Copper', count, price), card('Glass', 3, 5))]],
])('where a count and a price both moved, in %s', (_, nodes) => {
  const advice = adviceFor(nodes(12, 40), nodes(15, 32));
  const { rules } = advice.find(({ after }) => /15/.test(after));
  const banner = (tag) => h(tag, 'Free delivery this week');

  test('each is a place with rules of its own', () => {
    if (/[$元]/.test(JSON.stringify(nodes(15, 32)))) expect(advice[0].after).toMatch(/15/);
    expect(advice.map((place) => place.rules.length > 0)).toEqual([true, true]);
  });

  test("the count's rules hide the count, and keep the old and the new price", () => {
    for (const rule of rules) {
      expect(editsUnder(rule, nodes(15, 32), nodes('1,204', 32)), JSON.stringify(rule)).toEqual([]);
      expect(editsUnder(rule, nodes(15, 32), nodes(16, 28)), JSON.stringify(rule)).toEqual([
        expect.stringMatching(/^\D*32\D*→\D*28\D*$/),
      ]);
    }
  });

  test('they hold on to their place under a banner, and do not hide it', () => {
    for (const rule of rules)
      for (const tag of ['div', 'p'])
        expect(editsUnder(rule, nodes(15, 32), [banner(tag), ...nodes(16, 32)]), JSON.stringify(rule)).toEqual([
          '→Free delivery this week',
        ]);
  });
});

test.each([
  ['On duty today: Ann', 'On duty today: Bob Lee', 'On duty today: Cy', 'On call today: Cy'],
  ['Ann is on duty (ring twice).', 'Bob is on duty (ring twice).', 'Cy is on duty (ring twice).', 'Cy is away.'],
  ['On duty today: Ann', 'On duty today: Bob', 'On duty today: Cy', 'On duty today: Cy, for $5 a call'],
  ['今日值班：张三', '今日值班：李四', '今日值班：王五', '明日休息'],
  ['We are closed today.', '', 'We are closed today.', 'We have moved.'],
  ['We ship daily.', 'We ship express daily.', 'We ship daily.', 'We ship nothing daily.'],
  ['We ship express daily.', 'We ship daily.', 'We ship express daily.', 'We ship nothing daily.'],
])('the first rule for "%s" becoming "%s" covers the like alone', (first, second, third, other) => {
  const nodes = (text) => [h('p', text)];
  const [rule] = adviceFor(nodes(first), nodes(second))[0].rules;
  const sizeOf = (text) => diffUnder(rule, nodes(second), nodes(text)).size;
  expect([sizeOf(first), sizeOf(third), sizeOf(other) > 0]).toEqual([0, 0, true]);
});

test('a box whose lines all rotate can be left out as a whole, and a link whose target moves by itself', () => {
  const quote = (text, by) => [h('div', h('p', text), h('p', by)), h('div', '$40')];
  const [first, second] = [quote('A watched pot never boils', 'Franklin'), quote('Tea is a way of life', 'Okakura')];
  const rule = adviceFor(first, second)[0].rules[1];
  expect(editsUnder(rule, second, quote('Haste makes waste', 'Heywood'))).toEqual([]);
  expect(extract(pageOf(second), combineRules([rule])).blocks.map(({ text }) => text)).toEqual([
    'Kettle',
    '$40',
    STORY,
  ]);

  const build = (name) => [h('p', 'Get ', a('the latest build', `http://a.test/${name}.zip`), ' here.')];
  const [{ rules }] = adviceFor(build('r1'), build('r2'));
  expect(diffUnder(rules[0], build('r2'), build('r3')).size).toBe(0);
});

test("a figure's selector does not spread to a price of the same class, and one that spreads says so", () => {
  const nodes = (count, ...above) => [...above, h('div', h('span.small', `${count}`))];
  const withPrice = (price) => nodes(15, h('div', h('span.small', `Delivery is $${price}`)));
  const [rule] = adviceFor(nodes(12), nodes(15))[0].rules;
  expect(editsUnder(rule, withPrice(9), withPrice(5))).toEqual(['$9→$5']);

  const lost = (ignore, before, after, known = []) =>
    lostRules(combineRules([{ ignore }]), { snapshot: pageOf(before) }, { snapshot: pageOf(after) }, known);
  const spread = lost('.small', nodes(15), withPrice(9));
  expect(spread).toMatchObject([{ held: '15', holds: 'Delivery is $9' }]);
  expect([lost('.small', withPrice(9), withPrice(9), spread), lost('.small', withPrice(9), nodes(16), spread)]).toEqual(
    [spread, []],
  );
  expect(lost('td:label("#")', [h('table', row('Pot', '7'))], [h('table', row('Pot', '7', '40'))])).toMatchObject([
    { holds: '40' },
  ]);
});

test('a figure that stands twice, with nothing to tell which one moved, gets no rule', () => {
  const nodes = (count) => [h('p', 'Sold'), h('p', `${count}`), h('p', 'Sold'), h('p', '15')];
  expect(adviceFor(nodes(12), nodes(15)).flatMap(({ rules }) => rules)).toEqual([]);
});

test("each element's selector matches that element and no other", () => {
  const text = fc.constantFrom('12', '$40', 'Sold 7', 'Likes:', 'Some (quoted) "words" \\ here', '价格：5', '#');
  const name = fc.constantFrom(
    'div',
    'div',
    'p',
    'span',
    'h1',
    'h3',
    'div.card',
    'div.css-1x',
    'p#note',
    'table',
    'o:p',
  );
  const { node } = fc.letrec((tie) => ({
    node: fc
      .tuple(name, fc.array(fc.oneof({ maxDepth: 3 }, text, tie('node')), { maxLength: 4 }))
      .map(([tag, children]) => h(tag, ...children)),
  }));
  fc.assert(
    fc.property(fc.array(node, { maxLength: 4 }), fc.boolean(), (nodes, hasLabels) => {
      const body = h('body', ...nodes);
      const outline = new Outline(body);
      const selectors = new PlaceSelectors(outline, () => hasLabels);
      for (const part of outline.parts) {
        const found = [...select(body, [selectors.of(part)])];
        expect([found.length, found[0] === part.element], selectors.of(part)).toEqual([1, true]);
      }
    }),
  );
});
