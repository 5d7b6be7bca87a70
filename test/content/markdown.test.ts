import { expect, test } from 'vitest';
import { writeBlocks } from '../../src/content/markdown/blocks.js';
import { pageHash } from '../../src/content/tree.js';
import { renderedHtml } from '../../src/deliver/export/rendered-html.js';
import { markdownOf } from '../../src/model/block.js';
import { a, contentOf, h } from '../support/snapshot.js';

const markdown = (...children) => markdownOf(contentOf([h('main', ...children)]).blocks);

test('headings, emphasis, links, images and breaks', () => {
  const paragraph = h(
    'p',
    ' A ',
    h('b', 'bold '),
    a('link', 'https://a.test/x_(y)'),
    h('br'),
    h('code', 'a`b'),
    ' ',
    h('img', { src: 'https://a.test/i.png', alt: 'Map' }),
  );
  expect(markdown(h('h2', 'Title ', a('¶', 'https://a.test/#title')), paragraph)).toBe(
    '## Title\n\nA **bold** [link](https://a.test/x_%28y%29)  \n`` a`b `` ![Map](https://a.test/i.png)',
  );
});

test('lists nest, count and hold blocks', () => {
  const list = h(
    'ol',
    { start: '9' },
    h('li', 'Nine', h('ul', h('li', 'Inner'))),
    h('li', h('p', 'Ten'), h('pre', 'run\n  it')),
  );
  expect(markdown(list, h('blockquote', h('p', 'Said')))).toBe(
    '9. Nine\n   - Inner\n10. Ten\n\n    ```\n    run\n      it\n    ```\n\n> Said',
  );
});

test('a table of data is a table, and one that lays out the page is not', () => {
  expect(
    markdown(h('table', h('tr', h('th', 'Plan'), h('th', 'Price')), h('tr', h('td', 'A|B'), h('td', '$19')))),
  ).toBe('| Plan | Price |\n| --- | --- |\n| A\\|B | $19 |');
  expect(markdown(h('table', h('tr', h('td', h('h1', 'Title')), h('td', 'Text'))))).toBe('# Title\n\nText');
});

test('a cell under one that spans rows or columns stays in its own column', () => {
  const head = h('tr', h('th', 'Plan'), h('th', 'Term'), h('th', 'Price'));
  const rows = [
    h('tr', h('td', { rowspan: '2' }, 'Pro'), h('td', 'Month'), h('td', '$19')),
    h('tr', h('td', 'Year'), h('td', '$190')),
    h('tr', h('td', { colspan: '2' }, 'Free'), h('td', '$0')),
  ];
  expect(
    markdown(h('table', head, ...rows))
      .split('\n')
      .slice(2),
  ).toEqual(['| Pro | Month | $19 |', '|  | Year | $190 |', '| Free |  | $0 |']);
});

test("code keeps its indentation, and takes its language from the highlighter's wrapper", () => {
  const block = h('div.language-py', h('div.lang', 'py'), h('pre', h('code', h('span.nav', 'if x:'), '\n    ```')));
  expect(markdown(block)).toBe('````py\nif x:\n    ```\n````');
});

test("a page's text stays text", () => {
  expect(
    markdown(
      h('p', '# <script>[x](y) *a* snake_case\x1b[31m'),
      h('p', '1. no list'),
      h('p', a('run', 'javascript:alert(1)')),
    ),
  ).toBe('\\# \\<script>\\[x\\](y) \\*a\\* snake_case\\[31m\n\n1\\. no list\n\nrun');
});

test.each([
  'See [1], a[0] and C:\\Users, 2 * 3 < 7 & AT&T, snake_case, #3 in 10~20 days.',
  'From $5 to $10! -5 °C, +3 more, 1.5 m | a > b, @ada (really).',
])('ordinary text needs no escapes: %s', (text) => {
  expect(markdown(h('p', text))).toBe(text);
});

test('a heading names the fragment that leads to it', () => {
  const url = 'https://a.test/guide';
  const anchors = (page, ...children) =>
    writeBlocks([h('main#top', ...children)], { isKept: () => true, url: page })
      .blocks.filter(({ kind }) => kind === 'heading')
      .map(({ anchor }) => anchor);
  expect(
    anchors(
      url,
      h('h1', 'None'),
      h('h2#own', 'Own'),
      h('h2', h('span#inner', 'Inner')),
      h('a', { name: 'before' }),
      h('h2', 'Before'),
      h('h2', 'Permalink', a('¶', `${url}#caf%C3%A9`)),
      h('section#opened', h('h2', 'Opens'), h('p#text', 'Text'), h('h3', 'Later')),
      h('h2', a('Elsewhere', 'https://a.test/other#far')),
    ),
  ).toEqual([undefined, 'own', 'inner', 'before', 'café', 'opened', undefined, undefined]);
  expect(anchors(`${url}#/page`, h('h2#x', a('Routed', `${url}#/page?id=x`)))).toEqual(['/page?id=x']);
});

const MARKS = [
  [{ struck: true }, 'line-through'],
  [{ shift: 'raised' }, 'super'],
  [{ before: '<New>' }, '&#60;New&#62;8'],
  [{ after: 'left' }, '8left'],
  [{ formula: { tex: 'a<b', isDisplay: false } }, '$a&#60;b$'],
  [{ tag: 'button', disabled: true }, 'disabled'],
  [{ tag: 'input', checked: true }, 'checked'],
  [{ tag: 'svg', name: 'Included' }, 'Included'],
];

test.each(MARKS)("%j moves a page's hash, and shows in its archived HTML", (mark, html) => {
  const [plain, marked] = [{ tag: mark.tag ?? 'span' }, mark].map((fields) =>
    h('body', { ...h('span', '8'), ...fields }),
  );
  expect(pageHash(marked)).not.toBe(pageHash(plain));
  expect(renderedHtml({ title: '', body: marked })).toContain(html);
});

test("a schema's nested fields are a nested list", () => {
  const row = (name, type) => h('tr', h('td', h('button', name)), h('td', type));
  const table = h(
    'table',
    row('owner', 'object'),
    h('tr', h('td', { colspan: '2' }, h('table', row('zip', 'string')))),
  );
  expect(markdown(table)).toBe('- owner object\n  - zip string');
});
