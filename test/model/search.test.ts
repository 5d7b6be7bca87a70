import { expect, test } from 'vitest';
import { folded, indexable } from '../../src/model/search.js';
import { UNSPACED_SCRIPTS } from '../../src/model/unspaced.js';

test('every character of a script without spaces is a token, and no other is', () => {
  const text = Array.from({ length: 0x40000 }, (_, code) => String.fromCodePoint(code)).join('');
  const expected = folded(text).replace(new RegExp(`[${UNSPACED_SCRIPTS}]\\p{M}*`, 'gu'), ' $& ');
  expect(indexable(text) === expected).toBe(true);
});
