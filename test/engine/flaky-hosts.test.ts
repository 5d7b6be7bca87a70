import { expect, onTestFinished, test, vi } from 'vitest';
import { FlakyHosts } from '../../src/engine/visit/flaky-hosts.js';
import { Store } from '../../src/store/store.js';
import { tempFolder } from '../support/folder.js';

test('a host is flaky from its third recovery, and is forgotten after an hour without any', () => {
  const store = Store.openForWriting(tempFolder());
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const hosts = new FlakyHosts(store);
  for (const host of [1, 2, 1, 2, 1]) hosts.recovered(host);
  expect([hosts.has(1), hosts.has(2)]).toEqual([true, false]);

  vi.setSystemTime(Date.now() + 3_600_000);
  expect(hosts.has(1)).toBe(false);
  hosts.recovered(2);
  expect(store.notes.get('recoveries')).toEqual([[2, [Date.now()]]]);
  store.close();
});
