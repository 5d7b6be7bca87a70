import { setImmediate as breathe } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { loadInTurns } from '../../src/frontier/visit-turns.js';
import { Workbench } from '../../src/frontier/workbench.js';

const { signal } = new AbortController();

function claimOn(workbench) {
  workbench.setCrawlDelay(1, 0);
  return { workbench, host: 1, turn: workbench.take(1), signal };
}

test('a further turn holds its host until its own request leaves', async () => {
  const workbench = new Workbench(1);
  await loadInTurns(claimOn(workbench), async ({ onRequest, awaitTurn }) => {
    onRequest();
    expect(await awaitTurn()).toBe(true);
    expect(workbench.readyAt(1)).toBe(Infinity);
    onRequest();
    expect(workbench.readyAt(1)).toBeLessThan(Infinity);
  });
});

test('a load that waits for something else lets another take a turn, but no new visit begin', async () => {
  const workbench = new Workbench(1);
  await loadInTurns(claimOn(workbench), async ({ awaitTurn }) => {
    let arrive = () => {};
    const waiting = awaitTurn(
      new Promise((resolve) => {
        arrive = resolve;
      }),
    );
    await breathe();
    (await workbench.wait(1, signal)).end();
    expect(workbench.readyAt(1)).toBe(Infinity);
    arrive();
    expect(await waiting).toBe(true);
  });
});

test('a turn that comes after its load has ended is given back', async () => {
  const workbench = new Workbench(20);
  let late = null;
  await loadInTurns(claimOn(workbench), async ({ onRequest, awaitTurn }) => {
    onRequest();
    late = awaitTurn();
  });
  expect(await late).toBe(false);
  expect(workbench.readyAt(1)).toBeLessThan(Infinity);
});

test('a host that is given up gives no further turn', async () => {
  const workbench = new Workbench(0);
  await loadInTurns(claimOn(workbench), async ({ awaitTurn }) => {
    workbench.giveUp(1, Infinity);
    expect(await awaitTurn()).toBe(false);
  });
});
