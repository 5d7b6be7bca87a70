import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addressOf, hostOf, readTypedUrl, siteOf } from '../../src/model/url.js';

test.each([
  ['HTTP://Site.Test:80/a/../B', 'http://site.test/B'],
  ['http://site.test/guide#intro', 'http://site.test/guide'],
  ['http://site.test/#/about', 'http://site.test/#/about'],
  ['http://site.test/#!/old', 'http://site.test/#!/old'],
  ['http://site.test/#/guide#intro', 'http://site.test/#/guide'],
  ['http://site.test/?b=2&utm_source=x&a=1&gclid=9', 'http://site.test/?a=1&b=2'],
  ['http://site.test/#/list?z=1&page=2&utm_medium=y', 'http://site.test/#/list?page=2&z=1'],
  ['http://site.test/?next=%252Fa', 'http://site.test/?next=%252Fa'],
  ['http://site.test/?a=2&a=1', 'http://site.test/?a=2&a=1'],
  ['http://site.test/caf%c3%a9/%7eann%2fx?q=%c3%a9#/%c3%a9', 'http://site.test/caf%C3%A9/~ann%2Fx?q=%C3%A9#/%C3%A9'],
  ['http://site.test/%%341', 'http://site.test/%%341'],
  ['http://name:secret@site.test/?', 'http://site.test/'],
  ['http://例え.test/文', 'http://xn--r8jz45g.test/%E6%96%87'],
])('the identity of %s is %s', (spelling, identity) => {
  expect(addressOf(spelling).url).toBe(identity);
});

test('the request keeps the spelling of the link', () => {
  expect(addressOf('http://site.test/?b=2&utm_source=x&a=1#top').requestUrl).toBe(
    'http://site.test/?b=2&utm_source=x&a=1',
  );
});

test.each([
  'mailto:a@site.test',
  'javascript:void(0)',
  'file:///etc/hosts',
  'http://',
  `http://site.test/${'a'.repeat(9000)}`,
])('%.30s is no page', (text) => {
  expect(addressOf(text)).toBeUndefined();
});

test('an identity is its own identity, and that of its request', () => {
  fc.assert(
    fc.property(fc.webUrl({ withQueryParameters: true, withFragments: true }), (text) => {
      const { url, requestUrl } = addressOf(text);
      expect([addressOf(url).url, addressOf(requestUrl).url]).toEqual([url, url]);
    }),
  );
});

test('the order of parameters makes no second page', () => {
  fc.assert(
    fc.property(fc.uniqueArray(fc.stringMatching(/^[a-z]{1,4}$/)), (names) => {
      const identity = (list) => addressOf(`http://site.test/?${list.map((name) => `${name}=1`).join('&')}`).url;
      expect(identity(names.toReversed())).toBe(identity(names));
    }),
  );
});

test('a URL typed without a scheme stands for https, then http', () => {
  expect(readTypedUrl(' localhost:3000/docs ').map(({ url }) => url)).toEqual([
    'https://localhost:3000/docs',
    'http://localhost:3000/docs',
  ]);
});

test.each([
  'not a url',
  'ftp://site.test',
  'http://',
  './page.html',
  '/docs',
  '',
  'ht!tp://x',
  'https://name:secret@site.test',
])('"%s" is refused as a seed', (text) => {
  expect(() => readTypedUrl(text)).toThrow(
    expect.objectContaining({ kind: 'usage', message: expect.not.stringContaining('secret') }),
  );
});

test.each([
  ['https://docs.example.co.uk/', 'example.co.uk'],
  ['https://one.github.io/', 'one.github.io'],
  ['http://127.0.0.1:8080/', '127.0.0.1:8080'],
  ['http://localhost/', 'localhost'],
])('the site of %s is %s', (url, site) => {
  expect(siteOf(url)).toBe(site);
});

test('the shortcuts for plain URLs give what the URL parser gives', () => {
  const hosts = [
    'site.test',
    'A.test',
    'a.test:80',
    'a.test:443',
    'a.test:99999',
    '0x7f.1',
    'xn--a',
    'a_b.test.',
    ':',
    'u:p@a.test',
  ];
  const pieces = [
    '/',
    '/',
    '/',
    '.',
    '..',
    '%2e',
    '%2E',
    '%',
    'a',
    'B',
    '#',
    '#/',
    '?',
    'é',
    'ſ',
    '\t',
    '\n',
    '\\',
    ' ',
  ];
  const anyPiece = fc.oneof({ arbitrary: fc.constantFrom(...pieces), weight: 4 }, fc.string({ maxLength: 1 }));
  const anyUrl = fc
    .tuple(
      fc.constantFrom('http://', 'https://', 'HTTP://'),
      fc.constantFrom(...hosts),
      fc.array(anyPiece, { maxLength: 6 }),
    )
    .map(([scheme, host, path]) => `${scheme}${host}/${path.join('')}`);
  fc.assert(
    fc.property(anyUrl, (text) => {
      // The parser drops a leading space, which no shortcut accepts.
      expect(addressOf(text)).toEqual(addressOf(` ${text}`));
      if (URL.canParse(text)) expect([hostOf(text), siteOf(text)]).toEqual([new URL(text).host, siteOf(` ${text}`)]);
      else expect(() => hostOf(text)).toThrow();
    }),
    { numRuns: 10_000 },
  );
});
