import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LoadBalancer } from '../../src/remote/load-balancer.js';

test('no worker gets more loads than it has tabs, and no load waits while a tab is free', () => {
  const step = fc.oneof(fc.constantFrom('a', 'b', 'c'), fc.nat());
  fc.assert(
    fc.property(
      fc.array(fc.integer({ min: 1, max: 4 }), { maxLength: 4 }),
      fc.array(step, { size: 'medium' }),
      (tabs, steps) => {
        const balancer = new LoadBalancer();
        for (const [worker, count] of tabs.entries()) balancer.add(worker, count);
        const taken = [];
        for (const hostOrIndex of steps) {
          if (typeof hostOrIndex === 'number') {
            for (const worker of taken.splice(hostOrIndex % taken.length, 1)) balancer.release(worker);
            continue;
          }
          const worker = balancer.take(hostOrIndex);
          expect(worker === undefined).toBe(taken.length === balancer.tabs);
          if (worker === undefined) continue;
          taken.push(worker);
          expect(taken.filter((one) => one === worker).length).toBeLessThanOrEqual(tabs[worker]);
        }
      },
    ),
  );
});

test('hosts spread over the workers, and each stays with its own while that has room', () => {
  const balancer = new LoadBalancer();
  for (const worker of ['one', 'two']) balancer.add(worker, 2);
  const load = (host) => {
    const worker = balancer.take(host);
    balancer.release(worker);
    return worker;
  };
  expect([...'abbaab'].map(load)).toEqual(['one', 'two', 'two', 'one', 'one', 'two']);
  expect([...'aaa'].map((host) => balancer.take(host))).toEqual(['one', 'one', 'two']);
});

test('a worker that cannot connect to a host is skipped for it, unless none can', () => {
  const balancer = new LoadBalancer();
  balancer.add('blind', 4);
  balancer.add('seeing', 1);
  const miss = (worker) => balancer.noteConnection(worker, 'a', false);
  expect([miss('blind'), balancer.noteConnection('blind', 'a', true), miss('blind'), miss('blind')]).toEqual([
    false,
    false,
    false,
    true,
  ]);
  expect([...'aab'].map((host) => balancer.take(host))).toEqual(['seeing', undefined, 'blind']);
  expect([miss('seeing'), miss('seeing')]).toEqual([false, false]);
  expect(balancer.take('a')).toBe('blind');
});
