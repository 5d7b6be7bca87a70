import { expect, test } from 'vitest';
import { FlakyHosts } from '../../src/hosts/flaky-hosts.js';
import { Store } from '../../src/store/store.js';
import { TestClock } from '../support/clock.js';
import { tempFolder } from '../support/folder.js';

test('each recovery earns a host more tries, up to eight, and is forgotten after an hour', () => {
  const store = Store.openForWriting(tempFolder());
  const clock = new TestClock(0);
  const hosts = new FlakyHosts(store, clock);
  for (const host of [1, 2, 1, 2, 1, 1, 3]) hosts.recovered(host);
  expect([1, 2, 3, 4].map((host) => hosts.triesOn(host))).toEqual([8, 7, 5, 3]);

  clock.advance(3_600_000);
  expect(hosts.triesOn(1)).toBe(3);
  hosts.recovered(2);
  expect(store.notes.get('recoveries')).toEqual([[2, [clock.now()]]]);
  store.close();
});
