import { expect, test } from 'vitest';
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
