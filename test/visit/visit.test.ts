import { expect, test } from 'vitest';
import { Throttle } from '../../src/frontier/throttle.js';
import { HOUR } from '../../src/model/duration.js';
import { Visits } from '../../src/visit/visit.js';
import { TestClock } from '../support/clock.js';
import { crawlerOf } from '../support/crawler.js';
import { graph, serve } from '../support/serve.js';

const PAGE = { url: 'https://site.test/', hostId: 1 };

function visitsOn(clock, signal = new AbortController().signal) {
  const throttle = new Throttle(0, clock);
  return { throttle, visits: new Visits(() => ({ timeout: 15_000 }), throttle, clock, signal) };
}

test("a visit's time limit follows from the timeout, and the wait for its host does not count", async () => {
  const clock = new TestClock();
  const { visits, throttle } = visitsOn(clock);
  throttle.pause(PAGE.hostId, clock.now() + HOUR);
  const result = await visits.run(PAGE, async ({ takeTurn, deadline }) => {
    const turn = takeTurn();
    clock.advance(HOUR);
    (await turn).end();
    expect(Math.round(deadline.remaining / 60_000)).toBe(6);
    const sleep = clock.sleep(HOUR, deadline.signal);
    clock.advance(6 * 60_000);
    await sleep;
  });
  expect(result).toMatchObject({ kind: 'failure', reason: 'the visit took longer than its limit of 6m' });
});

test("a stopped run and a fault of freshet's own are no failures of the page", async () => {
  const [clock, stop] = [new TestClock(), new AbortController()];
  const { visits } = visitsOn(clock, stop.signal);
  await expect(visits.run(PAGE, () => Promise.reject(new Error('the disk is full')))).rejects.toThrow('disk');
  const visiting = visits.run(PAGE, ({ deadline }) => clock.sleep(HOUR, deadline.signal));
  stop.abort(new Error('stopped'));
  await expect(visiting).rejects.toThrow('stopped');
});

test('a page whose every visit runs out of time fails by that name, and costs no other', async () => {
  const site = await serve(graph({ '': ['a', 'endless', 'b'], a: [], b: [] }));
  const crawler = crawlerOf(site, { tabs: 1, speed: 5 });
  site.routes['/endless'] = () => void crawler.clock.advance(HOUR);
  expect((await crawler.crawl()).outcomes).toEqual({ '/': 'new', '/a': 'new', '/b': 'new', '/endless': 'error' });
  expect(crawler.pages()['/endless'].reason).toBe('the visit took longer than its limit of 10m');
});
