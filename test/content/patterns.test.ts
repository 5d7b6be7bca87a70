import { expect, test } from 'vitest';
import { diffContents } from '../../src/content/compare/diff.js';
import { patternsByContext, patternsByShape, patternsByStart } from '../../src/content/compare/patterns.js';

const content = (text, kind) => ({
  title: '',
  blocks: ['The shop', text].map((line) => ({ kind, text: line, markdown: line })),
});

test.each([
  [
    patternsByContext,
    'paragraph',
    'On duty today: Ann',
    'On duty today: Bob Lee',
    'On duty today: Cy',
    'On call today: Cy',
  ],
  [
    patternsByContext,
    'paragraph',
    'Ann is on duty (ring twice).',
    'Bob is on duty (ring twice).',
    'Cy is on duty (ring twice).',
    'Cy is away.',
  ],
  [patternsByContext, 'row', 'Mill weir\t0.82 m', 'Mill weir\t1.04 m', 'Mill weir\t1.37 m', 'Old lock\t1.37 m'],
  [patternsByContext, 'paragraph', '今日值班：张三', '今日值班：李四', '今日值班：王五', '明日休息'],
  [
    patternsByContext,
    'paragraph',
    ...['Ann', 'Bob', 'Cy'].map(
      (name) =>
        `${name} is on duty, and takes every call that comes in on the desk's line before the end of the day: ask for ${name}`,
    ),
    'Cy is away.',
  ],
  [patternsByStart, 'paragraph', 'We are closed today.', '', 'We are closed today.', 'We have moved.'],
  [patternsByShape, 'paragraph', '$219', '$189', '$1,200.50', 'Sold out'],
])('%o of a %s covers "%s" becoming "%s", and the like alone', (suggest, kind, first, second, third, other) => {
  const patterns = suggest(diffContents(content(first, kind), content(second, kind)).hunks[0]);
  const sizeOf = (text) => diffContents(content(second, kind), content(text, kind), patterns).size;
  expect([sizeOf(first), sizeOf(third), sizeOf(other) > 0]).toEqual([0, 0, true]);
});

test("a link's new target is shown as the page spells it, and can be ignored by its line", () => {
  const [before, after] = ['r1', 'r2'].map((name) => ({
    title: '',
    blocks: [{ kind: 'paragraph', text: 'Get the latest build', markdown: '', targets: [`http://a.test/${name}.zip`] }],
  }));
  const [hunk] = diffContents(before, after).hunks;
  expect(hunk.targets.map(({ text }) => text)).toEqual(['http://a.test/r1.zip', 'http://a.test/r2.zip']);
  expect(diffContents(before, after, patternsByStart(hunk)).size).toBe(0);
});
