import { expect, test } from 'vitest';
import { extract } from '../../src/content/extract.js';
import { textOf } from '../../src/model/block.js';
import { NO_RULES } from '../../src/model/rules.js';
import { a, contentOf, h } from '../support/snapshot.js';

const text = (...children) => textOf(contentOf([h('h1', 'Weirs'), ...children]).blocks);
const QUESTION = 'Can a boat of twelve metres pass the weir in spring, when the river is high?';
const post = (name, number, message, ...extra) =>
  h(
    'div.post',
    h('div.who', h('div', a(name, `https://site.test/members/${name}`)), h('div', `Lives in ${name}ville`)),
    h('div.when', h('time', `${number} May 2026`), h('div', `#${number}`)),
    h('div.body', message),
    h('div.likes', `${number * 7} likes`),
    ...extra,
  );

test('a post keeps its author, its date and its message, however short', () => {
  const signature = h('div.signature', 'Fair winds to all who sail on this river of ours.');
  expect(text(post('Ann', 1, QUESTION), post('Bob', 2, 'No', signature), post('Cy', 3, 'No'))).toBe(
    `Weirs\nAnn\n1 May 2026\n${QUESTION}\nBob\n2 May 2026\nNo\nCy\n3 May 2026\nNo`,
  );
});

test('what only one post has, a price and an attachment are kept', () => {
  const extras = (n) => [h('div.ask', `$${n}0`), h('div.file', a(`map${n}`, `https://site.test/${n}.pdf`))];
  const kept = text(post('Ann', 1, QUESTION, ...extras(1)), post('Bob', 2, 'No', h('div', 'Solved'), ...extras(2)));
  for (const piece of ['$10', 'map1', 'Solved', '$20', 'map2']) expect(kept).toContain(piece);
});

test("a post's rating, code and state are kept, though other posts have the like", () => {
  const facts = (n) => [
    h('div.stars', `${n} out of 5 stars`),
    h('pre', `timeout = ${n}0`),
    h('div.state', n > 2 ? 'Open' : 'Fixed'),
  ];
  const kept = text(...['Ann', 'Bob', 'Cy', 'Di'].map((name, n) => post(name, n + 1, QUESTION, ...facts(n + 1))));
  for (const piece of ['2 out of 5 stars\ntimeout = 20\nFixed', '4 out of 5 stars\ntimeout = 40\nOpen'])
    expect(kept).toContain(piece);
});

test('posts with titles of their own are a listing, and keep everything', () => {
  const titles = ['A narrowboat for sale, hardly used', 'Two oars and a rudder, well kept'];
  const posts = titles.map((title, n) => post('Ann', n + 1, QUESTION, h('h2', a(title))));
  expect(text(...posts)).toContain('14 likes');
});

test('dated entries that no member signs keep everything', () => {
  const entry = (n) => h('div.post', h('div', `${n} May 2026`), h('div.kind', 'Breaking'), h('div.body', QUESTION));
  expect(text(entry(1), entry(2))).toContain('2 May 2026\nBreaking');
});

test('comments are dropped under an article with subheadings, and kept under an answer', () => {
  const sections = ['Spring', 'Summer'].flatMap((name) => [h('h2', name), h('p', `${name}. ${QUESTION.repeat(20)}`)]);
  const comments = h('div.reader-comments', h('div', '2 May 2026'), h('p', 'We passed it last week without trouble.'));
  expect(text(h('div', ...sections, comments))).not.toContain('We passed');
  expect(text(h('div.answer', ...sections, comments))).toContain('We passed');
});

test("a question's title is the headline, though an answer in <main> repeats it", () => {
  const title = h('div.header', h('h1', a('Passing the weir')), a('Ask'));
  const body = h('body', title, h('main', h('p', QUESTION), h('h1', 'Passing the weir'), h('p', 'It can.')));
  expect(textOf(extract({ title: 'Passing the weir - Boats', body }, NO_RULES).blocks)).toMatch(/^Passing the weir/);
});

test("a blog's comments are dropped even where they outweigh the article", () => {
  const article = h('p', `${QUESTION} `.repeat(30));
  const comments = [1, 2, 3].map((n) => h('li', h('p', `We passed it ${n} times without any trouble. `.repeat(30))));
  expect(text(article, h('ol.comment-list', ...comments))).not.toContain('We passed');
  expect(text(article, h('div.section#comments', h('h2', 'Comments'), h('p', 'Start one with #.')))).toContain(
    'Start one',
  );
});

test('posts and messages that only their ids name are told apart', () => {
  const byId = (name, n) =>
    h(
      `div#post${n}`,
      h('p', a(name, `https://site.test/u/${name}`)),
      h('time', `${n} May`),
      h(`div#post_text${n}`, QUESTION),
      h('div', `${n} likes`),
    );
  expect(text(byId('Ann', 1), byId('Bob', 2))).toBe(`Weirs\nAnn\n1 May\n${QUESTION}\nBob\n2 May\n${QUESTION}`);
});
