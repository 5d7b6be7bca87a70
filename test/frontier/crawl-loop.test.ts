import { AsyncLocalStorage } from 'node:async_hooks';
import { expect, test } from 'vitest';
import { runLoop } from '../../src/frontier/crawl-loop.js';
import { Frontier } from '../../src/frontier/frontier.js';
import { Throttle } from '../../src/frontier/throttle.js';
import { bfs } from '../../src/order/bfs.js';

const loopOver = (frontier, parts) =>
  runLoop({
    frontier,
    throttle: new Throttle(0),
    signal: new AbortController().signal,
    urlOf: (page) => `https://site.test/${page}`,
    expectsMore: () => false,
    fail: expect.unreachable,
    ...parts,
  });

test('a visit that wakes the loop passes no context on to the next, which would keep it in memory', async () => {
  const context = new AsyncLocalStorage();
  const frontier = new Frontier(bfs);
  for (const id of [1, 2, 3]) frontier.seed({ id, hostId: 1, state: 'queued' });
  const inherited = [];
  await loopOver(frontier, {
    concurrency: { most: 1, now: () => 1 },
    async handle(page, turn) {
      inherited.push(context.getStore());
      context.run(page, turn.sent);
    },
  });
  expect(inherited).toEqual([undefined, undefined, undefined]);
});

test('pages that are done at once leave room for timers and signals', async () => {
  const frontier = new Frontier(bfs);
  for (let id = 1; id <= 500; id++) frontier.seed({ id, hostId: 1, state: 'queued' });
  let pagesInOneTurn = 0;
  let most = 0;
  let ticker = setImmediate(() => {});
  const tick = () => {
    pagesInOneTurn = 0;
    ticker = setImmediate(tick);
  };
  tick();
  await loopOver(frontier, {
    concurrency: { most: 4, now: () => 4 },
    async handle() {
      most = Math.max(most, ++pagesInOneTurn);
    },
  }).finally(() => clearImmediate(ticker));
  expect(most).toBeLessThanOrEqual(8);
});
