import { expect, test } from 'vitest';
import { FlakyHosts } from '../../src/hosts/flaky-hosts.js';
import { Store } from '../../src/store/store.js';
import { TestClock } from '../support/clock.js';
import { tempFolder } from '../support/folder.js';

test('a host is flaky from its third recovery, and is forgotten after an hour without any', () => {
  const store = Store.openForWriting(tempFolder());
  const clock = new TestClock(0);
  const hosts = new FlakyHosts(store, clock);
  for (const host of [1, 2, 1, 2, 1]) hosts.recovered(host);
  expect([hosts.has(1), hosts.has(2)]).toEqual([true, false]);

  clock.advance(3_600_000);
  expect(hosts.has(1)).toBe(false);
  hosts.recovered(2);
  expect(store.notes.get('recoveries')).toEqual([[2, [clock.now()]]]);
  store.close();
});
