// 1,000 one-page watches on 200 hosts: the time to list them, an idle watch's processor time, and memory over a month.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { watch } from '../../dist/index.js';
import { Clock } from '../../dist/model/clock.js';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const [HOSTS, PAGES, DAYS] = [Number(process.env.HOSTS ?? 200), 5, Number(process.env.DAYS ?? 30)];
const [IDLE_SECONDS, TICKS_A_SECOND, HOUR] = [60, 100, 3_600_000];
const folder = mkdtempSync(join(tmpdir(), 'freshet-bench-'));
const storage = join(folder, 'storage');

/** Real time, which jumps ahead whenever the run has nothing to do. */
class SkippingClock extends Clock {
  skipped = 0;

  now() {
    return Date.now() + this.skipped;
  }
}
const clock = new SkippingClock();
const startedAt = clock.now();
const today = () => Math.floor((clock.now() - startedAt) / (24 * HOUR));

/** Each day, one page in a hundred is edited. */
async function host(number) {
  const server = createServer(({ url }, response) => {
    const page = Number(/^\/page\/(\d+)$/.exec(url)?.[1] ?? -1);
    const price = 10 + Math.floor((today() + number * PAGES + page) / 100);
    const body = `<title>Item ${page}</title><link rel=icon href=data:,><main><h1>Item ${page}</h1><p>It costs ${price} euros at shop ${number}.</p></main>`;
    response.writeHead(page < 0 ? 404 : 200, { 'content-type': 'text/html' }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

function secondsOf(...words) {
  const start = performance.now();
  execFileSync(process.execPath, [MAIN, ...words, '--storage', storage], { maxBuffer: 2 ** 26 });
  return (performance.now() - start) / 1000;
}

const started = (...words) =>
  spawn(process.execPath, [MAIN, ...words, '--storage', storage], { stdio: ['ignore', 'ignore', 'pipe'] });

async function idleShare() {
  const child = started('watch');
  await once(child.stderr, 'data');
  await sleep(10_000);
  const ticks = () => {
    const [user, system] = readFileSync(`/proc/${child.pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13);
    return Number(user) + Number(system);
  };
  const before = ticks();
  await sleep(IDLE_SECONDS * 1000);
  const share = (ticks() - before) / TICKS_A_SECOND / IDLE_SECONDS;
  child.kill('SIGINT');
  await once(child, 'close');
  return share;
}

async function month() {
  const stop = new AbortController();
  const counts = { visits: 0, changes: 0 };
  let reported = 0;
  const onEvent = (event) => {
    if (event.type === 'visit') counts.visits++;
    if (event.change) counts.changes++;
    if (event.type !== 'idle') return;
    if (today() >= reported + DAYS / 6) {
      reported = today();
      globalThis.gc();
      const { heapUsed, rss } = process.memoryUsage();
      console.log(
        `Day ${reported}: heap ${(heapUsed / 2 ** 20).toFixed(1)} MiB, resident ${Math.round(rss / 2 ** 20)} MiB, ${counts.visits} visits, ${counts.changes} changes`,
      );
    }
    if (today() >= DAYS) stop.abort();
    clock.skipped += Math.max(Date.parse(event.until) - clock.now(), 6 * HOUR);
  };
  await watch({ storage, clock, signal: stop.signal, onEvent });
}

const servers = await Promise.all(Array.from({ length: HOSTS }, (_, number) => host(number)));
try {
  const urls = servers.flatMap((server) =>
    Array.from({ length: PAGES }, (_, page) => `http://127.0.0.1:${server.address().port}/page/${page}`),
  );
  writeFileSync(join(folder, 'urls.txt'), urls.join('\n'));
  const adding = secondsOf('watches', 'add', '--seeds', join(folder, 'urls.txt'), '--scope', 'page', '--delay', '0ms');
  console.log(`Importing ${urls.length} watches: ${adding.toFixed(2)} s`);
  await once(started('crawl'), 'close');
  const times = Array.from({ length: 7 }, () => secondsOf('watches', '--json')).sort((one, other) => one - other);
  console.log(`Listing them, as a whole process: ${times[3].toFixed(2)} s (median of 7)`);
  console.log(`An idle watch: ${(100 * (await idleShare())).toFixed(2)}% of a core`);
  await month();
} finally {
  for (const server of servers) server.close().closeAllConnections();
  rmSync(folder, { recursive: true });
}
