import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Places } from '../../src/remote/places.js';

test('no worker gets more visits than it has tabs, and no visit waits while a tab is free', () => {
  const step = fc.oneof(fc.constantFrom('a', 'b', 'c'), fc.nat());
  fc.assert(
    fc.property(
      fc.array(fc.integer({ min: 1, max: 4 }), { maxLength: 4 }),
      fc.array(step, { size: 'medium' }),
      (tabs, steps) => {
        const places = new Places();
        for (const [worker, count] of tabs.entries()) places.add(worker, count);
        const taken = [];
        for (const hostOrIndex of steps) {
          if (typeof hostOrIndex === 'number') {
            for (const worker of taken.splice(hostOrIndex % taken.length, 1)) places.release(worker);
            continue;
          }
          const worker = places.take(hostOrIndex);
          expect(worker === undefined).toBe(taken.length === places.tabs);
          if (worker === undefined) continue;
          taken.push(worker);
          expect(taken.filter((one) => one === worker).length).toBeLessThanOrEqual(tabs[worker]);
        }
      },
    ),
  );
});

test('hosts spread over the workers, and each stays with its own while that has room', () => {
  const places = new Places();
  for (const worker of ['one', 'two']) places.add(worker, 2);
  const visit = (host) => {
    const worker = places.take(host);
    places.release(worker);
    return worker;
  };
  expect([...'abbaab'].map(visit)).toEqual(['one', 'two', 'two', 'one', 'one', 'two']);
  expect([...'aaa'].map((host) => places.take(host))).toEqual(['one', 'one', 'two']);
});

test('a worker that cannot connect to a host is passed over for it, unless none can', () => {
  const places = new Places();
  places.add('blind', 4);
  places.add('seeing', 1);
  const miss = (worker) => places.noteConnection(worker, 'a', false);
  expect([miss('blind'), places.noteConnection('blind', 'a', true), miss('blind'), miss('blind')]).toEqual([
    false,
    false,
    false,
    true,
  ]);
  expect([...'aab'].map((host) => places.take(host))).toEqual(['seeing', undefined, 'blind']);
  expect([miss('seeing'), miss('seeing')]).toEqual([false, false]);
  expect(places.take('a')).toBe('blind');
});
