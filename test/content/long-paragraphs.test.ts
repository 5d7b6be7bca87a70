import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffContents } from '../../src/content/compare/diff.js';
import { compareEntries } from '../../src/content/compare/passages.js';
import { viewOf } from '../../src/content/compare/view.js';
import { weigh } from '../../src/content/compare/weigh.js';

const WORDS = Array.from({ length: 10_000 }, (_, index) => `w${index}`);
const contentWith = (edits, kind = 'paragraph') => {
  const text = WORDS.map((word, index) => edits[index] ?? word).join(' ');
  return { title: '', blocks: [{ kind, text, markdown: text }] };
};
const textsOf = ({ hunks }, wanted) =>
  hunks.flatMap(({ spans }) => spans.flatMap(({ kind, text }) => (kind === wanted ? text : [])));

test('an edit in a very long paragraph is shown among its neighbours, and the rest is not split into words', () => {
  const [before, after] = [contentWith({}), contentWith({ 5000: 'edited' })];
  expect(textsOf(diffContents(before, after), 'kept')).toEqual([
    expect.stringMatching(/^… w49\d\d .* w4999 $/),
    expect.stringMatching(/^ w5001 .* w50\d\d …$/),
  ]);
  const [{ text }] = compareEntries(viewOf(before).entries, viewOf(after).entries).passages;
  expect(text.after.length).toBeLessThan(500);
});

test('every edit in a very long block is found, wherever it is', () => {
  const places = fc.uniqueArray(fc.nat(4999), { minLength: 1, maxLength: 5 });
  fc.assert(
    fc.property(places, fc.constantFrom('paragraph', 'code', 'row'), (halves, kind) => {
      const edited = halves.map((half) => 2 * half).sort((a, b) => a - b);
      const edits = Object.fromEntries(edited.map((index) => [index, `new${index}`]));
      const diff = diffContents(contentWith({}, kind), contentWith(edits, kind));
      expect(textsOf(diff, 'removed')).toEqual(edited.map((index) => WORDS[index]));
      expect(textsOf(diff, 'added')).toEqual(Object.values(edits));
    }),
    { numRuns: 30, seed: 1 },
  );
});

test('noise in a very long paragraph hides no edit elsewhere in it', () => {
  const known = {
    stored: viewOf(contentWith({})),
    earlier: () => undefined,
    unsteady: [],
    leastWords: 0,
    leastShare: 0,
  };
  const loads = [1, 2, 3].map((load) => viewOf(contentWith({ 2000: `token${load}`, 7000: 'edited' })));
  expect(textsOf(weigh(known, loads).diff, 'added')).toEqual(['edited']);
});
