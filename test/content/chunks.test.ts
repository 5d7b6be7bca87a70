import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chunksOf } from '../../src/content/chunks.js';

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

test('a long section is cut between its blocks', () => {
  expect(chunks('# Long', ...Array(5).fill('x'.repeat(1500))).map(({ text }) => text.length)).toEqual([
    3006, 3001, 1500,
  ]);
});
