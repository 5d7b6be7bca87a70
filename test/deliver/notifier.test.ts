import { expect, onTestFinished, test } from 'vitest';
import { Notifier } from '../../src/deliver/notify/notifier.js';
import { Clock } from '../../src/model/clock.js';
import { resolveSettings } from '../../src/model/settings.js';
import { Store } from '../../src/store/store.js';
import { tempFolder } from '../support/folder.js';
import { serve } from '../support/serve.js';

/** Its timers fire only when a test says so. */
class ManualClock extends Clock {
  timers = new Set();

  after(ms, callback) {
    const timer = { ms, callback };
    this.timers.add(timer);
    return () => this.timers.delete(timer);
  }

  async fire(ms) {
    await expect.poll(() => [...this.timers].map((timer) => timer.ms)).toEqual([ms]);
    const [timer] = this.timers;
    this.timers.delete(timer);
    timer.callback();
  }
}

function notifierWith(receivers) {
  const store = Store.openForWriting(tempFolder());
  const [clock, stop, notices] = [new ManualClock(), new AbortController(), []];
  const context = { signal: stop.signal, clock, notice: (line) => notices.push(line), fail: expect.unreachable };
  const watch = { id: 1, settings: resolveSettings(receivers), isPaused: false, isServed: false };
  const notifier = new Notifier(store, { all: [watch] }, context);
  notifier.update();
  onTestFinished(async () => {
    stop.abort();
    await notifier.close();
    store.close();
  });
  notifier.changed({ url: 'https://a.test/', title: 'A', kind: 'added', at: 0, version: 1, diff: null }, [watch]);
  return { clock, notices, store, notifier, watch };
}

test('a webhook that does not answer in time is tried again, by the given clock', async () => {
  const site = await serve({ '/hook': () => {} });
  const { clock, notices, store } = notifierWith({ webhook: `${site.url}/hook` });
  await clock.fire(2000);
  await expect.poll(() => site.hits('/hook')).toBe(1);
  await clock.fire(10_000);
  site.routes['/hook'] = { status: 204 };
  await clock.fire(1000);
  await expect.poll(() => store.outbox.counts()).toEqual([]);
  expect(notices).toEqual([expect.stringContaining('it gave no answer in time')]);
});

test.skipIf(process.platform === 'win32')('a command that runs too long is ended, and its change is kept', async () => {
  const { clock, notices, store } = notifierWith({ onChange: 'sleep 60' });
  await clock.fire(2000);
  await clock.fire(30_000);
  await expect.poll(() => notices).toEqual([expect.stringContaining('it ran past the limit of 30 s')]);
  expect(store.outbox.counts()).toMatchObject([{ count: 1 }]);
});

test('people hear once of an edit that turns up on page after page, while a webhook gets every page', async () => {
  const site = await serve({ '*': { status: 204 } });
  const { notifier, watch } = notifierWith({ slack: `${site.url}/slack`, webhook: `${site.url}/hook` });
  await notifier.flush();
  for (const name of 'abc') {
    const change = { url: `https://a.test/${name}`, title: name, kind: 'changed', at: 0, version: 2, diff: null };
    notifier.changed({ ...change, group: 'notice' }, [watch]);
    await notifier.flush();
  }
  expect([site.hits('/slack'), site.hits('/hook')]).toEqual([2, 4]);
});
