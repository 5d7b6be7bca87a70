// Times the dashboard's queries and follows the exports' memory on 100,000 pages. Reads /proc, so it needs Linux.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startServer } from '../../dist/server/server.js';
import { largeStorage } from '../support/large-storage.js';
import { MAIN } from './timed.js';

const RUNS = 5;
const storage = largeStorage(mkdtempSync(join(tmpdir(), 'freshet-bench-')), Number(process.argv[2] ?? 100_000), {
  hasContent: true,
});
const rows = {};

const server = await startServer({ storage, port: 0 });
for (const path of [
  'overview',
  'pages',
  'pages?sort=title&order=asc&offset=50000',
  'pages?q=ferry',
  'pages?site=site7.test',
  'graph',
]) {
  const times = [];
  for (let run = 0; run < RUNS; run++) {
    const startedAt = performance.now();
    assert.equal((await (await fetch(`${server.url}api/${path}`)).json()).error, undefined);
    times.push(performance.now() - startedAt);
  }
  rows[path] = { ms: Math.round(times.sort((a, b) => a - b)[RUNS >> 1]) };
}
await server.close();

for (const format of ['jsonl', 'jsonl --chunks', 'csv', 'markdown', 'warc', 'sitemap']) {
  const startedAt = performance.now();
  const words = [
    MAIN,
    'export',
    '--format',
    ...format.split(' '),
    '--out',
    join(storage, format),
    '--storage',
    storage,
  ];
  const child = spawn(process.execPath, words);
  let peak = 0;
  const timer = setInterval(() => {
    peak = Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))?.[1] ?? peak);
  }, 100);
  assert.deepEqual(await once(child, 'exit').finally(() => clearInterval(timer)), [0, null]);
  rows[`export ${format}`] = { ms: Math.round(performance.now() - startedAt), MB: Math.round(peak / 1024) };
}
console.table(rows);
rmSync(storage, { recursive: true });
