import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffContents } from '../../src/content/compare/diff.js';
import { a, contentOf, h, paragraphs } from '../support/snapshot.js';

const isSame = (before, after) =>
  diffContents(contentOf([h('main', before)]), contentOf([h('main', after)])).size === 0;
const diffBlocks = (before, after, ignoreText) => diffContents({ blocks: before }, { blocks: after }, ignoreText);
const list = (tag, ...items) => h(tag, ...items.map((item) => h('li', item)));
const card = (name, price) => h('div', h('h3', a(name)), h('p', price));

test.each([
  ['a relative time', h('p', 'Posted 5 minutes ago'), h('p', 'Posted an hour ago')],
  ['a view count', h('p', '1,204 views'), h('p', '1.3K views')],
  ['a Chinese relative time', h('p', '发布于3小时前'), h('p', '发布于2天前')],
  ['a relative time that has aged into a date', h('p', 'Posted 6 days ago'), h('p', 'Posted Mar 3, 2026')],
  ['a Chinese view count', h('p', '阅读 1204'), h('p', '阅读 1.3万')],
  ['a paragraph split in two', h('div', h('p', 'One. Two.')), h('div', h('p', 'One.'), h('p', 'Two.'))],
  ['bullets in another order', list('ul', 'Oars', 'Rope', 'Sails'), list('ul', 'Sails', 'Oars', 'Rope')],
  [
    'cards in another order',
    h('div', card('Oar', '$5'), card('Rope', '$9')),
    h('div', card('Rope', '$9'), card('Oar', '$5')),
  ],
  ['a move to https', a('x', 'http://a.test/b'), a('x', 'https://a.test/b')],
  ['counts that run together', h('p', 'By Ann2 hours ago120 views'), h('p', 'By Ann3 hours ago135 views')],
  [
    'a column of view counts',
    ...['120', '135'].map((n) =>
      h('table', h('tr', h('th', 'Topic'), h('th', 'Views')), h('tr', h('td', 'Oars'), h('td', n))),
    ),
  ],
  ['new markup', h('p', 'Some words'), h('div.new', h('b', 'Some'), ' words')],
  ['a tracking parameter', a('x', 'https://a.test/?utm_source=1&cb=7'), a('x', 'https://a.test/?utm_source=2&cb=8')],
])('%s is no change', (_, before, after) => {
  expect(isSame(before, after)).toBe(true);
});

test.each([
  ['a price', h('p', '$19'), h('p', '$91')],
  ['a deadline', h('p', 'within 30 days'), h('p', 'within 14 days')],
  ['an edit beside a time', h('p', 'Open, 5 minutes ago'), h('p', 'Closed, 6 minutes ago')],
  [
    'prices swapped between cards',
    h('div', card('Oar', '$5'), card('Rope', '$9')),
    h('div', card('Oar', '$9'), card('Rope', '$5')),
  ],
  ['numbered steps in another order', list('ol', 'Untie', 'Row'), list('ol', 'Row', 'Untie')],
  [
    'paragraphs in another order',
    h('div', h('p', 'Untie.'), h('p', 'Row.')),
    h('div', h('p', 'Row.'), h('p', 'Untie.')),
  ],
  [
    'an allowance',
    h('p', 'It includes 10,000 page views per month'),
    h('p', 'It includes 50,000 page views per month'),
  ],
  ['a Chinese deadline', h('p', '请在出发3天前提交申请。'), h('p', '请在出发7天前提交申请。')],
  ['a Chinese allowance', h('p', '每天可访问100次。'), h('p', '每天可访问500次。')],
  [
    "a button's target in the text",
    ...['1', '2'].map((n) => h('div', h('h1', 'Fair'), h('p', a('Register', `https://a.test/form${n}`)))),
  ],
  ['a count of things', h('p', '3 rooms with sea views'), h('p', '2 rooms with sea views')],
  ['a price struck out', h('p', '$19'), h('p', h('s', '$19'))],
  [
    'a cell in another column',
    h('table', h('tr', h('td', 'Open'), h('td'))),
    h('table', h('tr', h('td'), h('td', 'Open'))),
  ],
  ["a link's anchor", a('x', 'https://a.test/#a'), a('x', 'https://a.test/#b')],
  ['a short id called sid', a('x', 'https://a.test/?sid=1'), a('x', 'https://a.test/?sid=2')],
  ['indentation', h('pre', 'a\n  b'), h('pre', 'a\n    b')],
  ["a link's target", a('x', 'https://a.test/watch?v=1'), a('x', 'https://a.test/watch?v=2')],
])('%s is a change', (_, before, after) => {
  expect(isSame(before, after)).toBe(false);
});

test('a diff names the section and the words, in Chinese too', () => {
  const heading = { kind: 'heading', markdown: '# Plans', text: 'Plans' };
  const diff = diffBlocks(
    [heading, ...paragraphs('Costs $19 a month', 'Kept', '有货')],
    [heading, ...paragraphs('Costs $91 a month', 'Kept', '无货')],
  );
  expect(diff).toMatchObject({ wordsAdded: 2, wordsRemoved: 2, hunks: [{ section: 'Plans' }, { section: 'Plans' }] });
  expect(
    diff.hunks.flatMap(({ spans }) => spans.filter(({ kind }) => kind !== 'kept').map(({ text }) => text)),
  ).toEqual(['$19', '$91', expect.stringContaining('有'), expect.stringContaining('无')]);
});

test("a diff's spans give back both sides", () => {
  const sentence = fc.array(fc.constantFrom('a', 'b', 'c', '字'), { minLength: 1 }).map((words) => words.join(' '));
  fc.assert(
    fc.property(sentence, sentence, (before, after) => {
      fc.pre(before !== after);
      const [{ spans }] = diffBlocks(paragraphs(before), paragraphs(after)).hunks;
      const without = (kind) =>
        spans
          .filter((span) => span.kind !== kind)
          .map(({ text }) => text)
          .join('')
          .replace(/ +/g, ' ')
          .trim();
      expect([without('added'), without('removed')]).toEqual([before, after]);
    }),
  );
});

test('a reordered list shows only the card that was edited', () => {
  const shop = (...cards) => contentOf([h('main', h('h1', 'Shop'), h('div', ...cards))]);
  const diff = diffContents(
    shop(card('Oar', '$5'), card('Rope', '$9'), card('Sail', '$80')),
    shop(card('Sail', '$80'), card('Rope', '$7'), card('Oar', '$5')),
  );
  expect(diff).toMatchObject({ size: 1, hunks: [{ section: 'Rope' }] });
});

test('any order of cards is the same content, and any one edit among them is not', () => {
  const cards = Array.from({ length: 8 }, (_, n) => [`Boat ${'abcdefgh'[n]}`, `$${n % 3}`]);
  const shop = (rows) => h('div', ...rows.map((row) => card(...row)));
  fc.assert(
    fc.property(fc.shuffledSubarray(cards, { minLength: 8 }), fc.nat(7), (shuffled, edited) => {
      expect(isSame(shop(cards), shop(shuffled))).toBe(true);
      expect(isSame(shop(cards), shop(shuffled.with(edited, [shuffled[edited][0], '$99'])))).toBe(false);
    }),
  );
});

test.each([
  ['Build * passed', 'Build 17 of main passed', 'Build 18 of next passed'],
  ['/seat \\d+/', 'Take seat 4 now', 'Take seat 19 now'],
])('text that matches %s is not compared, and the text beside it is', (pattern, before, after) => {
  expect(diffBlocks(paragraphs(before), paragraphs(after), [pattern]).size).toBe(0);
  expect(diffBlocks(paragraphs(before), paragraphs(`${after} twice`), [pattern]).size).toBe(1);
});

test('a pattern that backtracks without end is stopped by name', () => {
  const blocks = paragraphs(`${'a'.repeat(60)}!`);
  expect(() => diffBlocks(blocks, blocks, ['/(a+)+$/'])).toThrow('takes longer than the limit');
});
