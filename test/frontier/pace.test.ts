import { expect, test } from 'vitest';
import { Throttle } from '../../src/frontier/throttle.js';

/** The wait after one more visit to a host that has answered so. */
function waitAfter(...spells) {
  const throttle = new Throttle(0);
  for (const [times, hasErred, latency] of spells)
    for (let count = 0; count < times; count++) throttle.paceOf(1).saw(hasErred, latency);
  throttle.take(1).sent();
  return Math.max(throttle.readyAt(1) - Date.now(), 0);
}

test('a host that slows or errs is given time, and gets its pace back when it recovers', () => {
  const well = [20, false, 30];
  expect(waitAfter(well)).toBe(0);
  expect(waitAfter(well, [10, false, 2000])).toBeGreaterThan(1000);
  expect(waitAfter(well, [10, true, 30])).toBeGreaterThan(1000);
  expect(waitAfter(well, [10, true, 2000], well)).toBe(0);
});

test('a host that was always slow, or fails now and then, keeps its pace', () => {
  expect(waitAfter([30, false, 2000])).toBe(0);
  expect(waitAfter([9, false, 30], [1, true, 30])).toBe(0);
});
