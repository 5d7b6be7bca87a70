import { expect, test } from 'vitest';
import { textOf } from '../../src/model/block.js';
import { a, contentOf, h } from '../support/snapshot.js';

const LINE = 'Moorings on the upper river, with water and power.';
const copiesIn = (...children) => textOf(contentOf([h('h1', 'Moorings'), ...children]).blocks).split(LINE).length - 1;
const box = (name, ...extra) => h(name, h('p', LINE), ...extra);

test.each([
  ['a layout for phones', [box('div.desktop'), box('div.mobile')]],
  ["a carousel's clone", [box('div.slide'), h('div.slide', 'Locks'), box('div.slide.slide-cloned')]],
  ['a section that stands twice', [box('div', h('h2', 'Upper')), box('div', h('h2', 'Upper'))]],
  ['a text for screen readers', [h('p', h('span', { 'aria-hidden': 'true' }, LINE), h('span', LINE))]],
])('%s is written once', (_, children) => {
  expect(copiesIn(...children)).toBe(1);
});

test.each([
  ['layouts with different prices', [box('div.desktop', h('p', '$9')), box('div.mobile', h('p', '$8'))]],
  ['cards with different links', ['/1', '/2'].map((path) => box('div', h('h2', a('Upper', `https://a.test${path}`))))],
  [
    'layouts whose buttons differ in state',
    [box('div.desktop', h('button', 'Buy')), box('div.mobile', { ...h('button', 'Buy'), disabled: true })],
  ],
  ['cells of a grid', [h('div.cell.basic', LINE), h('div.cell.pro', LINE)]],
  ['cells of a table', [h('table', h('tr', h('td.mobile', LINE), h('td.mobile', LINE)))]],
  ['tab panels', ['desktop', 'mobile'].map((name) => h(`div.${name}`, { role: 'tabpanel' }, LINE))],
  [
    'the same errors under two operations',
    ['GET', 'PUT'].flatMap((verb) => [h('h2', verb), box('div', h('h3', 'Errors'))]),
  ],
])('%s are both kept', (_, children) => {
  expect(copiesIn(...children)).toBe(2);
});
