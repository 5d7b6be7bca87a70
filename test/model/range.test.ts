import fc from 'fast-check';
import { expect, test } from 'vitest';
import { expandRange, readTypedSeeds } from '../../src/model/range.js';

test('a range keeps its leading zeros, and several multiply', () => {
  expect([...expandRange('/[08-10]')]).toEqual(['/08', '/09', '/10']);
  expect([...expandRange('/[1-2]/p?n=[9-10]')]).toEqual(['/1/p?n=9', '/1/p?n=10', '/2/p?n=9', '/2/p?n=10']);
});

test('a range gives each of its numbers once, however large they are', () => {
  fc.assert(
    fc.property(fc.bigInt(0n, 10n ** 25n), fc.nat(30), (first, more) => {
      const expected = Array.from({ length: more + 1 }, (_, index) => `/${first + BigInt(index)}.html`);
      expect([...expandRange(`/[${first}-${first + BigInt(more)}].html`)]).toEqual(expected);
    }),
  );
});

test('other brackets are no range', () => {
  const seeds = readTypedSeeds(['http://[::1]:8080/?a[0]=1', 'https://shop[1-3].test/']);
  expect(seeds.map(({ choices, range }) => [choices[0].url, range])).toEqual([
    ['http://[::1]:8080/?a[0]=1', undefined],
    ['https://shop1.test/', 'https://shop[1-3].test/'],
  ]);
});

test.each([
  [['a.test/[1-1000000000]'], '1,000,000,000 URLs, which is past the limit of 1,000,000'],
  [['a.test/[1-2000]/[1-2000]'], '4,000,000 URLs'],
  [['a.test/[1-600000]', 'b.test/[1-600000]'], 'together stand for 1,200,000'],
  [[`a.test/[1-${'9'.repeat(400)}]`], 'past the limit'],
  [['a.test/[5-1]'], '[5-1] runs backwards'],
])('%s is refused', (seeds, message) => {
  expect(() => readTypedSeeds(seeds)).toThrow(message);
});
