import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isSameContent } from '../../src/content/compare.js';
import { diffBlocks } from '../../src/content/diff.js';
import { differsBeyondNoise } from '../../src/content/noise.js';
import { standInKind } from '../../src/content/stand-in.js';
import { a, contentOf, h, paragraphs } from '../support/snapshot.js';

const isSame = (before, after) =>
  isSameContent(contentOf([h('main', before)]).blocks, contentOf([h('main', after)]).blocks);

test.each([
  ['a relative time', h('p', 'Posted 5 minutes ago'), h('p', 'Posted an hour ago')],
  ['a view count', h('p', '1,204 views'), h('p', '1.3K views')],
  ['a Chinese relative time', h('p', '发布于3小时前'), h('p', '发布于2天前')],
  ['new markup', h('p', 'Some words'), h('div.new', h('b', 'Some'), ' words')],
  ['a tracking parameter', a('x', 'https://a.test/?utm_source=1&cb=7'), a('x', 'https://a.test/?utm_source=2&cb=8')],
])('%s is no change', (_, before, after) => {
  expect(isSame(before, after)).toBe(true);
});

test.each([
  ['a price', h('p', '$19'), h('p', '$91')],
  ['a deadline', h('p', 'within 30 days'), h('p', 'within 14 days')],
  ['an edit beside a time', h('p', 'Open, 5 minutes ago'), h('p', 'Closed, 6 minutes ago')],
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
  ).toEqual(['$19', '$91', '有', '无']);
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
          .join('');
      expect([without('added'), without('removed')]).toEqual([before, after]);
    }),
  );
});

const differs = (stored, ...loads) =>
  differsBeyondNoise(
    paragraphs(...stored),
    loads.map((load) => paragraphs(...load)),
  );

test('a token that differs at every load is noise, and the words beside it are not', () => {
  const loads = ['t1', 't2', 't3'].map((token) => [`Order is open ${token}`]);
  expect(differs(['Order is open t0'], ...loads)).toBe(false);
  expect(differs(['Order is shut t0'], ...loads)).toBe(true);
  expect(differs(['Order is open now t0'], ...loads)).toBe(true);
});

test('a block that differs at every load is noise, and a block removed beside it is not', () => {
  const loads = ['Buy the red boat now', 'Try the best coffee', 'Visit the coast this May'].map((ad) => [
    'Text',
    ad,
    'End',
  ]);
  expect(differs(['Text', 'Cheap flights to anywhere warm, all winter', 'End'], ...loads)).toBe(false);
  expect(differs(['Text', 'A warning', 'Cheap flights', 'End'], ...loads)).toBe(true);
});

test('an edit made between two loads is no noise', () => {
  expect(differs(['$1 x t0'], ['$1 x t1'], ['$1 x t2'], ['$2 x t3'])).toBe(true);
});

test.each([
  ['not-found', ['404 - Not found']],
  ['not-found', ['404', 'PAGE NOT FOUND', 'Take me home']],
  ['not-found', ['页面不存在']],
  ['trouble', ['Oops', 'Please try again later.']],
  ['empty', []],
  [undefined, ['Pool hours', 'The pool is under maintenance until May.']],
  [undefined, ['Handling 404 not found errors', 'Return a helpful page.']],
  [undefined, ['404 Not Found', 'This status code means that a server has no such resource. '.repeat(10)]],
])('a page is %s when it says %j', (kind, texts) => {
  expect(standInKind({ blocks: paragraphs(...texts) })).toBe(kind);
});
