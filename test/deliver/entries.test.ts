import fc from 'fast-check';
import { expect, test } from 'vitest';
import { entriesOf, streamEntries } from '../../src/deliver/entries.js';

const LINKS = [
  {},
  { group: 'a' },
  { group: 'b' },
  { url: '/old', movedTo: '/new' },
  { url: '/new', movedFrom: '/old' },
];
const changesWith = (links) =>
  links.map((link, index) => ({
    url: `/${index}`,
    kind: 'changed',
    title: null,
    headline: `Edit ${index}`,
    diff: null,
    ...link,
  }));

test('streamed entries are those of the whole list', () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...LINKS)).map(changesWith), (changes) => {
      const joined = changes.filter(({ group, movedFrom, movedTo }) => group ?? movedFrom ?? movedTo);
      expect([...streamEntries(changes, joined)]).toEqual(entriesOf(changes));
    }),
  );
});

test('an entry is given before the next change is read, and keeps no diff of its other changes', () => {
  const [first, second] = changesWith([{ group: 'a' }, { group: 'a', diff: { hunks: [] } }]);
  const unread = [first, second].values();
  const { value } = streamEntries(unread, [first, second]).next();
  expect(value.changes).toEqual([first, { ...second, diff: null }]);
  expect([...unread]).toEqual([second]);
});
