import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isSignOutUrl, SIGN_OUT_LABEL } from '../../src/site/sign-out.js';
import { gistOf, pileUpIn, shapeOf } from '../../src/site/traps.js';
import { isWrite } from '../../src/site/writes.js';

const at = (path) => `http://site.test${path}`;

test.each([
  ['/a?PHPSESSID=abc', '/a?PHPSESSID=def', 'session'],
  ['/(S(abc))/a', '/(S(xyz))/a', 'session'],
  ['/s/3f9c1a7e55/a', '/s/9b1d44c0aa/a', 'token'],
  ['/events/2026/01', '/events/2031/12', 'calendar'],
  ['/events/may-2026', '/events/june-2027', 'calendar'],
  ['/cal?m=202601', '/cal?m=203012', 'calendar'],
  ['/talk?sessionId=101', '/talk?sessionId=102', 'counter'],
  ['/photo0001', '/photo0002', 'counter'],
  ['/list?page=2', '/list?page=31', 'counter'],
])('%s and %s have one shape', (one, other, kind) => {
  expect(shapeOf(at(one)).kind).toBe(kind);
  expect(shapeOf(at(other))).toEqual(shapeOf(at(one)));
});

test('in a calendar, an event is new and a date is not', () => {
  const gist = (text) => gistOf({ kind: 'calendar' }, at('/2026/01'), text);
  expect(gist('März 2026 Mo 1 2 31 Nothing planned')).toBe(gist('April 2027 Di 1 2 30 Nothing planned'));
  expect(gist('April 2027 Concert')).not.toBe(gist('April 2027 Lecture'));
});

test('past the end of a list, a page number is nothing new', () => {
  const gist = (text) => gistOf({ kind: 'counter' }, at('/list'), text);
  expect(gist('Page 8 No products.')).toBe(gist('Page 9 No products.'));
  expect(gist('Chapter 8')).not.toBe(gist('Chapter 9'));
});

test('a path that repeats itself piles up, and one of different parts does not', () => {
  fc.assert(
    fc.property(fc.uniqueArray(fc.stringMatching(/^[a-z]{1,6}$/), { minLength: 1, maxLength: 6 }), (parts) => {
      const path = `/${parts.join('/')}`;
      expect(pileUpIn(at(path), at(path))).toBeUndefined();
      expect(pileUpIn(at(path.repeat(4)), '')).toBeUndefined();
      expect(pileUpIn(at(path.repeat(4)), at(path.repeat(3)))).toContain('keeps repeating');
    }),
  );
});

test('a shape never depends on the host', () => {
  fc.assert(
    fc.property(fc.webPath(), fc.webQueryParameters(), (path, query) => {
      expect(shapeOf(`https://a1b2c3d4e5.test:8443/${path}?${query}`)).toEqual(shapeOf(at(`/${path}?${query}`)));
    }),
  );
});

test('a sign-out is told by its URL or its label, but a manual about it is a page', () => {
  const urls = ['/logout', '/auth/sign_out', '/index.php?action=logoff', '/docs/logout', '/blog/out-of-office'];
  expect(urls.map((path) => isSignOutUrl(at(path), true))).toEqual([true, true, true, true, false]);
  expect(urls.map((path) => isSignOutUrl(at(path), false))).toEqual([true, true, false, false, false]);
  expect(['Log out', '→ Sign Out', '退出登录', 'How to log out'].map((label) => SIGN_OUT_LABEL.test(label))).toEqual([
    true,
    true,
    true,
    false,
  ]);
});

test.each([
  ['GET', '/list?page=2', undefined, false],
  ['GET', '/posts/1/delete', undefined, true],
  ['POST', '/graphql', '{"query":"query Rows { rows }"}', false],
  ['POST', '/graphql', '{"query":"mutation { star }"}', true],
  ['POST', '/search', '{"query":"kettle"}', true],
  ['GET', '/deleteItem?id=3', undefined, true],
  ['GET', '/markAllRead', undefined, true],
  ['PUT', '/a', undefined, true],
])('%s %s %s writes: %s', (method, path, postData, writes) => {
  expect(isWrite({ method, url: at(path), postData })).toBe(writes);
});
