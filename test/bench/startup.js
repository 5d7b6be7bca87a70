// Times the commands that must answer at once, as whole processes.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { largeStorage } from '../support/large-storage.js';
import { MAIN, timed } from './timed.js';

const [PAGES, RUNS] = [100_000, 15];
const storage = largeStorage(mkdtempSync(join(tmpdir(), 'freshet-bench-')), PAGES);
const status = [MAIN, 'status', '--json', '--storage', storage];
assert.equal((await timed(status)).lines[0].pages.ok, 0.99 * PAGES);

const rows = {};
for (const [name, words] of Object.entries({ 'Node alone': ['-e', ''], '--help': [MAIN, '--help'], status })) {
  const times = [];
  for (let run = 0; run < RUNS; run++) times.push((await timed(words)).seconds);
  rows[name] = { 'median, ms': Math.round(1000 * times.sort((a, b) => a - b)[RUNS >> 1]) };
}
console.table(rows);
rmSync(storage, { recursive: true });
