import { expect, test } from 'vitest';
import { directivesForUs, includesDirective } from '../../src/model/directives.js';

test.each([
  ['noindex nofollow', ['noindex', 'nofollow']],
  [' NOINDEX;follow ', ['noindex']],
  ['none', ['noindex', 'nofollow']],
  ['max-image-preview: none', []],
  ['max-snippet:0 nofollow', ['nofollow']],
  ['otherbot: noindex, nofollow', []],
  ['otherbot: noindex\nnofollow', ['nofollow']],
  ['otherbot: noindex, freshet: nofollow', ['nofollow']],
  ['nofollow, otherbot: noarchive, noindex', ['nofollow']],
  ['unavailable_after: Friday, 25-Jun-38 15:00:00 GMT, noindex', ['noindex']],
])('%j means %j', (header, meant) => {
  expect(['noindex', 'nofollow'].filter((one) => includesDirective(directivesForUs(header), one))).toEqual(meant);
});
