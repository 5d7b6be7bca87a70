import { crawl, refresh } from '../../src/index.js';
import { readChanges, readRecords } from '../../src/queries/queries.js';
import { TestClock } from './clock.js';
import { tempFolder } from './folder.js';

/**
 * The library on a fresh storage. A site's URLs come back as paths.
 * Opening tabs is much of a small crawl's cost, so a local one starts with two, which the storage then keeps.
 * With a `speed`, the engine's pauses and its patience with a host pass that many times as fast.
 */
export function crawlerOf(site, { tabs = 2, speed = 1 } = {}) {
  const clock = new TestClock(speed);
  const storage = tempFolder();
  let firstSettings = { concurrency: tabs };
  const path = (url) => url.replace(site.url, '');
  const run = async (command, options) => {
    const visits = [];
    const notices = [];
    const onEvent = (event) => {
      if (event.type === 'visit') visits.push({ ...event, path: path(event.url) });
      if (event.type === 'notice') notices.push(event.message);
    };
    const summary = await command({
      storage,
      clock,
      delay: '0ms',
      onEvent,
      ...(options.redis ? {} : firstSettings),
      ...options,
    });
    firstSettings = {};
    return {
      summary,
      visits,
      notices,
      outcomes: Object.fromEntries(visits.map((visit) => [visit.path, visit.outcome])),
    };
  };
  const pages = () =>
    Object.fromEntries([...readRecords(storage, { all: true })].map((record) => [path(record.url), record]));
  return {
    storage,
    clock,
    pages,
    crawl: ({ seeds = ['/'], ...options } = {}) =>
      run(crawl, { seeds: seeds.map((seed) => (seed.startsWith('/') ? site.url + seed : seed)), ...options }),
    refresh: (options = {}) => run(refresh, { all: true, ...options }),
    stored: () =>
      Object.keys(pages())
        .filter((key) => pages()[key].state === 'ok')
        .sort(),
    changes: () => [...readChanges(storage, 0)].map((change) => `${change.kind} ${path(change.url)}`),
  };
}
