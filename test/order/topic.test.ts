import { expect, test } from 'vitest';
import { termsOf, wordsInUrl } from '../../src/order/terms.js';
import { topic } from '../../src/order/topic.js';
import { contextOf, crawlOrder, tell } from '../support/order.js';

const create = (tuning, { urls = {}, texts = {} } = {}) =>
  topic(
    contextOf({ urlOf: (page) => `https://tea.test/${urls[page] ?? page}`, textOf: (page) => texts[page] ?? '' }),
    tuning,
  );

test('terms are stemmed, and leave out stop words but not acronyms', () => {
  expect(termsOf('The Gardens of IT, and it is C++ ＴＥＡ')).toEqual(['garden', 'it', 'c++', 'tea']);
  expect(termsOf('我们的绿茶和咖啡')).toEqual(['绿茶', '咖啡']);
  expect(termsOf(wordsInUrl('https://a.test/green_tea/%E5%92%96%E5%95%A1/%E5/loose-Leaf/teaPot.html'))).toEqual([
    'green',
    'tea',
    '咖啡',
    'loos',
    'leaf',
    'tea',
    'pot',
  ]);
});

test("a link's text or its URL's words put a page first, but not the host's name", () => {
  const strategy = create({ topic: 'green tea' }, { urls: { 4: 'teas/4' } });
  expect(crawlOrder(strategy, [1], { 1: [[2, 'Steam teams'], 4, [3, 'Green teas']] })).toEqual([1, 3, 4, 2]);
});

test('Chinese words match wherever the text splits, and in URLs', () => {
  const strategy = create({ topic: '茶' }, { urls: { 4: '%E7%BA%A2%E8%8C%B6' } });
  expect(crawlOrder(strategy, [1], { 1: [[2, '汽车修理'], [3, '如何冲泡绿茶'], 4] })).toEqual([1, 3, 4, 2]);
  expect(create({ topic: '机器学习' }).focus.relevanceOf('入门\n本文介绍机器学习的基本方法。')).toBeGreaterThan(0.5);
});

test('the links of a relevant page go first, even through two off-topic ones', () => {
  const strategy = create({ topic: 'tea' }, { texts: { 2: 'Cars\nengines', 3: 'Tea\nall about tea' } });
  expect(crawlOrder(strategy, [2, 3], { 2: [20], 3: [30], 30: [31], 31: [32] })).toEqual([2, 3, 30, 31, 32, 20]);
});

test('a page that everything links to gains little from one relevant page', () => {
  const strategy = create({ topic: 'tea' }, { texts: { 3: 'Tea' } });
  expect(crawlOrder(strategy, [1, 2, 3], { 1: [9], 2: [9], 3: [9, 4] })).toEqual([1, 2, 3, 4, 9]);
});

test('words learned from relevant pages raise links that were queued before', () => {
  const texts = { 1: 'Home\nwelcome', 2: 'Tea\noolong tea, oolong leaves' };
  expect(
    crawlOrder(create({ topic: 'tea' }, { texts }), [1, 2], {
      1: [
        [3, 'Engines'],
        [4, 'Oolong'],
      ],
    }),
  ).toEqual([1, 2, 4, 3]);
});

test('a word of the URLs that led to relevant pages raises other links that have it', () => {
  const urls = { 2: 'notes/2', 3: 'shop/3', 4: 'shop/4', 5: 'notes/5' };
  const strategy = create({ topic: 'tea' }, { urls, texts: { 1: 'Home', 2: 'Tea', 3: 'Cars' } });
  expect(crawlOrder(strategy, [1], { 1: [2, 3, 4, 5] })).toEqual([1, 2, 5, 3, 4]);
});

test('an off-topic page that links to what relevant pages link to is a hub', () => {
  const strategy = create({ topic: 'tea' }, { texts: { 1: 'Tea', 2: 'Cars', 3: 'Kettles' } });
  const order = crawlOrder(strategy, [1, 2, 3], { 1: [10, 11], 2: [20, 21, 22], 3: [10, 11, 30] });
  expect(order.indexOf(30)).toBeLessThan(order.indexOf(20));
});

test('until the topic is found, the page with the most links to it goes first', () => {
  expect(crawlOrder(create({ topic: 'tea' }), [1, 2], { 1: [3, 4], 2: [5, 4] })).toEqual([1, 2, 4, 3, 5]);
});

test('an example alone gives a topic', () => {
  const strategy = create({});
  strategy.focus.learnExample('Brewing oolong\nSteep the oolong leaves in hot water. Good leaves give many infusions.');
  expect(
    crawlOrder(strategy, [1], {
      1: [
        [2, 'Engine oil'],
        [3, 'Oolong'],
      ],
    }),
  ).toEqual([1, 3, 2]);
  expect(strategy.focus.relevanceOf('Sencha\nSteep the leaves in water for two infusions.')).toBeGreaterThan(0.6);
  expect(strategy.focus.relevanceOf('Engines\nChange the oil when the engine is cold.')).toBe(0);
});

test('a passing mention in a long page is less relevant than a title', () => {
  const { focus } = create({ topic: 'tea' });
  const filler = 'engine oil gear brake '.repeat(300);
  expect(focus.relevanceOf(`Cars\n${filler} tea`)).toBeLessThan(0.3);
  expect(focus.relevanceOf(`Tea\n${filler} tea`)).toBeGreaterThan(0.5);
});

test('with a floor, a page behind three off-topic ones is too far, unless its name or a relevant page speaks for it', () => {
  const strategy = create(
    { topic: 'tea', minRelevance: 0.3 },
    { texts: { 1: 'Home', 2: 'Cars', 3: 'Cars', 4: 'Cars', 9: 'Tea' } },
  );
  const redirect = 7;
  crawlOrder(strategy, [1], { 1: [2], 2: [redirect], [redirect]: [3], 3: [4], 4: [5, [6, 'tea']] }, { limit: 5 });
  expect([4, 5, 6].map(strategy.focus.isTooFar)).toEqual([false, true, false]);
  tell(strategy, 9, [5]);
  expect(strategy.focus.isTooFar(5)).toBe(false);
});
