import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readRedisUrl } from '../../src/remote/redis.js';

test.each([
  ['redis://cache.test', { host: 'cache.test', port: 6379, db: 0, tls: undefined }],
  [' cache.test:7000/2\r\n', { host: 'cache.test', port: 7000, db: 2 }],
  ['rediss://cache.test/', { tls: { servername: 'cache.test' } }],
  ['rediss://[2001:db8::1]:7000', { host: '2001:db8::1', tls: { servername: undefined } }],
  ['redis://ann:100%@cache.test', { username: 'ann', password: '100%' }],
])('%j is read', (url, options) => {
  expect(readRedisUrl(url).options).toMatchObject(options);
});

test('any password survives in a URL, and stays out of its label', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme', minLength: 1 }), (password) => {
      const address = readRedisUrl(`redis://:${encodeURIComponent(password)}@cache.test`);
      expect(address).toMatchObject({ label: 'cache.test:6379', options: { password } });
    }),
  );
});

test.each([
  '',
  'http://:s3cret@cache.test',
  'redis://:s3cret/x@cache.test',
  'redis://cache.test/s3cret',
  'redis://cache.test?password=s3cret',
])('%j is refused without being quoted', (url) => {
  expect(() => readRedisUrl(url)).toThrow(/^--redis takes a URL(?!.*s3cret)/);
});
