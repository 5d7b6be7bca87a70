import { expect, test } from 'vitest';
import { FairSlots } from '../../src/frontier/fair-slots.js';
import { Stalls } from '../../src/frontier/stalls.js';
import { TestClock } from '../support/clock.js';

function slotsOf(own, spare) {
  const clock = new TestClock();
  const stalls = new Stalls(clock);
  const slots = new FairSlots({ most: own, spare, now: () => own }, stalls);
  /** Returns how many slots the host got. */
  const fill = (host) => {
    const before = slots.heldBy(host);
    while (!slots.isFull && slots.admits(host)) slots.take(host);
    return slots.heldBy(host) - before;
  };
  const hang = (host) => Array.from({ length: slots.heldBy(host) }, () => stalls.begin(host));
  const provePrompt = (host) => stalls.startVisit(host)();
  return { clock, stalls, slots, fill, hang, provePrompt };
}

test('the slots of a hanging host go to others, one each until they prove prompt', () => {
  const { fill, hang, provePrompt } = slotsOf(4, 24);
  expect([fill(1), fill(2)]).toEqual([4, 0]);
  hang(1);
  expect([fill(1), fill(2), fill(3)]).toEqual([0, 1, 1]);
  hang(2);
  provePrompt(3);
  expect([fill(1), fill(2), fill(3)]).toEqual([0, 0, 3]);
});

test.each([0, 5])('hanging hosts get no more than the %i spare slots', (spare) => {
  const { fill, hang } = slotsOf(2, spare);
  let held = 0;
  for (let host = 1; host <= 20; host++) {
    held += fill(host);
    hang(host);
  }
  expect(held).toBe(2 + spare);
});

test("slow hosts that are at work again take at most twice the run's slots", () => {
  const { fill, hang } = slotsOf(2, 24);
  let held = 0;
  for (let host = 1; host <= 20; host++) {
    held += fill(host);
    for (const end of hang(host)) end();
  }
  expect(held).toBe(4);
});

test('a slow host alone gets as many slots as a prompt one', () => {
  const { stalls, fill } = slotsOf(4, 24);
  stalls.begin(1)();
  expect(fill(1)).toBe(4);
});

test('a host is slow from a long wait until a visit without one', async () => {
  const { clock, stalls, provePrompt } = slotsOf(4, 24);
  const endVisit = stalls.startVisit(1);
  let answer = (_) => {};
  const waiting = stalls.during(
    1,
    new Promise((resolve) => {
      answer = resolve;
    }),
  );
  clock.advance(1000);
  await expect.poll(() => stalls.openOn(1)).toBe(1);
  answer('late');
  expect(await waiting).toBe('late');
  endVisit();
  expect([stalls.openOn(1), stalls.isSlow(1)]).toEqual([0, true]);
  provePrompt(1);
  expect(stalls.isSlow(1)).toBe(false);
});
