import { deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inflateText } from '../../src/model/inflate.js';

test('a text of any script and length inflates as Node would decode it, even if it is not UTF-8', () => {
  const anyBytes = fc.oneof(fc.string({ unit: 'binary' }), fc.constant('\ufeff\0茶🍵'), fc.uint8Array());
  fc.assert(
    fc.property(anyBytes, fc.constantFrom(1, 3000), (piece, times) => {
      const bytes = Buffer.concat(Array(times).fill(Buffer.from(piece)));
      expect(inflateText(deflateSync(bytes)) === bytes.toString()).toBe(true);
    }),
  );
});
