// How many pages a second one coordinator takes from workers that replay recorded visits, over several sites.
// A folder of saved pages, if one is given, makes two more rows. RUNS sets how often each row is measured.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { serialize } from 'node:v8';
import { startRedis } from '../support/redis.js';
import { readOn, recordManual, recordSavedPages, withOwnLinks } from './recordings.js';
import { MAIN, started, timed } from './timed.js';

const REPLAY = fileURLToPath(new URL('replay-worker.js', import.meta.url));
const [SITES, WORKERS, TABS, RUNS] = [20, 2, 16, Number(process.env.RUNS ?? 3)];
const PRINT_USAGE = new URL('print-usage.js', import.meta.url).href;

/** The coordinator reads robots.txt and sitemaps itself, so each site is a server, with nothing on it. */
async function emptySite() {
  const server = createServer((_, response) => response.writeHead(404).end());
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

async function crawl(answers) {
  const folder = mkdtempSync(join(tmpdir(), 'freshet-bench-'));
  const [file, storage] = [join(folder, 'answers'), join(folder, 'storage')];
  writeFileSync(file, serialize(answers));
  const redis = await startRedis();
  const workers = await Promise.all(Array.from({ length: WORKERS }, () => started([REPLAY, redis.url, file, TABS])));
  const seeds = origins.map((origin) => `${origin}/page/0`);
  const flags = ['--redis', redis.url, '--delay', '0ms', '--json', '--storage', storage];
  const { seconds, lines } = await timed(['--import', PRINT_USAGE, MAIN, 'crawl', ...seeds, ...flags]);
  await Promise.all(workers.map((worker) => worker.stop()));
  await redis.close();

  const [{ visited, pages }, { allThreads, mainThread }] = lines.slice(-2);
  assert.equal(visited, answers.size);
  const bytes = readdirSync(storage).reduce((sum, name) => sum + statSync(join(storage, name)).size, 0);
  rmSync(folder, { recursive: true });
  return { stored: pages.ok, seconds, allThreads, mainThread, bytes };
}

async function measure(answers) {
  const runs = [];
  while (runs.length < RUNS) runs.push(await crawl(answers));
  const [{ stored, bytes }] = runs;
  const sent = [...answers.values()].reduce((sum, { length }) => sum + length, 0);
  const perPage = (time) => runs.map((run) => (run[time] ? (run[time] / run.stored).toFixed(1) : '?')).join(' ');
  return {
    visited: answers.size,
    stored,
    'sent a page, KB': Math.round(sent / answers.size / 1000),
    'pages a second': runs.map((run) => Math.round(run.stored / run.seconds)).join(' '),
    'main thread, ms a page': perPage('mainThread'),
    'all threads, ms a page': perPage('allThreads'),
    'disk a page, KB': Math.round(bytes / stored / 1000),
  };
}

const origins = await Promise.all(Array.from({ length: SITES }, emptySite));
// Each row takes minutes, so it is printed as soon as it is done.
const report = async (name, answers) => console.table({ [name]: await measure(answers) });
await report('manual', readOn(origins, await recordManual(300)));
if (process.argv[2]) {
  const answers = readOn(origins, await recordSavedPages(resolve(process.env.INIT_CWD ?? '.', process.argv[2])));
  await report('saved pages', answers);
  await report('with own links', withOwnLinks(answers));
}
