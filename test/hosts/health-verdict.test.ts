import { expect, test } from 'vitest';
import { judge } from '../../src/hosts/health-verdict.js';

const fault = { state: 'blocked', reason: 'HTTP 403' };
const NOTHING = { successes: 0, recoveries: 0, failures: 0, newFailures: 0, fault };

test.each([
  ['a few broken pages, tried again by themselves', { failures: 9 }, { pages: 100, failing: 9 }, 9, undefined],
  [
    'a few broken pages among good ones',
    { failures: 9, newFailures: 9, successes: 91 },
    { pages: 100, failing: 9 },
    0,
    'up',
  ],
  [
    'a large site whose every latest visit fails',
    { failures: 1, newFailures: 1 },
    { pages: 1000, failing: 8 },
    8,
    'blocked',
  ],
  ['most pages failing beside some good ones', { failures: 6, successes: 4 }, { pages: 10, failing: 6 }, 0, 'blocked'],
  ['a good page while most others still fail', { successes: 1 }, { pages: 10, failing: 6 }, 0, undefined],
  ['the first page that is back', { successes: 1, recoveries: 1 }, { pages: 1000, failing: 999 }, 0, 'up'],
  ['nine of ten pages removed', { successes: 1 }, { pages: 1, lost: 9 }, 0, 'up'],
  ['ten of eleven pages removed', { successes: 1 }, { pages: 1, lost: 10 }, 0, 'emptied'],
  ['ten of a hundred pages removed', { successes: 90 }, { pages: 90, lost: 10 }, 0, 'up'],
])('%s', (_, evidence, counts, streak, state) => {
  expect(judge({ ...NOTHING, ...evidence }, { failing: 0, lost: 0, ...counts }, streak)?.state).toBe(state);
});
