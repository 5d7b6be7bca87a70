import { expect, test } from 'vitest';
import { watch } from '../../src/index.js';
import { POLICY_NAMES } from '../../src/model/choices.js';
import { readSearch, readStatus, readWhy } from '../../src/queries/queries.js';
import { addRule } from '../../src/settings/rules.js';
import { RevisitSimulation } from '../../src/simulate/revisit.js';
import { Store } from '../../src/store/store.js';
import { crawlerOf } from '../support/crawler.js';
import { freshetHere } from '../support/in-process.js';
import { page, serve } from '../support/serve.js';

const HOUR = 3_600_000;
const hoursOf = ({ visitedAt, nextVisitAt }) => (Date.parse(nextVisitAt) - Date.parse(visitedAt)) / HOUR;
const names = (count) => Array.from({ length: count }, (_, n) => `/p${n}`);

/** Moves all that a storage knows into the past. */
function age(storage, milliseconds) {
  const store = Store.openForWriting(storage);
  store.db.run(
    'UPDATE pages SET visited_at = visited_at - ?1, checked_at = checked_at - ?1, changed_at = changed_at - ?1, next_visit_at = next_visit_at - ?1',
    milliseconds,
  );
  store.db.run('UPDATE visits SET at = at - ?', milliseconds);
  store.db.run('UPDATE sources SET read_at = read_at - ?', milliseconds);
  const ledger = store.notes.get('ledger');
  store.notes.set('ledger', { ...ledger, at: ledger.at - milliseconds });
  store.close();
}

test('every policy plans from what earlier runs saw, and says why', async () => {
  let round = 0;
  const site = await serve({ '/busy': () => page('Busy', `<p>Rope costs $${round}.</p>`), '/calm': page('Calm') });
  const crawler = crawlerOf(site);
  await crawler.crawl({ seeds: ['/busy', '/calm'], policy: 'impact' });
  await readSearch(crawler.storage, 'rope', 1);
  while (round++ < 4) {
    age(crawler.storage, 24 * HOUR);
    await crawler.refresh();
  }
  const told = {};
  for (const policy of POLICY_NAMES) {
    await crawler.refresh({ all: false, policy });
    const { '/busy': busy, '/calm': calm } = crawler.pages();
    told[policy] = { ...(await readWhy(crawler.storage, busy.url)), isSooner: hoursOf(busy) < 0.7 * hoursOf(calm) };
  }
  expect(told).toMatchObject({
    adaptive: { isSooner: true, group: `${site.host}, of 2 pages` },
    history: { isSooner: true, evidence: 'changed at 4 of 4 revisits over 4d' },
    impact: { isSooner: true, evidence: expect.stringContaining('a mean impact of 0.22') },
    cluster: { group: expect.stringMatching(/^cluster 1/) },
    site: { isSooner: false, group: site.host },
    uniform: { isSooner: false },
  });
});

test('rules bound the intervals of their pages at once', async () => {
  const crawler = crawlerOf(await serve(Object.fromEntries(names(3).map((path) => [path, page(path)]))));
  await crawler.crawl({ seeds: names(3) });
  addRule(crawler.storage, { match: '/p0', maxInterval: '12h' });
  addRule(crawler.storage, { match: '/p1', minInterval: '10d' });
  await crawler.refresh({ all: false });
  const hours = Object.values(crawler.pages()).map(hoursOf);
  expect([crawler.pages()['/p0'], crawler.pages()['/p1']].map(hoursOf)).toEqual([12, 240]);
  expect(hours.reduce((visits, interval) => visits + 24 / interval, 0)).toBeCloseTo(3, 0);
});

test("a sitemap's new date brings a visit forward, until its dates prove false", async () => {
  const dates = Object.fromEntries(names(12).map((path) => [path, '2020-01-01']));
  const site = await serve({
    '/': page('Home'),
    ...Object.fromEntries(names(12).map((path) => [path, page(path)])),
    '/sitemap.xml': () => ({
      type: 'application/xml',
      body: `<urlset>${names(12)
        .map((path) => `<url><loc>${site.url}${path}</loc><lastmod>${dates[path]}</lastmod></url>`)
        .join('')}</urlset>`,
    }),
  });
  const crawler = crawlerOf(site);
  const later = async () => {
    age(crawler.storage, 3.1 * HOUR);
    return (await crawler.refresh({ all: false })).outcomes;
  };
  await crawler.crawl();
  [dates['/p3'], site.routes['/p3']] = [new Date().toISOString(), page('/p3', '<p>New.</p>')];
  expect(await later()).toEqual({ '/p3': 'changed' });

  for (const path of names(12)) dates[path] = new Date(Date.now() + 1).toISOString();
  expect(Object.keys(await later()).length).toBeLessThan(9);
});

test('a new script bundle on one page brings the others forward', async () => {
  let build = 'aaaa1111';
  const route = (path) => () => page(path, `<p>Build ${build}</p><script src="/app.${build}.js"></script>`);
  const site = await serve({
    ...Object.fromEntries(names(3).map((path) => [path, route(path)])),
    '*': { type: 'text/javascript' },
  });
  const crawler = crawlerOf(site);
  await crawler.crawl({ seeds: names(3), sitemaps: 'off', rules: [{ match: '/p0', maxInterval: '2h' }] });
  build = 'bbbb2222';
  age(crawler.storage, 3 * HOUR);
  expect((await crawler.refresh({ all: false })).outcomes).toEqual({
    '/p0': 'changed',
    '/p1': 'changed',
    '/p2': 'changed',
  });
});

test('a watch that wakes after a month visits each page once, then idles', async () => {
  const crawler = crawlerOf(await serve(Object.fromEntries(names(4).map((path) => [path, page(path)]))));
  await crawler.crawl({ seeds: names(4) });
  age(crawler.storage, 30 * 24 * HOUR);
  const stop = new AbortController();
  let idleUntil = 0;
  const onEvent = ({ type, until }) => {
    if (type !== 'idle') return;
    idleUntil = Date.parse(until);
    stop.abort();
  };
  expect(await watch({ storage: crawler.storage, signal: stop.signal, onEvent })).toMatchObject({
    visited: 4,
    same: 4,
  });
  expect(idleUntil).toBeGreaterThan(Date.now() + HOUR);
});

test('status forecasts three budgets, and counts a page whose latest visit failed as stale', async () => {
  let isDown = false;
  const site = await serve({ '/a': page('A'), '/b': () => (isDown ? { status: 403, body: 'No' } : page('B')) });
  const crawler = crawlerOf(site, { speed: 100 });
  await crawler.crawl({ seeds: ['/a', '/b'], policy: 'uniform' });
  // With no evidence, a page is as likely to change in a period as not.
  const expected = [0.5, 1, 2].map((budget) => ({
    budget,
    freshness: expect.closeTo(((1 - 2 ** (-1 / budget)) * budget) / Math.LN2, 3),
    medianDelay: (12 * HOUR) / budget,
  }));
  expect(readStatus(crawler.storage)).toMatchObject({ freshness: expect.closeTo(1, 1), forecasts: expected });
  isDown = true;
  await crawler.refresh();
  const { pages, freshness, forecasts } = readStatus(crawler.storage);
  expect([pages.ok, freshness]).toEqual([2, expect.closeTo(0.5, 1)]);
  expect(forecasts[2].freshness).toBeLessThan(0.5);
});

test("simulate revisit replays a crawl's own visits, under its own budget", async () => {
  let round = 0;
  const site = await serve({
    '/busy': () => page('Busy', `<p>Rope costs $${round}.</p>`),
    '/calm': page('Calm'),
    '/old': () => (round < 2 ? page('Old') : { status: 410, body: 'Gone' }),
  });
  const crawler = crawlerOf(site);
  const simulate = (...words) => freshetHere(['simulate', 'revisit', ...words]);
  await crawler.crawl({ seeds: ['/busy', '/calm', '/old'], every: '6h' });
  expect(await simulate(crawler.storage)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('revisited no page'),
  });
  while (round++ < 3) {
    age(crawler.storage, 24 * HOUR);
    await crawler.refresh();
  }
  const { trace, setup } = await RevisitSimulation.open(crawler.storage, {});
  const dayOf = (at) => Math.ceil((at - trace[0].created) / (24 * HOUR));
  const seen = trace.map(({ url, changes, deleted }) => [
    url.replace(site.url, ''),
    changes.map(dayOf),
    dayOf(deleted),
  ]);
  expect(seen.sort()).toEqual([
    ['/busy', [1, 2, 3], Infinity],
    ['/calm', [], Infinity],
    ['/old', [], 2],
  ]);
  expect(setup.every).toBe(6 * HOUR);
  const { stdout } = await simulate('--storage', crawler.storage, '--every', '1d');
  expect(stdout).toMatch(/^3 pages .* budget of 7 visits[\s\S]*\noracle +7 [\s\S]*what this crawl saw/);
});
