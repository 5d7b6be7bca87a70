// A crawl through one real worker against the same crawl made locally, in alternating pairs.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { MANUAL_KINDS, serveManual } from '../support/apps/manual.js';
import { startRedis } from '../support/redis.js';
import { MAIN, started, timed } from './timed.js';

const [PAGES, LATENCY, PAIRS] = [300, 30, 3];
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
const redis = await startRedis();

async function crawl(site, flags) {
  const storage = mkdtempSync(join(tmpdir(), 'freshet-bench-'));
  const words = [MAIN, 'crawl', site.urlOf(0), '--delay', '0ms', '--json', '--storage', storage, ...flags];
  const { seconds, lines } = await timed(words);
  assert.equal(lines.at(-1).pages.ok, PAGES);
  rmSync(storage, { recursive: true });
  return seconds;
}

/** A new worker for each crawl, so that it is no warmer than a local one. */
async function throughWorker(site) {
  const worker = await started([MAIN, 'worker', '--redis', redis.url, '--json']);
  return crawl(site, ['--redis', redis.url]).finally(worker.stop);
}

const rows = {};
for (const kind of process.argv.length > 2 ? process.argv.slice(2) : MANUAL_KINDS) {
  const site = await serveManual(kind, { pages: PAGES, latency: LATENCY });
  const pairs = [];
  for (let pair = 0; pair < PAIRS; pair++) {
    const first = pair % 2 === 0 ? { local: await crawl(site, []) } : { remote: await throughWorker(site) };
    pairs.push({ local: first.local ?? (await crawl(site, [])), remote: first.remote ?? (await throughWorker(site)) });
  }
  site.close();
  rows[kind] = {
    'local, seconds': Number(median(pairs.map(({ local }) => local)).toFixed(1)),
    'worker, seconds': Number(median(pairs.map(({ remote }) => remote)).toFixed(1)),
    'share of the local speed': pairs.map(({ local, remote }) => `${Math.round((100 * local) / remote)}%`).join(' '),
  };
}
await redis.close();
console.table(rows);
