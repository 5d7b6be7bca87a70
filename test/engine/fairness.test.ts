import { expect, onTestFinished, test, vi } from 'vitest';
import { LIMITS } from '../../src/model/limits.js';
import { crawlerOf } from '../support/crawler.js';
import { app, graph, page, robots, serve, sitemap } from '../support/serve.js';

// No request here ever times out, so a healthy site is served beside the hanging ones or not at all.
const PATIENT = { timeout: '1h' };
const hang = () => {};
const times = (count, make) => Promise.all(Array.from({ length: count }, make));
const until = (isMet) => vi.waitUntil(isMet, 60_000);

function stallSooner() {
  const usual = { ...LIMITS };
  Object.assign(LIMITS, { stallMilliseconds: 200 });
  onTestFinished(() => void Object.assign(LIMITS, usual));
}

/** Runs a command until the condition is met. */
async function runUntil(isMet, command, options = {}) {
  const stop = new AbortController();
  const running = command({ ...PATIENT, ...options, signal: stop.signal });
  await until(isMet).finally(() => stop.abort());
  return running;
}

test('no way of hanging in a tab keeps the only tab from a healthy site', async () => {
  stallSooner();
  const hanging = await Promise.all([
    serve({ '/': hang }),
    serve({ '/': (_, response) => void response.writeHead(200, { 'content-type': 'text/html' }).write('<p>') }),
    serve({ '/': '<script src="/app.js"></script>', '/app.js': hang }),
    serve({ '/': app("fetch('/data')", '<div class="spinner">Loading…</div>'), '/data': hang }),
  ]);
  const healthy = await serve({
    ...graph({ '': ['a', 'b'], a: [], b: [] }),
    '/robots.txt': () => until(() => hanging.every((site) => site.hits('/'))).then(() => robots('')),
  });
  const seeds = [...hanging.map(({ url }) => url), '/'];
  const { crawl, stored } = crawlerOf(healthy, { tabs: 1 });
  await runUntil(() => healthy.hits('/a') && healthy.hits('/b'), crawl, { seeds });
  expect(stored()).toContain('/');
  expect(hanging.map((site) => site.hits('/'))).toEqual([1, 1, 1, 1]);
});

test('a healthy site is refreshed before any request to a hanging one has ended', async () => {
  const others = await times(4, () => serve(graph({ a: [], b: [] })));
  const healthy = await serve(graph({ a: [], b: [] }));
  const { crawl, refresh } = crawlerOf(healthy, { tabs: 1 });
  await crawl({ seeds: [...others, healthy].flatMap(({ url }) => [`${url}/a`, `${url}/b`]) });
  stallSooner();
  let [open, ended] = [0, 0];
  const counted = (_, response) => {
    open++;
    response.on('close', () => ended++);
  };
  for (const { routes } of others.slice(0, 2)) routes['/robots.txt'] = counted;
  for (const { routes } of others.slice(2)) routes['/a'] = routes['/b'] = counted;
  let seen = {};
  healthy.requests.length = 0;
  await runUntil(() => {
    seen = { open, ended };
    return open >= 4 && healthy.hits('/a') && healthy.hits('/b');
  }, refresh);
  expect(seen).toEqual({ open: 4, ended: 0 });
});

test("hanging sitemaps do not keep another host's from being read", async () => {
  stallSooner();
  const others = await times(5, () => serve({ '/sitemap.xml': hang }));
  const healthy = await serve({ '/listed': page('Listed') });
  healthy.routes['/sitemap.xml'] = sitemap(`${healthy.url}/listed`);
  const seeds = [...others, healthy].map(({ url }) => `${url}/sitemap.xml`);
  await runUntil(() => healthy.hits('/listed'), crawlerOf(healthy).crawl, { seeds });
  expect(healthy.hits('/sitemap.xml')).toBeGreaterThan(0);
});
