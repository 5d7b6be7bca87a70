import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readQueue } from '../../src/queries/queue.js';
import { storedCrawl } from '../support/stored-crawl.js';

test("the queue's answer is kept only while the storage and its settings are unchanged", () => {
  const crawl = storedCrawl('pagerank');
  const { folder } = crawl.store;
  crawl.visit(crawl.resume(), 5);
  expect(readQueue(folder, 10)).not.toBe(readQueue(folder, 10));

  vi.useFakeTimers({ now: Date.now() + 60_000, toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  const first = readQueue(folder, 10);
  expect(readQueue(folder, 10)).toBe(first);
  crawl.visit(crawl.resume(), 1);
  expect(readQueue(folder, 10).pages.map(({ url }) => url)).not.toContain(first.pages[0].url);
  writeFileSync(join(folder, 'settings.json'), '{"strategy": "bfs"}');
  expect(readQueue(folder, 10).strategy).toBe('bfs');
});

test('the links to a page are found at any place in a list, and not by a part of another id', () => {
  const { store } = storedCrawl('bfs');
  const linkedFrom = (...lists) => {
    lists.forEach((targets, index) => void store.links.set(index + 1, targets, [], true));
    return store.links.to(12);
  };
  expect(linkedFrom([12], [12, 5], [5, 12])).toEqual([1, 2, 3]);
  expect(linkedFrom([5, 12, 6], [112], [123, 312, 1, 2, 512])).toEqual([1]);
});
