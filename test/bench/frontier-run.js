// One crawl of a synthetic web with no browser: Crawlee's loop, the frontier, the intake and SQLite on disk.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runLoop } from '../../dist/frontier/crawl-loop.js';
import { Throttle } from '../../dist/frontier/throttle.js';
import { resolveSettings } from '../../dist/model/settings.js';
import { addressOf } from '../../dist/model/url.js';
import { CrawlOrder } from '../../dist/planning/crawl-order.js';
import { replayedFrontier } from '../../dist/planning/replay.js';
import { Depths } from '../../dist/record/depths.js';
import { Holdings } from '../../dist/record/holdings.js';
import { Intake } from '../../dist/record/intake.js';
import { LiveWatches } from '../../dist/settings/live-watches.js';
import { Store } from '../../dist/store/store.js';
import { syntheticWeb } from './synthetic-web.js';

const [strategy, size] = process.argv.slice(2);
const web = syntheticWeb(Number(size));
const settings = resolveSettings({ strategy, topic: 'solar energy', scope: 'any' }, 2);
const folder = mkdtempSync(join(tmpdir(), 'freshet-bench-'));
const store = Store.openForWriting(folder);

// Storing content is no part of the frontier, so a page's text comes straight from the web.
store.excerpts.get = web.textAt;
store.versions.latestContent = () => undefined;

async function crawl() {
  const throttle = new Throttle(0);
  const gate = { readyAt: (host) => throttle.readyAt(host), isGivenUp: () => false, room: () => Infinity };
  const order = new CrawlOrder(store, settings, { gate });
  const { frontier } = order;
  const depths = new Depths(store);
  const watches = new LiveWatches(store, { overrides: settings });
  const intake = new Intake(store, watches, new Holdings(store, watches), frontier, depths);
  intake.addSeed(watches.default, addressOf(web.seed));
  order.resume();
  const startedAt = performance.now();
  const figures = { pages: 0, links: 0, longestStall: 0 };
  let lastAt;
  const handle = async (id) => {
    store.transaction(() => {
      store.pages.update(id, { state: 'ok', visitOrder: store.pages.nextVisitOrder(), visitedAt: Date.now() });
      const page = store.pages.get(id);
      const links = web.linksAt(page.url);
      intake.addLinks(page, links, { follow: true });
      figures.pages++;
      figures.links += links.length;
    });
    order.saveIfDue();
    figures.longestStall = Math.max(figures.longestStall, performance.now() - (lastAt ?? performance.now()));
    lastAt = performance.now();
  };
  const stop = new AbortController();
  await runLoop({
    frontier,
    throttle,
    concurrency: { most: settings.concurrency, now: () => settings.concurrency },
    signal: stop.signal,
    urlOf: (page) => store.pages.urlOf(page),
    handle,
    expectsMore: () => false,
    fail: (error) => stop.abort(error),
  });
  stop.signal.throwIfAborted();
  depths.settle();
  return {
    ...figures,
    seconds: (performance.now() - startedAt) / 1000,
    megabytes: process.resourceUsage().maxRSS / 1024,
  };
}

try {
  const figures = await crawl();
  const restartedAt = performance.now();
  // The crawl saved no checkpoint at its end, so this is a restart after kill -9.
  const frontier = replayedFrontier(store, settings);
  frontier.strategy.next(() => true);
  console.log(JSON.stringify({ ...figures, restart: (performance.now() - restartedAt) / 1000 }));
} finally {
  store.close();
  rmSync(folder, { recursive: true });
}
