import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cutLeaves, cutStamps } from '../../src/site/cuts.js';
import { fingerprintOf, headOf } from '../../src/site/fingerprint.js';
import { movesBetween, sealed } from '../../src/site/masks.js';

const NOW = Date.parse('2026-03-14T12:00:00Z');
const HOUR = 3_600_000;
const [ID, OTHER_ID] = ['3f9c1a7e-5b2d-4c8e-9a1f-0d6e7b3c2a45', 'c81d4e2e-bcf2-41e6-869b-7df92533d2db'];
const asText = (reply) => (typeof reply === 'string' ? reply : JSON.stringify(reply));
const fingerprint = (reply) => fingerprintOf({ role: 'data' }, 200, {}, asText(reply));

/** The names of the places that have moved between a stored reply and a fresh one, or undefined if no mask could do. */
function moved(before, after, { content = '', later = [], elapsed = 0 } = {}) {
  const replies = [{ url: 'http://site.test/data', role: 'data', ...fingerprint(before) }, ...later];
  const [kept] = sealed({ replies }, content, NOW);
  return movesBetween(kept.stamps, fingerprint(after).stamps, NOW + elapsed)?.map(({ name }) => name);
}

test.each([cutStamps, cutLeaves])(
  'a cut loses nothing: two texts with one frame and the same values are one text',
  (cut) => {
    const piece = fc.constantFrom(
      '{',
      '"',
      '":',
      ',',
      '<p>',
      '<!--',
      ' ',
      'a',
      '1',
      '12',
      '.',
      ID,
      OTHER_ID,
      '1773489600',
    );
    const text = fc.array(piece, { maxLength: 5 }).map((pieces) => pieces.join(''));
    const seen = new Map();
    fc.assert(
      fc.property(text, (one) => {
        const { frame, values } = cut(one) ?? { frame: one };
        const key = JSON.stringify([frame, values]);
        expect(seen.get(key) ?? one).toBe(one);
        seen.set(key, one);
      }),
      { numRuns: 20_000 },
    );
  },
);

test('a request id has one place, whatever stands before it', () => {
  fc.assert(
    fc.property(fc.jsonValue({ maxDepth: 2 }), (data) => {
      expect(moved({ data, meta: { id: ID } }, { data, meta: { id: OTHER_ID } })).toEqual(['meta id #0 hex']);
    }),
  );
});

test('each item of a list is a place of its own', () => {
  const list = (session, fee) => [{ value: session }, { value: fee }];
  const [session] = moved(list(ID, 5), list(OTHER_ID, 5));
  expect(moved(list(ID, 5), list(OTHER_ID, 7))).toEqual([session, expect.not.stringContaining(session)]);
});

test('a nonce that comes many times is one place', () => {
  const html = (nonce) => `<script nonce="${nonce}"></script>`.repeat(3);
  expect(moved(html(ID), html(OTHER_ID))).toHaveLength(1);
});

test.each([
  ['text for the reader', 'Sold out until May'],
  ['a path', '/api/v2/prices/current'],
  ['a much shorter token', 'a1b2c3d4'],
  ['a number', '12'],
])('a token that turns into %s has left its shape', (_, value) => {
  expect(moved({ ref: ID, n: 1 }, { ref: value, n: 1 })).toBeUndefined();
});

test('a value that the content shows, or that went into a later request, is never masked', () => {
  const [before, after] = [{ ref: ID }, { ref: OTHER_ID }];
  expect(moved(before, after, { content: `Your code is ${ID}.` })).toBeUndefined();
  for (const request of [{ url: `/next/${ID}` }, { url: '/', body: ID }, { url: '/', headers: { 'x-key': ID } }])
    expect(moved(before, after, { later: [request] })).toBeUndefined();
  expect(moved({ left: 5 }, { left: 4 }, { content: 'Only 5 left' })).toBeUndefined();
});

test('a time is masked only while it keeps pace with the clock, and its date is not shown', () => {
  const at = (time) => ({ at: new Date(time).toISOString() });
  expect(moved(at(NOW), at(NOW + 48 * HOUR), { elapsed: 48 * HOUR })).toHaveLength(1);
  expect(moved(at(NOW), at(NOW + 48 * HOUR))).toBeUndefined();
  expect(moved(at(NOW), at(NOW + 1000), { content: 'Prices of 14 March 2026' })).toBeUndefined();
});

test('no token is stored as it is', () => {
  const secret = randomUUID();
  const replies = [{ url: 'http://site.test/', role: 'data', ...fingerprint({ secret, note: 'for your eyes' }) }];
  expect(JSON.stringify(sealed({ replies }, '', NOW))).not.toMatch(new RegExp(`${secret}|your eyes`));
});

test('a header counts if a script read it, or read all and it says more than how the reply travelled', () => {
  const headers = { 'x-price': '19', 'x-cache': 'HIT', date: 'now', 'set-cookie': 'a=1\nb=2; HttpOnly' };
  const head = (...readHeaders) => headOf({ role: 'data', readHeaders }, 200, headers);
  expect([head(), head('*'), head('x-cache'), head('set-cookie')]).toEqual([
    '',
    'x-price: 19\n',
    'x-cache: HIT\n',
    'set-cookie: a 1\n',
  ]);
});
