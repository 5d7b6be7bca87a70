import fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';
import { expect, test } from 'vitest';
import { writeBlocks } from '../../src/content/markdown/blocks.js';
import { markdownOf, textOf } from '../../src/model/block.js';
import '../support/seed.js';
import { h } from '../support/snapshot.js';

// A page is generated as a plain tree. It becomes a snapshot, and what the parser reads is brought into the same form.

const RUNS = { numRuns: 400 };
const SIGNS = [
  ...'*_~`\\[]()<>!&#|:-+=.$"@/^;',
  '**',
  '~~',
  '```',
  '---',
  '](',
  ']:',
  '[x]',
  '[ ]',
  '[^1]',
  '1.',
  '2)',
];
const TRAPS = [
  '<b>',
  '<!--',
  '&amp;',
  '&#35;',
  'https://a.test/b',
  'www.a.test',
  'me@a.test',
  '<1@a>',
  ' www.a.test/b_c ',
];
const WORDS = ['a', 'word', '7', 'é', '水', '：', '€', '🚣', ' ', ' ', ' ', ' '];
const text = fc
  .array(fc.oneof(fc.constantFrom(...WORDS), fc.constantFrom(...SIGNS, ...TRAPS)), { minLength: 1, maxLength: 5 })
  .map((pieces) => pieces.join(''));
const url = fc.constantFrom('https://a.test/', 'https://a.test/x_(y)*', 'https://a.test/?a=1&copy;=|');
const some = (item, maxLength) => fc.array(item, { minLength: 1, maxLength });

const { span } = fc.letrec((tie) => ({
  span: fc.oneof(
    { maxDepth: 3 },
    { weight: 3, arbitrary: text },
    { weight: 3, arbitrary: fc.record({ tag: fc.constantFrom('b', 'em', 's', 'code'), spans: some(tie('span'), 3) }) },
    { weight: 1, arbitrary: fc.record({ tag: fc.constant('a'), href: url, spans: some(tie('span'), 2) }) },
    { weight: 1, arbitrary: fc.record({ tag: fc.constant('br') }) },
  ),
}));
const spans = some(span, 4).filter((line) => charactersOf(line).length > 0);
const { block } = fc.letrec((tie) => ({
  block: fc.oneof(
    { maxDepth: 3 },
    fc.record({ type: fc.constant('paragraph'), spans }),
    fc.record({ type: fc.constant('heading'), depth: fc.integer({ min: 1, max: 6 }), spans }),
    fc.record({ type: fc.constant('code'), value: some(text, 3).map((lines) => `x${lines.join('\n  ')}x`) }),
    fc.record({ type: fc.constant('thematicBreak') }),
    fc.record({ type: fc.constant('table'), rows: some(fc.tuple(spans, spans), 2) }),
    fc.record({ type: fc.constant('blockquote'), blocks: some(tie('block'), 2) }),
    fc.record({
      type: fc.constant('list'),
      start: fc.constantFrom(null, null, 1, 9),
      items: some(fc.record({ checked: fc.constantFrom(null, null, true, false), blocks: some(tie('block'), 2) }), 2),
    }),
  ),
}));

const tickOf = ({ checked, blocks }) => (blocks[0].type === 'paragraph' ? checked : null);
const spanElement = (one) =>
  typeof one === 'string' ? one : h(one.tag, one.href ? { href: one.href } : {}, ...(one.spans ?? []).map(spanElement));

function elementOf(one) {
  const line = (tag, inner) => h(tag, {}, ...inner.map(spanElement));
  const itemOf = (item) => {
    const box = tickOf(item) === null ? [] : [{ tag: 'input', inline: true, checked: item.checked }];
    return h('li', {}, ...box, ...item.blocks.map(elementOf));
  };
  return {
    paragraph: () => line('p', one.spans),
    heading: () => line(`h${one.depth}`, one.spans),
    code: () => h('pre', one.value),
    thematicBreak: () => h('hr'),
    table: () => h('table', ...one.rows.map((row) => h('tr', ...row.map((cell) => line('td', cell))))),
    blockquote: () => h('blockquote', ...one.blocks.map(elementOf)),
    list: () => h(one.start ? 'ol' : 'ul', { start: `${one.start}` }, ...one.items.map(itemOf)),
  }[one.type]();
}

/** Each character with its link and whether it is struck, and with white space collapsed. */
function charactersOf(line) {
  const all = (one, marks) => {
    if (typeof one === 'string')
      return [...one].map((sign) => (/\s/.test(sign) ? ' ' : sign + marks.struck + marks.href));
    const inner = { struck: one.tag === 's' ? ' struck' : marks.struck, href: one.href ? ` ${one.href}` : marks.href };
    return one.tag === 'br' ? [' '] : one.spans.flatMap((child) => all(child, inner));
  };
  const signs = all({ spans: line }, { struck: '', href: '' });
  const collapsed = signs.filter((sign, index) => sign !== ' ' || (index > 0 && signs[index - 1] !== ' '));
  return collapsed.at(-1) === ' ' ? collapsed.slice(0, -1) : collapsed;
}

function outlineOf({ spans: line, rows, blocks, items, ...rest }) {
  return {
    ...rest,
    ...(line && { text: charactersOf(line) }),
    ...(rows && { rows: rows.map((row) => row.map(charactersOf)) }),
    ...(blocks && { blocks: blocks.map(outlineOf) }),
    ...(items && { items: items.map((item) => ({ checked: tickOf(item), blocks: item.blocks.map(outlineOf) })) }),
  };
}

/** Anything that the page did not hold, such as HTML or an image, comes back as its type's name. */
function parsedSpan({ type, value, url: href, children, position }) {
  const isBareAddress = type === 'link' && position.start.offset === children[0]?.position.start.offset;
  if (isBareAddress) return children[0].value;
  if (type === 'text' || type === 'inlineCode') return value;
  const tag = { strong: 'b', emphasis: 'em', delete: 's', link: 'a', break: 'br' }[type];
  return tag ? { tag, href: href && decodeURI(href), spans: children?.map(parsedSpan) } : `<${type}>`;
}

function parsedBlock({ type, depth, value, start, children }) {
  if (type === 'paragraph' || type === 'heading') return { type, depth, spans: children.map(parsedSpan) };
  if (type === 'table')
    return { type, rows: children.map((row) => row.children.map((cell) => cell.children.map(parsedSpan))) };
  if (type !== 'list') return { type, value, blocks: children?.map(parsedBlock) };
  return {
    type,
    start,
    items: children.map((item) => ({ checked: item.checked, blocks: item.children.map(parsedBlock) })),
  };
}

/** The tree's transform is left out, since it links addresses in text that is already parsed, whatever their escapes. */
const OPTIONS = { extensions: [gfm()], mdastExtensions: gfmFromMarkdown().map(({ transforms, ...rest }) => rest) };
const write = (...elements) => writeBlocks([h('main', ...elements)], { isKept: () => true }).blocks;
const parse = (markdown) => fromMarkdown(markdown, OPTIONS).children;

test("a parser gets a page's structure, text, links and struck words back", () => {
  fc.assert(
    fc.property(some(block, 3), (page) => {
      const markdown = markdownOf(write(...page.map(elementOf)));
      expect(parse(markdown).map(parsedBlock).map(outlineOf), markdown).toEqual(page.map(outlineOf));
    }),
    RUNS,
  );
});

test("a block's text is the page's text", () => {
  fc.assert(
    fc.property(spans, (line) => {
      const signs = charactersOf(line).map((sign) => [...sign][0]);
      expect(textOf(write(elementOf({ type: 'paragraph', spans: line }))).replaceAll('\n', ' ')).toBe(signs.join(''));
    }),
  );
});

test('a bare address is left as it is, unless its link would swallow an escape', () => {
  const plain = 'Write to me@a.test, or see (https://a.test/b_c?d=1&e=2) and www.a.test.';
  expect(markdownOf(write(h('p', plain)))).toBe(plain);
  expect(markdownOf(write(h('p', 'https://a.test/*b*')))).toBe('https\\://a.test/\\*b\\*');
});

test('words keep their stress and their code style, whatever stands around them', () => {
  const types = { b: 'strong', em: 'emphasis', code: 'inlineCode' };
  fc.assert(
    fc.property(text, fc.constantFrom(...Object.keys(types)), text, (before, tag, after) => {
      const [paragraph] = parse(markdownOf(write(h('p', before, h(tag, 'some words'), after))));
      const marked = paragraph.children.filter(({ type }) => type !== 'text' && type !== 'link');
      expect(marked.map((node) => [node.type, node.value ?? node.children[0].value])).toEqual([
        [types[tag], 'some words'],
      ]);
    }),
    RUNS,
  );
});

test("neither a formula nor an image's description can make HTML or a link", () => {
  const typesIn = ({ type, children = [] }) => [type, ...children.flatMap(typesIn)];
  fc.assert(
    fc.property(some(text, 3), text, text, (tex, alt, code) => {
      const formula = { tag: 'math', inline: true, formula: { tex: tex.join(''), isDisplay: false } };
      const image = h('img', { src: 'https://a.test/i.png', alt });
      const markdown = markdownOf(write(h('p', formula, ' ', image, h('code', `<i>${code}`))));
      const types = parse(markdown).flatMap(typesIn);
      expect(
        types.filter((type) => /html|link|image|definition/i.test(type)),
        markdown,
      ).toEqual(['image']);
    }),
    RUNS,
  );
});
