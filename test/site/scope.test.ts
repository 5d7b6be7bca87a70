import { expect, test } from 'vitest';
import { stemOf } from '../../src/site/aliases.js';
import { matchesGlob } from '../../src/site/glob.js';
import { Scope } from '../../src/site/scope.js';

function scopeOf(seed, settings) {
  const scope = new Scope({ scope: 'host', include: [], exclude: [], maxDepth: Infinity, ...settings });
  scope.addSeed(seed);
  return scope;
}

test.each([
  ['page', 'https://a.com/docs', 'https://a.com/docs', 'https://a.com/docs/x'],
  ['prefix', 'https://a.com/docs', 'https://a.com/docs/x?y=1', 'https://a.com/docs-old'],
  ['prefix', 'https://a.com/docs/index.html', 'https://a.com/docs/x.html', 'https://a.com/blog/'],
  ['prefix', 'https://a.com/docs/next.js', 'https://a.com/docs/next.js/routing', 'https://a.com/docs/react'],
  ['prefix', 'https://a.com/socket.io', 'https://a.com/socket.io/v4', 'https://a.com/other'],
  ['prefix', 'https://a.com/3.11', 'https://a.com/3.11/x', 'https://a.com/3.12/x'],
  ['prefix', 'https://a.com/app/#/guide', 'https://a.com/app/#/guide/x', 'https://a.com/app/#/api'],
  ['prefix', 'https://a.com/app/#/', 'https://a.com/app/#/api', 'https://a.com/other'],
  ['host', 'http://a.com/', 'https://a.com/x', 'https://www.a.com/'],
  ['host', 'http://127.0.0.1:1/', 'http://127.0.0.1:1/x', 'http://127.0.0.1:2/'],
  ['domain', 'https://www.a.co.uk/', 'https://docs.a.co.uk/', 'https://b.co.uk/'],
  ['domain', 'https://one.github.io/', 'https://one.github.io/x', 'https://two.github.io/'],
])('scope %s from %s takes %s and not %s', (name, seed, inside, outside) => {
  const scope = scopeOf(seed, { scope: name });
  expect([scope.refusal(inside, 1), scope.refusal(outside, 1)]).toEqual([undefined, 'out-of-scope']);
});

test('patterns and depth narrow the scope, but never refuse a seed', () => {
  const scope = scopeOf('https://a.com/', { scope: 'any', include: ['/docs/*'], exclude: ['*/old/*'], maxDepth: 2 });
  const cases = [
    ['https://a.com/', 0],
    ['https://b.com/docs/x', 2],
    ['https://a.com/blog', 1],
    ['https://a.com/docs/old/x', 1],
    ['https://a.com/docs/x', 3],
  ];
  expect(cases.map(([url, depth]) => scope.refusal(url, depth))).toEqual([
    undefined,
    undefined,
    'excluded',
    'excluded',
    'too-deep',
  ]);
});

test.each([
  ['**/private/**', 'https://a.com/x/private/y/z', true],
  ['https://a.com/docs/**', 'https://a.com/docs', true],
  ['a.com/docs/*', 'https://a.com/docs/x/y', true],
  ['*.pdf', 'https://a.com/x.pdf?v=1', true],
  ['/文档/*', 'https://a.com/%E6%96%87%E6%A1%A3/1', true],
  ['*?sort=*', 'https://a.com/list?sort=asc', true],
  ['/docs/*', 'https://a.com/x/docs/y', false],
  ['/a*a', 'https://a.com/a', false],
])('%s against %s is %s', (pattern, url, expected) => {
  expect(matchesGlob(url, pattern)).toBe(expected);
});

test('spellings of one page share a stem; letter case and a final slash do not', () => {
  const stems = (...paths) => new Set(paths.map((path) => stemOf(`https://a.com${path}`))).size;
  expect(stems('/', '/index.html', '/?a=1', '/#/', '/#/?id=x', '/#/README')).toBe(1);
  expect(stems('/a', '/a/', '/A', '/#/a')).toBe(4);
});
