import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chunksOf } from '../../src/content/chunks.js';
import { cutByLength } from '../../src/content/pieces.js';

const blocksOf = (...lines) =>
  lines.map((markdown) => ({
    kind: markdown.startsWith('#') ? 'heading' : 'paragraph',
    markdown,
    text: markdown.replace(/^#+ /, ''),
  }));
const chunks = (...lines) => chunksOf('https://a.test/', blocksOf(...lines));
const moved = (before, after) =>
  after.filter(({ id, hash }) => !before.some((old) => old.id === id && old.hash === hash)).map(({ text }) => text);

test('every block is in one chunk, in order, and no two chunks share an id', () => {
  const line = fc.constantFrom('# A', '## A', '## B', '### A', 'Some text.', 'x'.repeat(3000));
  fc.assert(
    fc.property(fc.array(line, { maxLength: 20 }), (lines) => {
      const all = chunks(...lines);
      expect(all.map(({ markdown }) => markdown).join('\n\n')).toBe(lines.join('\n\n'));
      expect(new Set(all.map(({ id }) => id)).size).toBe(all.length);
    }),
  );
});

test('a new section, a moved one or a new headline leaves the other chunks as they were', () => {
  const before = chunks('# Guide', 'Intro', '## Install', 'Run it', '## Use', '### Flags', 'Some flags');
  expect(before.map(({ headings }) => headings)).toEqual([['Guide'], ['Guide', 'Install'], ['Guide', 'Use', 'Flags']]);
  const after = chunks(
    '# Manual',
    'Intro',
    '## New',
    'Words',
    '## Use',
    '### Flags',
    'Some flags',
    '## Install',
    'Run it',
  );
  expect(moved(before, after)).toEqual(['Manual\nIntro', 'New\nWords']);
});

test('a new paragraph in a long section changes one or two chunks, and seldom a third', () => {
  const sizes = fc.sample(fc.integer({ min: 100, max: 700 }), 150);
  const lines = ['# Long', ...sizes.map((size, index) => `Paragraph ${index} `.padEnd(size, 'x'))];
  const before = chunks(...lines);
  expect(Math.max(...before.map(({ markdown }) => markdown.length))).toBeLessThanOrEqual(4000);
  expect(before.length).toBeLessThan(45);
  const counts = sizes.map(
    (size, at) => moved(before, chunks(...lines.toSpliced(at + 1, 0, `New ${at} `.padEnd(size, 'y')))).length,
  );
  expect(counts.filter((count) => count > 2).length).toBeLessThan(counts.length / 20);
  expect(counts.reduce((sum, count) => sum + count) / counts.length).toBeLessThan(1.5);
});

test('a chunk links to the nearest heading that has an anchor', () => {
  const linksOf = (url, ...anchors) => {
    const blocks = blocksOf('Before', '# Guide', 'Intro', '## Install', 'Run it', '### Linux', 'Use apt');
    return chunksOf(
      url,
      blocks.map((block, index) => ({ ...block, anchor: anchors[(index - 1) / 2] })),
    ).map(({ link }) => link);
  };
  const url = 'https://a.test/guide';
  expect(linksOf(url, undefined, 'für alle')).toEqual([url, url, `${url}#f%C3%BCr%20alle`, `${url}#f%C3%BCr%20alle`]);
  const routed = 'https://a.test/#/guide';
  expect(linksOf(routed, 'top', '/guide?id=install').slice(1, 3)).toEqual([routed, `${routed}?id=install`]);
});

test("the first release's cuts fill each chunk in turn", () => {
  const blocks = blocksOf('# Long', ...Array(5).fill('x'.repeat(1500)));
  expect(chunksOf('https://a.test/', blocks, cutByLength).map(({ text }) => text.length)).toEqual([3006, 3001, 1500]);
});
