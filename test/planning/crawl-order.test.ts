import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { STRATEGY_NAMES } from '../../src/model/choices.js';
import { placeInQueue, replayedFrontier } from '../../src/planning/replay.js';
import { queueOf, storedCrawl } from '../support/stored-crawl.js';

const cacheOf = ({ store }) => join(store.folder, 'order.cache');
const toldBy = (order) => order.frontier.candidates.told;
const sorted = (pages) => pages.toSorted((a, b) => a - b);

function savedCrawl(strategy, options) {
  const crawl = storedCrawl(strategy, options);
  const order = crawl.resume();
  crawl.visit(order, 220);
  order.save();
  return { ...crawl, order };
}

test.each(STRATEGY_NAMES)('under %s, a checkpoint and the visits since give what a full replay gives', (strategy) => {
  fc.assert(
    fc.property(fc.integer(), fc.nat(30), fc.nat(60), (seed, before, after) => {
      const crawl = storedCrawl(strategy, { seed });
      const live = crawl.resume();
      crawl.visit(live, 3);
      crawl.sweep(
        live,
        [...Array(40).keys()].map((number) => 660 + number),
      );
      crawl.visit(live, 200 + before);
      live.save();
      crawl.visit(live, after);
      const resumed = () => {
        const order = crawl.resume();
        const pages = queueOf(order);
        const scores = [1, 2, 3, ...pages].map((page) => order.frontier.strategy.explain(page, [1]).value.toFixed(9));
        return { told: toldBy(order), state: [pages, scores, order.relevanceOf('leaf\npot')] };
      };
      const quick = resumed();
      rmSync(cacheOf(crawl));
      const full = resumed();
      expect([quick.told, full.told > 200]).toEqual([after, true]);
      expect(quick.state).toEqual(full.state);
      expect(sorted(quick.state[0])).toEqual(crawl.store.pages.seedsAndQueued().queued);
    }),
    { numRuns: 3 },
  );
});

test.each([
  ['is cut off', (path) => writeFileSync(path, readFileSync(path).subarray(0, -1))],
  ['has a wrong byte', (path) => writeFileSync(path, readFileSync(path).fill(7, 5000, 5001))],
  ['is empty', (path) => writeFileSync(path, '')],
  ['is some other file', (path) => writeFileSync(path, 'no checkpoint at all')],
  ['is a folder', (path) => [rmSync(path), mkdirSync(path)]],
  ["is another crawl's", (path) => copyFileSync(cacheOf(savedCrawl('opic', { seed: 2 })), path)],
  [
    'is ahead of a database restored from a backup',
    (path) => {
      const longer = savedCrawl('opic');
      longer.visit(longer.order, 200);
      longer.order.save();
      copyFileSync(cacheOf(longer), path);
    },
  ],
])('a checkpoint that %s gives way to a replay', (_, spoil) => {
  const crawl = savedCrawl('opic');
  spoil(cacheOf(crawl));
  const order = crawl.resume();
  expect(queueOf(order)).toEqual(queueOf(crawl.order));
  expect(toldBy(order)).toBeGreaterThan(220);
});

test('another strategy, topic, scope or seed needs a replay, which leaves a checkpoint for the next time', () => {
  const crawl = savedCrawl('topic');
  const isReplayed = (changed) => {
    const order = crawl.resume({}, changed);
    order.frontier.restoreNow();
    return toldBy(order) > 0;
  };
  const twice = (changed) => [isReplayed(changed), isReplayed(changed)];
  expect(twice({})).toEqual([false, false]);
  expect(twice({ topic: 'car' })).toEqual([true, false]);
  expect(twice({ strategy: 'bfs' })).toEqual([true, false]);
  crawl.store.notes.set('scope', ['wider']);
  expect(twice({ strategy: 'bfs' })).toEqual([true, false]);
  crawl.store.pages.update(9, { isSeed: 1 });
  expect(twice({ strategy: 'bfs' })).toEqual([true, false]);
});

test.each(STRATEGY_NAMES)('under %s, the database and not the checkpoint says which pages are queued', (strategy) => {
  const crawl = storedCrawl(strategy);
  const { pages } = crawl.store;
  const live = crawl.resume();
  crawl.visit(live, 220);
  const underWay = live.frontier.lease();
  live.save();
  pages.update(
    pages.seedsAndQueued().queued.find((page) => page !== underWay),
    { state: 'skipped', skipReason: 'robots' },
  );
  pages.update(2, { state: 'queued', visitOrder: null });
  crawl.link(live, pages.get(1), [1000, 1001]);
  const order = crawl.resume();
  const queue = queueOf(order);
  expect(sorted(queue)).toEqual(pages.seedsAndQueued().queued);
  expect(queue.slice(0, 2)).toContain(underWay);
  expect(toldBy(order)).toBe(1);
});

test('nothing is restored without room for a page, or until one is queued, and nothing is then told twice', () => {
  const crawl = storedCrawl('opic');
  const { pages } = crawl.store;
  crawl.visit(crawl.resume(), 20);
  const full = crawl.resume({ gate: { readyAt: () => 0, isGivenUp: () => false, room: () => 0 } });
  expect([full.frontier.isFinished(), full.frontier.size, toldBy(full)]).toEqual([true, 0, 0]);

  for (const page of pages.seedsAndQueued().queued) pages.update(page, { state: 'skipped', skipReason: 'robots' });
  const order = crawl.resume();
  order.frontier.revisit(pages.get(1));
  expect([order.frontier.lease(), order.frontier.lease()]).toEqual([1, undefined]);
  crawl.link(order, pages.get(1), [1000]);
  expect(toldBy(order)).toBe(0);
  order.frontier.finish(1);
  expect(queueOf(order)).toEqual(pages.seedsAndQueued().queued);
  expect(toldBy(order)).toBe(3 + 20);
});

test("a user's own strategy is always replayed at once, and leaves no checkpoint", () => {
  const crawl = savedCrawl('bfs');
  rmSync(cacheOf(crawl));
  let visits = 0;
  const own = () => ({ seeded() {}, swept() {}, visited: () => visits++, next() {} });
  crawl.resume({ own }).save();
  expect([visits, existsSync(cacheOf(crawl))]).toEqual([220, false]);
});

test('no checkpoint is saved after a transaction has failed', () => {
  const crawl = storedCrawl('bfs');
  const order = crawl.resume();
  expect(() => crawl.store.transaction(() => [crawl.visit(order, 220), JSON.parse('{')])).toThrow(SyntaxError);
  order.save();
  expect(existsSync(cacheOf(crawl))).toBe(false);
});

test.each(STRATEGY_NAMES)("under %s, a page's place in the queue is the one that it is handed out at", (strategy) => {
  const crawl = storedCrawl(strategy);
  crawl.visit(crawl.resume(), 20);
  for (const listed of [[], [698, 699]]) {
    crawl.sweep(crawl.resume(), listed);
    const queue = queueOf(crawl.resume());
    const places = [1, 12, queue.length];
    const placeOf = (page) => placeInQueue(replayedFrontier(crawl.store, crawl.settings), page);
    expect(places.map((place) => placeOf(queue[place - 1]))).toEqual(places);
  }
});

test('a checkpoint that a run and a reader wrote at once loses no page', () => {
  const crawl = savedCrawl('bfs');
  const partsOf = (file) => {
    const end = file.length && 8 + file.readUInt32LE();
    return end ? [file.subarray(0, end), ...partsOf(file.subarray(end))] : [];
  };
  const older = partsOf(readFileSync(cacheOf(crawl)));
  crawl.link(crawl.order, crawl.store.pages.get(1), [1000]);
  for (let again = 0; again < 200; again++) crawl.link(crawl.order, crawl.store.pages.get(2), [1]);
  crawl.order.save();
  const newer = partsOf(readFileSync(cacheOf(crawl)));
  older.forEach((part, index) => {
    writeFileSync(cacheOf(crawl), Buffer.concat(newer.with(index, part)));
    expect(sorted(queueOf(crawl.resume()))).toEqual(crawl.store.pages.seedsAndQueued().queued);
  });
});
