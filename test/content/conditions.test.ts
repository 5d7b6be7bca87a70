import { expect, test } from 'vitest';
import { isSent } from '../../src/content/conditions.js';
import { editKey } from '../../src/content/edit-key.js';
import { asMove } from '../../src/content/same-page.js';
import { checkSettings } from '../../src/model/check-settings.js';
import { readCondition } from '../../src/model/condition.js';

/** A diff of one hunk, from a text with `[-removed-]` and `{+added+}` words. */
function diffOf(marked, more) {
  const spans = marked
    .split(/(\[-.*?-\]|\{\+.*?\+\})/s)
    .filter(Boolean)
    .map(
      (part) =>
        ({ '[-': { kind: 'removed', text: part.slice(2, -2) }, '{+': { kind: 'added', text: part.slice(2, -2) } })[
          part.slice(0, 2)
        ] ?? { kind: 'kept', text: part },
    );
  return { hunks: [{ section: null, spans, targets: [] }], items: null, facts: [], headline: marked, ...more };
}
const edit = (marked, more) => ({ kind: 'changed', diff: diffOf(marked, more) });
const fact = (kind, before, after) => edit('', { facts: [{ kind, item: null, before, after, currency: null }] });
const items = (lists, marked = '') => edit(marked, { items: { added: [], removed: [], changed: [], ...lists } });
const item = (title) => ({ title, url: null, text: title });
const whole = (kind, isPlainMove = false) => ({
  kind,
  diff: null,
  isPlainMove,
  pageText: () => 'Jobs\nData\u00a0Engineer',
});

test.each([
  ['added:data engineer', edit('We seek a {+DATA+} engineer.'), true],
  ['added:engineer', edit('We seek a {+data+} engineer.'), false],
  ['removed:30 days', edit('Within [-30-]{+14+} days'), true],
  ['added:30 days', edit('Within [-30-]{+14+} days'), false],
  ['added:STRASSE', edit('{+Neue Straße+}'), true],
  ['added:a: b', edit('{+see a: b+}'), true],
  ['added:tea', edit('[-Tea\n-]Coffee\n{+Tea\nJuice+}'), false],
  ['added:designer', items({ added: [item('Designer')] }), true],
  ['removed:clerk', items({ displaced: [item('Clerk')] }, 'Designer\n[-Clerk-]'), false],
  ['added:data engineer', whole('added'), true],
  ['added:data engineer', whole('added', true), false],
  ['added:data engineer', whole('removed'), false],
  ['removed:data engineer', whole('removed'), true],
  ['item-added', items({ added: [item('Designer')] }), true],
  ['item-removed', items({ displaced: [item('Clerk')] }), false],
  ['item-removed', items({ removed: [item('Clerk')] }), true],
  ['price-below:35', fact('price', 35, 34.99), true],
  ['price-below:35', fact('price', 34, 30), false],
  ['price-below:35', fact('price', 40, 35), false],
  ['price-above:35', fact('price', 35, 36), true],
  ['price-change:10%', fact('price', 1.1, 0.99), true],
  ['price-change:10%', fact('price', 100, 109.9), false],
  ['in-stock', fact('stock', 'out', 'in'), true],
  ['out-of-stock', fact('stock', 'out', 'in'), false],
])('%s, case %#', (typed, change, expected) => {
  expect(isSent(change, [readCondition(typed)])).toBe(expected);
});

test.each(['cheaper', 'price-below', 'price-below:1,299', 'price-change:10', 'added:', 'in-stock:yes'])(
  '"%s" is refused with the known conditions',
  (when) => {
    expect(() => checkSettings({ when: ['item-added', when] })).toThrow(
      /a known condition \(added:WORDS, .*out-of-stock\)/,
    );
  },
);

test('an edit is the same between the same neighbours, whatever lines are around it', () => {
  const key = (...parts) => editKey(diffOf(...parts));
  expect(key('Tea\nReturn within [-30-]{+14+} days.\nMore')).toBe(key('Coffee\nReturn within [-30-]{+14+} days.'));
  expect(key('Tea{+\nClosed on Monday.+}')).toBe(key('Coffee{+\nClosed on Monday.+}'));
  expect(key('Return within [-30-]{+14+} days.')).not.toBe(key('Shipped in [-30-]{+14+} days.'));
  const priced = (headline) => key('[-$40-]{+$32+}', { facts: [{}], headline });
  expect(priced('Kettle: $40 → $32')).not.toBe(priced('Teapot: $40 → $32'));
});

test('a page that differs only in its name is another page, unless the old one redirects to it', () => {
  const content = (title, last) => ({
    title,
    blocks: [{ kind: 'paragraph', text: `A sturdy mug that holds a pint and keeps it ${last}` }],
  });
  expect(asMove(content('Red mug', 'warm'), content('Blue mug', 'warm'), false)).toBeUndefined();
  expect(asMove(content('Red mug', 'warm'), content('Blue mug', 'warm'), true)).toEqual({ isEdited: false });
  expect(asMove(content('Mug', 'warm'), content('Mug', 'hot'), false)).toEqual({ isEdited: true });
  expect(
    asMove(content('Mug', 'warm'), { title: 'Sign in', blocks: [{ kind: 'paragraph', text: 'Please sign in' }] }, true),
  ).toBeUndefined();
});
