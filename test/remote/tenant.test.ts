import { expect, test } from 'vitest';
import { BrowserSetups } from '../../src/remote/browser-setups.js';
import { Rpc } from '../../src/remote/rpc.js';
import { Tenant } from '../../src/remote/tenant.js';

const sessionWith = (value) => ({
  cookies: [{ name: 'session', value, domain: 'shop.test', path: '/', expires: -1 }],
  origins: [],
});

/** A worker's tenant and its coordinator, joined by JSON messages. Loads are noted, not made. */
function connected() {
  const credentials = {
    now: { sites: {}, session: sessionWith('first') },
    access: () => credentials.now,
    keep: (session) => Object.assign(credentials, { now: { sites: {}, session } }),
  };
  const setups = new BrowserSetups({ emulation: {} }, credentials);
  const [seen, results] = [[], []];
  const handlers = { getSetup: () => setups.current(), finish: (_, __, result) => results.push(result) };
  const wire = (to) => async (_, message) => {
    queueMicrotask(() => to().receive(JSON.parse(JSON.stringify(message))));
    return true;
  };
  const coordinator = new Rpc(
    'coordinator',
    handlers,
    wire(() => worker),
  );
  const worker = new Rpc(
    'worker',
    {},
    wire(() => coordinator),
  );
  const tenant = new Tenant('coordinator', worker, (_, network) => ({
    load: async (request) => seen.push({ ...request, access: network.credentials.access() }),
  }));
  const load = (request) =>
    tenant.run({
      loadId: 1,
      revision: setups.current().revision,
      request: { url: 'http://shop.test/', ...request },
    });
  return { credentials, setups, seen, results, load, tenant };
}

test("freshSince follows the worker's own clock, whatever the coordinator's says", async () => {
  const { seen, load } = connected();
  const before = Date.now();
  for (const freshSince of [0, 1, 1, before + 3_600_000]) await load({ freshSince });
  const [never, behind, again, ahead] = seen.map(({ freshSince }) => freshSince);
  expect([never, again]).toEqual([0, behind]);
  expect(behind).toBeGreaterThanOrEqual(before);
  expect(ahead).toBeLessThanOrEqual(Date.now());
});

test('a new sign-in reaches a worker with its next load, and nothing else is mistaken for one', async () => {
  const { credentials, seen, load } = connected();
  await Promise.all([load(), load()]);
  await load();
  credentials.keep(sessionWith('second'));
  await load();
  expect(new Set(seen.map(({ access }) => access)).size).toBe(2);
  expect(seen.at(-1).access.session).toEqual(sessionWith('second'));
});

test('a worker that was given no new cookie does not undo the one that another was', () => {
  const { credentials, setups } = connected();
  const { revision } = setups.current();
  setups.keepSession(revision, sessionWith('renewed'));
  setups.keepSession(revision, sessionWith('first'));
  expect(credentials.now.session).toEqual(sessionWith('renewed'));
});

test('a worker opens nothing but web URLs', async () => {
  const { seen, results, load } = connected();
  await load({ url: 'file:///notes.html' });
  await expect.poll(() => results).toMatchObject([{ kind: 'failure', retry: 'never' }]);
  expect(seen).toEqual([]);
});

test('a load that is cancelled while its job is queued never starts', async () => {
  const { seen, results, load, tenant } = connected();
  tenant.cancel(1);
  await load();
  expect([seen, results]).toEqual([[], []]);
});
