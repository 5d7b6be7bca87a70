import { expect, test } from 'vitest';
import { checkSelector } from '../../src/content/selectors.js';
import { textOf } from '../../src/model/block.js';
import { a, contentOf, h } from '../support/snapshot.js';

const text = (children, rules) => textOf(contentOf(children, rules).blocks);
const BODY = 'The river rises in spring, and falls again by June.';
const article = (...extra) => h('article', h('h1', 'Rivers'), h('p', BODY), ...extra);
const PLAIN = `Rivers\n${BODY}`;

test.each([
  ['landmarks', [h('header', 'Site'), h('nav', a('Home')), article(), h('aside', 'Extra'), h('footer', 'Legal')]],
  ['roles', [h('div', { role: 'banner' }, 'Site'), article(), h('div', { role: 'dialog' }, 'Cookies?')]],
  ['all outside main', [h('div', 'Sale today'), h('main', article())]],
  [
    'named boxes',
    [article(h('div.AdSlot', 'Buy'), h('div.related-posts', a('One'), a('Two'))), h('div#footer', 'Legal')],
  ],
  ['a labelled ad', [article(h('div.x1', h('small', 'Advertisement'), h('p', 'Buy boats')))]],
  ['a sponsored link', [article(h('p', h('a', { href: 'https://b.test/', rel: 'sponsored' }, 'Buy boats')))]],
  [
    'a box of suggestions',
    [article(h('div.x1', h('h3', 'You may also like'), a('Lakes of the north'), a('Seas of the south')))],
  ],
  [
    'bare link lists',
    [
      h('div.x1', a('Home'), a('Shop')),
      h('div.x2', h('h1', 'Rivers'), h('p', BODY)),
      h('div.x3', a('Terms'), a('Jobs')),
    ],
  ],
  ['a bar with a logo and a search box', [h('div', { box: [0, 0, 1366, 72] }, a('Site'), h('p', 'Search')), article()]],
  ["a header with the site's name as a headline", [h('div', h('header', h('h1', a('Site'))), article())]],
  ['an aside beside the text', [h('main', h('h1', 'Rivers'), h('p', BODY), h('aside', 'Tip of the day'))]],
  ['links to the neighbouring pages', [article(h('div.prev-next-links', a('Lakes'), ' →'))]],
  ['hidden text', [article(h('p', { hidden: true }, 'Unseen'))]],
])('%s: dropped', (_, children) => {
  expect(text(children)).toBe(PLAIN);
});

test.each([
  ['a warning box', h('aside.warning', 'Mind the weir.')],
  ['a section about cookies', h('section#cookies', h('h2', 'Cookies'), h('p', 'Mind the weir.'))],
  ['a section about advertising', h('section', h('h2', 'Advertising'), h('p', 'Mind the weir.'))],
  ['names that only contain "ad"', h('div.download.shadow', 'Mind the weir.')],
  ['a menu of dishes', h('div.menu', h('p', 'Mind the weir.'))],
  ['a list of links in the text', h('ul', h('li', a('Mind the weir.')), h('li', a('Then rest.')))],
  ['a promotional price', h('p.promo-price', 'Mind the weir.')],
  ['a recipe for cookies', h('div.cookie-recipe', 'Mind the weir.')],
  ['an abstract', h('section', h('h2', 'Weirs'), h('aside.topic', h('p', 'Mind the weir.')))],
  ['a box of links marked important', h('aside.sidebar', h('p', 'Important'), a('Mind the weir.'), a('Then rest.'))],
  ['a button', h('button', 'Mind the weir.')],
])('%s: kept', (_, element) => {
  expect(text([article(element)])).toContain('Mind the weir.');
});

test('a page that is only a list of links keeps them', () => {
  expect(text([h('div', h('h1', 'Index')), h('ul', h('li', a('One')), h('li', a('Two')))])).toBe('Index\nOne\nTwo');
});

test('a name never drops what holds the headline', () => {
  expect(text([h('div.sidebar-layout.ads', article())])).toBe(PLAIN);
});

test('rules choose the content, and one that matches nothing changes nothing', () => {
  const children = [h('nav', h('p.price', '$19', h('span', { 'data-x': '1' }, ' today'))), article()];
  expect(text(children, { content: ['body > nav .price'], ignore: ['[data-x]'] })).toBe('$19');
  expect(text(children, { content: ['#absent'] })).toBe(PLAIN);
});

test.each(['div[', 'p >', ':nonsense'])('"%s" is refused as a selector', (selector) => {
  expect(() => checkSelector(selector)).toThrow('is not a CSS selector');
});
