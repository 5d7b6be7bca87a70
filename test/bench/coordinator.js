// How many pages a second one coordinator takes from workers that replay recorded visits, over several sites.
// A folder of saved pages, if one is given, makes a second row.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { startRedis } from '../support/redis.js';
import { recordManual, recordSavedPages } from './recordings.js';
import { MAIN, started, timed } from './timed.js';

const REPLAY = fileURLToPath(new URL('replay-worker.js', import.meta.url));
const [SITES, WORKERS, TABS] = [20, 2, 16];

/** The coordinator reads robots.txt and sitemaps itself, so each site is a server, with nothing on it. */
async function emptySite() {
  const server = createServer((_, response) => response.writeHead(404).end());
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${server.address().port}/page/0`;
}

async function measure(recording) {
  const folder = mkdtempSync(join(tmpdir(), 'freshet-bench-'));
  const [file, storage] = [join(folder, 'recording.json'), join(folder, 'storage')];
  writeFileSync(file, JSON.stringify(recording));
  const redis = await startRedis();
  const workers = await Promise.all(Array.from({ length: WORKERS }, () => started([REPLAY, redis.url, file, TABS])));
  const seeds = await Promise.all(Array.from({ length: SITES }, emptySite));
  const flags = ['--redis', redis.url, '--delay', '0ms', '--json', '--storage', storage];
  const { seconds, lines } = await timed([MAIN, 'crawl', ...seeds, ...flags]);
  await Promise.all(workers.map((worker) => worker.stop()));
  await redis.close();

  const visits = Object.values(recording.visits);
  const { visited, pages } = lines.at(-1);
  assert.equal(visited, SITES * visits.length);
  const bytes = readdirSync(storage).reduce((sum, name) => sum + statSync(join(storage, name)).size, 0);
  rmSync(folder, { recursive: true });
  return {
    visited,
    stored: pages.ok,
    'snapshot, KB': Math.round(visits.reduce((sum, { length }) => sum + length, 0) / visits.length / 1000),
    seconds: Number(seconds.toFixed(1)),
    'pages a second': Math.round(pages.ok / seconds),
    'disk a page, KB': Math.round(bytes / pages.ok / 1000),
  };
}

const rows = { manual: await measure(await recordManual(300)) };
if (process.argv[2])
  rows['saved pages'] = await measure(await recordSavedPages(resolve(process.env.INIT_CWD ?? '.', process.argv[2])));
console.table(rows);
