// What commands cost on a large storage: `scale.js [commands|resume] [FOLDER] [NAME…]`.
// A folder keeps the storages for the next run, since they take minutes to write. Names choose storages or strategies.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { STRATEGY_NAMES } from '../../dist/model/choices.js';
import { rankIfNeeded } from '../../dist/planning/ranker.js';
import { startServer } from '../../dist/server/server.js';
import { SettingsFile } from '../../dist/store/settings-file.js';
import { Store } from '../../dist/store/store.js';
import { crawlInBulk } from './synthetic-crawl.js';
import { syntheticWeb } from './synthetic-web.js';
import { MAIN, timed } from './timed.js';

const [part, kept, ...names] = process.argv.slice(2);
const root = kept ?? mkdtempSync(join(tmpdir(), 'freshet-bench-'));
/** The stored URLs hold the port, so it is fixed. */
const PORT = 47391;
const LOCAL = { scheme: 'http', domain: `localhost:${PORT}` };
const SETTINGS = { scope: 'any', every: '365d', sitemaps: 'off', allowPrivate: true };
const RUNS = 5;
/** How many times larger the web is than the crawl, and the pages on each host. */
const CRAWLS = { finished: [1, Infinity], stopped: [2, Infinity], 'many-hosts': [2, 1000] };
/** A crawl of the frontier benchmark's speed makes fewer visits than this between two checkpoints. */
const VISITS_LOST = 20_000;

const site = createServer((request, response) => {
  if (request.url === '/robots.txt') response.writeHead(404).end();
  else site.emit('visit');
}).listen(PORT, 'localhost');

const command = (storage, ...words) => timed([MAIN, ...words, '--json', '--storage', storage]);
const median = (times) => times.sort((a, b) => a - b)[times.length >> 1];

/** Each page has 30 links, 20 of them in a menu, and three revisits. Returns how to time each command on it. */
async function commandsOn(name, pages) {
  const [factor, pagesPerHost] = CRAWLS[name];
  const storage = join(root, `${name}-${pages}`);
  const web = syntheticWeb(factor * pages, { ...LOCAL, menu: 20, pagesPerHost });
  if (!existsSync(storage)) crawlInBulk(storage, web, pages, { revisits: 3 });
  new SettingsFile(storage).write({ ...SETTINGS, ...(factor > 1 && { maxPages: pages }) });
  const store = Store.openForWriting(storage);
  await rankIfNeeded(store, new AbortController().signal);
  const urls = { home: 1, stored: pages / 2, queued: store.pages.seedsAndQueued().queued.at(-1) };
  const whys = Object.entries(urls).flatMap(([kind, id]) => (id ? [[`why, ${kind}`, store.pages.urlOf(id)]] : []));
  store.close();
  const refresh = async () => {
    const { seconds, lines } = await command(storage, 'refresh');
    assert.equal(lines.at(-1).visited, 0);
    return seconds;
  };
  // These plan the revisits and leave the checkpoint, as a real crawl does at its end.
  await refresh();
  await command(storage, 'why', web.seed);
  const timers = whys.map(([label, url]) => [label, async () => (await command(storage, 'why', url)).seconds]);
  return { storage, timers: { refresh, ...Object.fromEntries(timers) } };
}

/** The first answer after the storage has changed, and the later ones. */
async function queueTimes(storage) {
  const server = await startServer({ storage, port: 0 });
  const ask = async (limit) => {
    const startedAt = performance.now();
    assert.equal((await (await fetch(`${server.url}api/queue?limit=${limit}`)).json()).error, undefined);
    return (performance.now() - startedAt) / 1000;
  };
  const [fresh, again] = [[], []];
  for (let run = 0; run < RUNS; run++) fresh.push(await ask(100 + run));
  for (let run = 0; run < 20 * RUNS; run++) again.push(await ask(100));
  await server.close();
  return { 'queue, after a change': fresh, 'queue, unchanged': again };
}

async function commands() {
  const rows = {};
  for (const name of names.length > 0 ? names : Object.keys(CRAWLS)) {
    const sizes = [await commandsOn(name, 1000), await commandsOn(name, 100_000)];
    const times = [{}, {}];
    for (const label of Object.keys(sizes[0].timers)) {
      for (const each of times) each[label] = [];
      for (let run = 0; run < 2 * RUNS; run++) times[run % 2][label].push(await sizes[run % 2].timers[label]());
    }
    await sleep(2000);
    for (const [index, { storage }] of sizes.entries()) Object.assign(times[index], await queueTimes(storage));
    for (const label of Object.keys(times[0])) {
      const [small, large] = times.map((each) => Math.round(10_000 * median(each[label])) / 10);
      rows[`${name}: ${label}`] = { '1,000 ms': small, '100,000 ms': large, times: Number((large / small).toFixed(2)) };
    }
  }
  console.table(rows);
}

/** Starts a crawl, and kills it when its first request for a page arrives. */
async function secondsToFirstVisit(storage) {
  const startedAt = performance.now();
  const child = spawn(process.execPath, [MAIN, 'crawl', '--storage', storage], { stdio: 'ignore' });
  const closed = once(child, 'close');
  await Promise.race([once(site, 'visit'), closed]);
  const seconds = Math.round((performance.now() - startedAt) / 100) / 10;
  assert.ok(child.kill('SIGKILL'), 'the crawl ended without a visit');
  await closed;
  // Requests that were already on their way must not count for the next crawl.
  await sleep(1000);
  site.closeAllConnections();
  return seconds;
}

async function resume() {
  const storage = join(root, 'resume-1000000');
  const web = syntheticWeb(1_000_000, LOCAL);
  const isNew = !existsSync(storage);
  if (isNew) crawlInBulk(storage, web, 850_000);
  const cache = join(storage, 'order.cache');
  const under = (strategy) => {
    new SettingsFile(storage).write({ ...SETTINGS, strategy, topic: 'solar energy' });
    return secondsToFirstVisit(storage);
  };
  // The first run on a new storage also plans every page's revisit.
  if (isNew) await under('bfs');
  const rows = {};
  for (const strategy of names.length > 0 ? names : STRATEGY_NAMES) {
    rmSync(cache, { force: true });
    rows[strategy] = { 'no checkpoint s': await under(strategy), 'checkpoint s': await under(strategy) };
    renameSync(cache, `${cache}.${strategy}`);
  }
  crawlInBulk(storage, web, VISITS_LOST);
  for (const strategy of Object.keys(rows)) {
    renameSync(`${cache}.${strategy}`, cache);
    rows[strategy]['after kill -9 s'] = await under(strategy);
  }
  console.table(rows);
}

try {
  if (part !== 'resume') await commands();
  if (part !== 'commands') await resume();
} finally {
  site.close();
  if (!kept) rmSync(root, { recursive: true });
}
