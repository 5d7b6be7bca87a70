import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkSettings } from '../../src/model/check-settings.js';
import { parseBudget, parseDuration } from '../../src/model/duration.js';
import { httpFailure } from '../../src/model/failure.js';
import { mergeSettings, resolveSettings } from '../../src/model/settings.js';

test.each([
  ['0ms', 0],
  ['1.5s', 1500],
  ['1h30m', 5_400_000],
  ['2 Days', 172_800_000],
])('%s is %d ms', (text, ms) => {
  expect(parseDuration(text)).toBe(ms);
});

test.each(['', '5', '-1s', 'soon', '1 parsec', '1s2', '999999y'])('"%s" is no duration', (text) => {
  expect(parseDuration(text)).toBeUndefined();
});

test('any text is a duration or is not, and never throws', () => {
  fc.assert(fc.property(fc.string(), (text) => (parseDuration(text) ?? 0) >= 0 && (parseBudget(text) ?? 1) > 0));
});

test('a budget is the gap between two visits', () => {
  expect(['24/day', '10/5s', '0/day', '5'].map(parseBudget)).toEqual([3_600_000, 500, undefined, undefined]);
});

test.each([
  [{ delay: '5' }, 'delay must be a duration with a unit'],
  [{ every: '0s' }, 'every must be a duration with a unit, above zero'],
  [{ maxPages: 0 }, 'maxPages must be a whole number of 1 or more'],
  [{ concurrency: 500 }, 'from 1 to 64'],
  [{ scope: 'planet' }, 'one of page, prefix'],
  [{ exclude: [1] }, 'exclude must be a URL pattern'],
  [{ dealy: '1s' }, 'dealy is not a setting'],
])('%j is refused', (settings, message) => {
  expect(() => checkSettings(settings, String)).toThrow(message);
});

test('later settings win, null restores a default, and a period replaces a budget', () => {
  const merged = mergeSettings(
    { delay: '1s', maxPages: 5, budget: '9/day', scope: 'page' },
    { delay: '2s', maxPages: null, every: '1h' },
  );
  expect(resolveSettings(merged, 2)).toMatchObject({
    delay: 2000,
    maxPages: Infinity,
    budgetGap: undefined,
    every: 3_600_000,
    scope: 'page',
    concurrency: 4,
  });
});

test('Retry-After is read as seconds or as a date', () => {
  const now = Date.parse('2026-01-01T00:00:00Z');
  const waits = ['7', 'Thu, 01 Jan 2026 00:01:00 GMT', 'whenever'].map(
    (header) => httpFailure(503, header, now).retryAfter,
  );
  expect(waits).toEqual([7000, 60_000, undefined]);
});
