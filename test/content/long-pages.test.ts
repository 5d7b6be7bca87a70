import { expect, test } from 'vitest';
import { textOf } from '../../src/model/block.js';
import { a, contentOf, h } from '../support/snapshot.js';

const SENTENCE = 'The river rises in spring, and falls again by June. ';
const MARK = 'Mind the weir';
const paragraphs = [1, 2, 3, 4].map((n) => h('p', `${n}. ${SENTENCE.repeat(10)}`));
const text = (...children) => textOf(contentOf(children).blocks);
const inside = (box) => text(h('div', h('h1', 'Rivers'), ...paragraphs, box));
const after = (box) => text(h('main', h('div', h('h1', 'Rivers'), ...paragraphs), box));
const short = (box) => text(h('div', h('h1', 'Rivers'), h('p', SENTENCE), box));
const links = (count) => Array.from({ length: count }, (_, n) => h('div', a(`Page ${n}`)));
const cards = (line) =>
  h(
    'div',
    ...['Lakes', 'Seas'].map((name) => h('div.card', h('h3', a(name)), h('p', `${MARK}. ${SENTENCE}`), h('p', line))),
  );
const pitch = (line) => h('div', h('h2', MARK), h('p', line), h('a.btn', { href: 'https://a.test/' }, 'Come aboard'));
const form = (...extra) => h('form', h('div', MARK), h('input', { type: 'email' }), h('textarea'), ...extra);
const boxes = (...labels) => labels.map((label) => h('div', h('input', { type: 'checkbox' }), label));

test.each([
  ['teasers', after, cards('By Ann')],
  ['dated teasers', inside, cards('2 May 2026')],
  ['a call to action', after, pitch(SENTENCE)],
  ['a biography', inside, h('div.authors', h('h3', 'Ann'), h('p', `${MARK}. ${SENTENCE}`))],
  ['a contact form', inside, form()],
  ['a demand to sign in', inside, h('div', `${MARK}. You must `, a('log in'), ' to reply here.')],
  ['filters', short, h('div.filters', ...boxes(MARK, '$5 to $10', '$10 to $20'))],
  ['a list to sort by', short, h('select', { name: 'sortBy' }, h('option', MARK))],
  ['a table of contents with one entry', after, h('div.toc', a(MARK))],
  ['a search box', short, h('div.search', h('div', MARK), h('input'))],
])('%s: dropped', (_, page, box) => {
  expect(page(box)).not.toContain(MARK);
});

test.each([
  ["a firm's services", inside, cards('By Ann')],
  ['cards with prices', after, cards('$19')],
  ['dated cards on a short page', short, cards('2 May 2026')],
  ['a call to action with a phone number', after, pitch('Call the keeper on 0123 4567.')],
  ['a call to action within the text', inside, pitch(SENTENCE)],
  ['a folded answer', after, h('div', h('button', 'Is it safe?'), h('p', `${MARK}. ${SENTENCE}`))],
  ['a form that the page is for', short, form()],
  ['a list of sizes', short, h('select', { name: 'size' }, h('option', MARK))],
  [
    'variants named as filters',
    short,
    h('div', h('div.size-filter', ...boxes(MARK, 'M', 'L')), h('button', 'Add to cart')),
  ],
  ['a question that begins with a verb', short, h('div', { ...h('button', `Read: ${MARK}`), opens: 'fold' })],
  ['teasers in a panel', after, { ...cards('2 May 2026'), panel: true }],
  ['a form that gives a date', inside, form(h('p', 'Back on 3 March'))],
  ['a form that makes a statement', inside, form(h('p', 'Back in March.'))],
  ['an order form', inside, form(h('p', '$19'))],
  ['a manual on signing in', inside, h('p', `${MARK}. `, a('Log in'), ' to post a comment on your own site.')],
  ['products in a box named after its filters', short, h('div.filters', h('p', `${MARK} $19`), h('button', 'Buy'))],
  ['a table whose generated name spells "ad"', short, h('div.table_root__adKqa', MARK)],
])('%s: kept', (_, page, box) => {
  expect(page(box)).toContain(MARK);
});

test('a menu that describes its entries is dropped, and so is a footer without a name', () => {
  const page = h('div', h('h1', 'Rivers'), h('p', SENTENCE.repeat(8)));
  const menu = h('div.navigation', ...links(8), h('p', `${MARK}. ${SENTENCE.repeat(3)}`));
  const footer = h('div', h('h4', 'Boats Ltd'), h('p', SENTENCE), ...links(12), h('p', '© Boats Ltd'));
  expect(text(menu, page)).toBe(text(page));
  expect(text(page, footer)).toBe(text(page));
});

test('a row of promos with headings is content, and a single one is an ad', () => {
  const promo = (name) => h('div.promo', h('h3', a(name)), h('p', `${MARK}. ${SENTENCE}`));
  expect(short(h('div', ...['Lakes', 'Seas', 'Locks'].map(promo)))).toContain(MARK);
  expect(short(promo('Lakes'))).not.toContain(MARK);
});

test('a list of stories that outweighs the text before it is kept', () => {
  const story = (n) => h('div', h('h3', a(`${MARK} ${n}: ${SENTENCE.repeat(2)}`)));
  const lead = h('div', h('h1', 'News'), ...paragraphs);
  expect(text(lead, h('div', ...Array.from({ length: 30 }, (_, n) => story(n))))).toContain(MARK);
});
