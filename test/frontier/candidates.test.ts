import { describe, expect, test } from 'vitest';
import { Frontier } from '../../src/frontier/frontier.js';
import { STRATEGIES } from '../../src/order/strategies.js';
import { contextOf } from '../support/order.js';

const queued = (id, hostId = 1) => ({ id, hostId, state: 'queued' });

/** A strategy as a user might first write one. */
function listStrategy(next) {
  const pages = [];
  const add = (page) => pages.push(page);
  return () => ({ seeded: add, swept: add, visited: () => {}, next: () => next(pages) });
}

describe.each(Object.entries(STRATEGIES))('beside %s', (_, create) => {
  test('an endless site starves neither a listed page nor a range, and the seed still goes first', () => {
    const frontier = new Frontier(({ hostOf }) => create(contextOf({ hostOf, textOf: () => 'tea' }), { topic: 'tea' }));
    frontier.seed(queued(1));
    frontier.sweep(queued(2), 'listing');
    for (const id of [3, 4]) frontier.sweep(queued(id), 'range');
    const order = [];
    for (let found = 10; order.length < 11; found += 2) {
      order.push(frontier.lease());
      frontier.visited({ ...queued(order.at(-1)), state: 'ok' }, [queued(found), queued(found + 1)]);
      frontier.finish(order.at(-1));
    }
    expect(order[0]).toBe(1);
    expect(order.slice(0, 5)).toEqual(expect.arrayContaining([3, 4]));
    expect(order).toContain(2);
    expect(new Set(order).size).toBe(11);
  });
});

test('a strategy that ignores waiting hosts cannot make the crawl rude, or hold up another host', () => {
  const waiting = new Set([1]);
  const gate = { readyAt: (host) => (waiting.has(host) ? Infinity : 0), isGivenUp: () => false, room: () => Infinity };
  const frontier = new Frontier(
    listStrategy((pages) => pages.shift()),
    { gate },
  );
  for (const page of [queued(1), queued(2), queued(3, 2)]) frontier.seed(page);
  expect([frontier.lease(), frontier.lease()]).toEqual([3, undefined]);
  waiting.clear();
  expect([frontier.lease(), frontier.lease()]).toEqual([1, 2]);
});

test('a strategy that holds pages back ends the crawl, and is asked again when it has heard more', () => {
  const frontier = new Frontier(listStrategy((pages) => (pages.length > 1 ? pages.pop() : undefined)));
  frontier.seed(queued(1));
  expect([frontier.lease(), frontier.isFinished()]).toEqual([undefined, true]);
  frontier.seed(queued(2));
  expect([frontier.isFinished(), frontier.lease()]).toEqual([false, 2]);
});

test('a strategy that never takes a page out of its queue is told so', () => {
  const frontier = new Frontier(listStrategy((pages) => pages[0]));
  for (const id of [1, 2]) frontier.seed(queued(id));
  frontier.lease();
  expect(() => frontier.lease()).toThrow('must take each page out of its queue');
});
