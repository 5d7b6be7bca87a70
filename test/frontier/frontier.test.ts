import { expect, onTestFinished, test, vi } from 'vitest';
import { Frontier } from '../../src/frontier/frontier.js';
import { Throttle } from '../../src/frontier/throttle.js';
import { bfs } from '../../src/order/bfs.js';

const queued = (id, hostId = 1) => ({ id, hostId, state: 'queued' });
const gate = (overrides) => ({ readyAt: () => 0, isGivenUp: () => false, room: () => Infinity, ...overrides });

function freezeClock() {
  vi.useFakeTimers({ now: 0 });
  onTestFinished(() => vi.useRealTimers());
}

test('nothing ready now is not finished', () => {
  freezeClock();
  const frontier = new Frontier(bfs);
  frontier.seed(queued(1));
  frontier.retry(frontier.lease(), 500);
  expect([frontier.lease(), frontier.isFinished(), frontier.readyAt()]).toEqual([undefined, false, 500]);
  vi.advanceTimersByTime(500);
  frontier.finish(frontier.lease());
  expect(frontier.isFinished()).toBe(true);
});

test('no more first visits are leased than there is room for, while revisits go on', () => {
  const frontier = new Frontier(bfs, { gate: gate({ room: () => 1 }) });
  frontier.seed(queued(1));
  frontier.seed(queued(2));
  frontier.revisit({ id: 3, hostId: 1, state: 'ok' });
  expect([frontier.lease(), frontier.lease(), frontier.lease()]).toEqual([3, 1, undefined]);
});

test('a host that is given up does not keep the frontier from finishing', () => {
  const frontier = new Frontier(bfs, { gate: gate({ readyAt: () => Infinity, isGivenUp: () => true }) });
  frontier.seed(queued(1));
  expect(frontier.isFinished()).toBe(true);
});

test('a claimed page is not handed out, and one that is queued again is', () => {
  const frontier = new Frontier(bfs);
  frontier.seed(queued(1));
  frontier.seed(queued(2));
  expect([frontier.claim(1), frontier.lease(), frontier.claim(2), frontier.lease()]).toEqual([
    true,
    2,
    false,
    undefined,
  ]);
  frontier.queue(queued(1));
  expect(frontier.lease()).toBe(1);
});

test("a host's delay counts from when the request left, and the longer of two delays wins", () => {
  freezeClock();
  const throttle = new Throttle(100);
  throttle.setCrawlDelay(1, 300);
  const turn = throttle.take(1);
  vi.advanceTimersByTime(5000);
  expect([throttle.isReady(1), throttle.isReady(2)]).toEqual([false, true]);
  turn.sent();
  expect(throttle.readyAt(1)).toBe(5301);
});

test('without a delay, a host gets one visit until its robots.txt is known, and then many', () => {
  const throttle = new Throttle(0);
  throttle.take(1);
  expect(throttle.isReady(1)).toBe(false);
  throttle.setCrawlDelay(1, 0);
  expect(throttle.isReady(1)).toBe(true);
});
