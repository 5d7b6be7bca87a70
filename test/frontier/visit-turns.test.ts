import { setImmediate as breathe } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Throttle } from '../../src/frontier/throttle.js';
import { loadInTurns } from '../../src/frontier/visit-turns.js';

const { signal } = new AbortController();

function claimOn(throttle) {
  throttle.setCrawlDelay(1, 0);
  return { throttle, host: 1, turn: throttle.take(1), signal };
}

test('a further turn holds its host until its own request leaves', async () => {
  const throttle = new Throttle(1);
  await loadInTurns(claimOn(throttle), async ({ onRequest, awaitTurn }) => {
    onRequest();
    expect(await awaitTurn()).toBe(true);
    expect(throttle.readyAt(1)).toBe(Infinity);
    onRequest();
    expect(throttle.readyAt(1)).toBeLessThan(Infinity);
  });
});

test('a load that waits for something else lets another take a turn, but no new visit begin', async () => {
  const throttle = new Throttle(1);
  await loadInTurns(claimOn(throttle), async ({ awaitTurn }) => {
    let arrive = () => {};
    const waiting = awaitTurn(
      new Promise((resolve) => {
        arrive = resolve;
      }),
    );
    await breathe();
    (await throttle.wait(1, signal)).end();
    expect(throttle.readyAt(1)).toBe(Infinity);
    arrive();
    expect(await waiting).toBe(true);
  });
});

test('a turn that comes after its load has ended is given back', async () => {
  const throttle = new Throttle(20);
  let late = null;
  await loadInTurns(claimOn(throttle), async ({ onRequest, awaitTurn }) => {
    onRequest();
    late = awaitTurn();
  });
  expect(await late).toBe(false);
  expect(throttle.readyAt(1)).toBeLessThan(Infinity);
});

test('a host that is given up gives no further turn', async () => {
  const throttle = new Throttle(0);
  await loadInTurns(claimOn(throttle), async ({ awaitTurn }) => {
    throttle.giveUp(1, Infinity);
    expect(await awaitTurn()).toBe(false);
  });
});
