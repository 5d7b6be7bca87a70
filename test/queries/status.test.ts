import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readStatus } from '../../src/queries/queries.js';
import { VIEWS } from '../../src/queries/views.js';
import { Stats } from '../../src/store/stats.js';
import { storedCrawl } from '../support/stored-crawl.js';

function crawled() {
  const crawl = storedCrawl('bfs');
  crawl.visit(crawl.resume(), 5);
  onTestFinished(() => vi.restoreAllMocks());
  return crawl.store;
}

test('a status parses the settings once, and an edit of the same length is still seen', () => {
  const store = crawled();
  const write = (text) => writeFileSync(join(store.folder, 'settings.json'), text);
  write('{"every":"1h"}');
  const parse = vi.spyOn(JSON, 'parse');
  readStatus(store.folder);
  expect(parse.mock.calls.filter(([text]) => text === '{"every":"1h"}')).toHaveLength(1);

  expect(store.settings.read()).toEqual({ every: '1h' });
  write('{"every":"2h"}');
  expect(store.settings.read()).toEqual({ every: '2h' });
});

test("the metrics' totals agree with the overview, and need neither its forecast nor its problems", () => {
  const { folder } = crawled();
  const unneeded = ['plans', 'problems'].map((method) => vi.spyOn(Stats.prototype, method));
  const { sites, ...totals } = VIEWS.totals(folder);
  expect(unneeded.flatMap(({ mock }) => mock.calls)).toEqual([]);
  expect([totals.pages.ok, sites]).toEqual([5, 3]);
  expect(VIEWS.overview(folder, 0)).toMatchObject({ ...totals, siteCount: sites });
});
