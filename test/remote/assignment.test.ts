import { expect, test } from 'vitest';
import { Assignment } from '../../src/remote/assignment.js';
import { Briefs } from '../../src/remote/briefs.js';
import { Calls } from '../../src/remote/calls.js';

const sessionWith = (value) => ({
  cookies: [{ name: 'session', value, domain: 'shop.test', path: '/', expires: -1 }],
  origins: [],
});

/** A worker's assignment and its coordinator's briefs, joined by messages in JSON. Visits are noted, not made. */
function assigned() {
  const credentials = {
    now: { sites: {}, session: sessionWith('first') },
    access: () => credentials.now,
    keep: (session) => Object.assign(credentials, { now: { sites: {}, session } }),
  };
  const briefs = new Briefs({ emulation: {} }, credentials);
  const [seen, results] = [[], []];
  const handlers = { brief: () => briefs.current(), ended: (_, __, result) => results.push(result) };
  const wire = (to) => async (_, message) => {
    queueMicrotask(() => to().receive(JSON.parse(JSON.stringify(message))));
    return true;
  };
  const coordinator = new Calls(
    'coordinator',
    handlers,
    wire(() => worker),
  );
  const worker = new Calls(
    'worker',
    {},
    wire(() => coordinator),
  );
  const assignment = new Assignment('coordinator', worker, (_, network) => ({
    visit: async (request) => seen.push({ ...request, access: network.credentials.access() }),
  }));
  const visit = (request) =>
    assignment.carryOut({
      visit: 1,
      briefing: briefs.current().briefing,
      request: { url: 'http://shop.test/', ...request },
    });
  return { credentials, briefs, seen, results, visit };
}

test("a pass begins by the worker's own clock, whatever the coordinator's says", async () => {
  const { seen, visit } = assigned();
  const before = Date.now();
  for (const freshSince of [0, 1, 1, before + 3_600_000]) await visit({ freshSince });
  const [never, behind, again, ahead] = seen.map(({ freshSince }) => freshSince);
  expect([never, again]).toEqual([0, behind]);
  expect(behind).toBeGreaterThanOrEqual(before);
  expect(ahead).toBeLessThanOrEqual(Date.now());
});

test('a new sign-in reaches a worker with its next visit, and nothing else passes for one', async () => {
  const { credentials, seen, visit } = assigned();
  await Promise.all([visit(), visit()]);
  await visit();
  credentials.keep(sessionWith('second'));
  await visit();
  expect(new Set(seen.map(({ access }) => access)).size).toBe(2);
  expect(seen.at(-1).access.session).toEqual(sessionWith('second'));
});

test('a worker that was given no new cookie does not undo the one that another was', () => {
  const { credentials, briefs } = assigned();
  const { briefing } = briefs.current();
  briefs.keep(briefing, sessionWith('renewed'));
  briefs.keep(briefing, sessionWith('first'));
  expect(credentials.now.session).toEqual(sessionWith('renewed'));
});

test('a worker opens nothing but web URLs', async () => {
  const { seen, results, visit } = assigned();
  await visit({ url: 'file:///notes.html' });
  await expect.poll(() => results).toMatchObject([{ kind: 'failure', retry: 'never' }]);
  expect(seen).toEqual([]);
});
