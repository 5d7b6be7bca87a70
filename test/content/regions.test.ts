import { expect, test } from 'vitest';
import { extract } from '../../src/content/extract.js';
import { checkSelectors } from '../../src/content/selectors.js';
import { markdownOf, textOf } from '../../src/model/block.js';
import { NO_RULES } from '../../src/model/rules.js';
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
  [
    'a label and the links after it',
    [article(h('h2', 'Related articles'), h('ul', h('li', a('Lakes')), h('li', a('Seas'))))],
  ],
  ['a Chinese box of suggestions', [article(h('div', h('div', '相关阅读'), a('北方的湖泊'), a('南方的海洋')))]],
  ['a box of links under any label', [article(h('div', h('b', 'Also'), a('Lakes'), a('Seas')))]],
  [
    'a line around a sponsored link',
    [article(h('p', 'Try ', h('a', { href: 'https://b.test/', rel: 'sponsored' }, 'our boats')))],
  ],
  ['a sign-up form', [article(h('div', h('p', 'Our newsletter, weekly'), h('input', { type: 'email' })))]],
  ['a consent box', [article(), h('div', h('p', 'We use cookies here.'), h('button', 'Accept'))]],
  ['a box that asks for feedback', [article(h('div', h('p', 'Was this page helpful?'), h('button', 'Yes')))]],
  ['controls', [a('Skip to content'), article(h('p', h('button', 'Share article')), h('p', a('Back to top')))]],
  ['an ad under a label of its own', [article(h('p', 'Advertisement'), h('div', a('Buy boats')))]],
  ['an ad with its label last', [article(h('div', a('Buy boats'), h('span', '广告')))]],
  [
    'a pitch for a sponsored link',
    [article(h('div', h('p', 'Need a boat this year?'), h('a', { href: 'https://b.test/', rel: 'sponsored' }, 'Go')))],
  ],
  ['a link to the next page', [article(h('p', 'Next: ', a('Lakes')))]],
  [
    'links beside a short article',
    [h('main', article(), h('section', h('h3', 'Worth a look'), a('Ten quiet harbours'), a('Five knots to know')))],
  ],
  [
    'teasers',
    [
      article(),
      h(
        'div',
        h('h3', 'Also'),
        ...['Ten quiet harbours', 'Five knots to know'].map((name) => h('div', a(name), h('p', BODY))),
      ),
    ],
  ],
  [
    'other pages with their prices',
    [article(), h('div', h('h3', 'Also'), h('p', a('A red toaster'), ' $9'), h('p', a('A tall green mug'), ' $4'))],
  ],
  ['the imprint', [article(), h('div', '© 2026 Boats Ltd')]],
  ["a member's figures", [article(h('div', h('div', 'Joined: May 2020'), h('div', 'Posts: 41')))]],
  [
    'a side column',
    [
      h('div', { box: [0, 0, 200, 900] }, h('p', 'Our guides'), a('Lakes'), a('Seas')),
      h('div', { box: [200, 0, 900, 900] }, h('h1', 'Rivers'), h('p', BODY)),
    ],
  ],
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
  ['a price in an aside', h('aside', h('p', 'Mind the weir.'), h('p', '$19'))],
  [
    'posts under a label for suggestions',
    h('div', h('h3', 'Recommended Posts'), h('div', a('Ann'), h('p', `${BODY.repeat(12)} Mind the weir.`))),
  ],
  [
    'a long text with a telling name',
    h('div', h('div.CopyrightText', `${BODY.repeat(12)} Mind the weir.`), h('p', BODY.repeat(14))),
  ],
  ['a recommended plan', h('div.plan.recommended', h('p', '$19 Mind the weir.'), a('Choose'))],
  ['a plan marked as popular', h('div', h('p', 'Most popular'), h('p', '$19'), a('Mind the weir.'))],
  ['a menu with prices', h('ul.menu', h('li', a('Mind the weir.'), ' $5'), h('li', a('Soup of the day'), ' $6'))],
  ['a floating buy bar', h('div', { fixed: true }, '$19 Mind the weir.')],
  [
    'links to files',
    h('div', 'Get it: ', a('Mind the weir.', 'https://a.test/v1.zip'), a('Sources', 'https://a.test/v1.tgz')),
  ],
  ['a box of downloads', h('div', h('h2', 'Downloads'), a('Mind the weir.'), a('Maps'))],
  [
    'a section that recommends',
    h('section', h('h2', 'Recommended settings'), h('p', 'Mind the weir. It is just past the ', a('mill'))),
  ],
  [
    'text after a share box',
    h('div', h('div', 'Share this'), h('p', `${BODY} ${BODY} ${BODY} ${BODY} Mind the weir.`)),
  ],
  ['text after an ad', h('div', h('div', h('small', 'Ad'), a('Boats')), h('p', 'Mind the weir.'))],
  ['a button', h('button', 'Mind the weir.')],
])('%s: kept', (_, element) => {
  expect(text([article(element)])).toContain('Mind the weir.');
});

test('a page that is only a list of links keeps them', () => {
  expect(text([h('div', h('h1', 'Index')), h('ul', h('li', a('One')), h('li', a('Two')))])).toBe('Index\nOne\nTwo');
});

test('a list of links is kept under an introduction, and in a <nav> that is all there is', () => {
  const rows = ['Get started', 'Boats on the upper river', 'Boats on the lower river', 'Locks and their hours'];
  const list = () => h('ul', ...rows.map((row) => h('li', a(row))));
  expect(text([h('div', h('h1', 'Index'), h('p', BODY)), h('div', list())])).toContain(rows.join('\n'));
  expect(text([h('main', h('h1', 'Index'), h('nav', list()))])).toBe(['Index', ...rows].join('\n'));
});

test.each([
  ['a product', [h('p', '$19'), h('p', 'In stock')]],
  ['a list of links', [h('ul', ...['Notice one', 'Notice two', 'Notice three'].map((row) => h('li', a(row))))]],
])('%s in bare divs, with no layout, is told from the links around it', (_, body) => {
  const box = (...names) => h('div', h('div', 'Also'), ...names.map((name) => a(name)));
  const own = h('div', h('h1', 'Oars'), ...body);
  expect(text([box('Home', 'Shop'), h('div', own, box('Rope', 'Sails')), box('Terms', 'Jobs')])).toBe(text([own]));
});

test('a warning or a price outside <main>, and an aside between paragraphs, are kept', () => {
  const main = h('main', h('h1', 'Rivers'), h('p', BODY), h('aside', 'Do not swim.'), h('p', BODY));
  expect(text([h('div', 'Warning: shut'), main, h('div', '$19')])).toBe(
    `Warning: shut\n${PLAIN}\nDo not swim.\n${BODY}\n$19`,
  );
});

test('the latest posts are kept where they are all that a page has', () => {
  const list = h('ul', ...['Lock fees', 'Mooring rules', 'Dredging'].map((row) => h('li', a(row))));
  expect(text([h('div', h('h1', 'Blog'), h('p', 'Weekly.'), h('h2', 'Latest posts'), list)])).toContain(
    'Latest posts\nLock fees',
  );
});

test('a button that tells of stock is kept', () => {
  expect(text([article(h('div', h('button', 'Add to cart'), h('button', 'Share')))])).toBe(`${PLAIN}\nAdd to cart`);
});

test('large type is the headline of a page of bare divs', () => {
  const title = { ...h('div', 'Rivers'), fontSize: 32 };
  const body = { ...h('body', h('div', a('Home'), a('Shop')), h('div', title, h('div', BODY))), fontSize: 16 };
  expect(markdownOf(extract({ title: '', body }, NO_RULES).blocks)).toBe(`# Rivers\n\n${BODY}`);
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
  expect(() => checkSelectors([{ ignore: selector }])).toThrow('is not a CSS selector');
});

test("an API's operation is content, though a button that says GET holds it", () => {
  const operation = h('div', h('button', h('span', 'GET'), h('span', '/boats')));
  expect(text([article(operation, h('div', h('button', 'Get the app')))])).toBe(`${PLAIN}\nGET/boats`);
});
