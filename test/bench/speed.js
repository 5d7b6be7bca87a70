// Times whole processes against Crawlee.
//   node test/bench/speed.js [rows…] [--pages n] [--alone | --peer-pages n | --full-peer]
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { LATENCY, ROWS } from './speed-rows.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    pages: { type: 'string' },
    alone: { type: 'boolean' },
    'peer-pages': { type: 'string', default: '200' },
    'full-peer': { type: 'boolean' },
  },
});
const names = positionals.length > 0 ? positionals : Object.keys(ROWS);
for (const name of names) assert.ok(name in ROWS, `the rows are ${Object.keys(ROWS).join(', ')}`);
const pages = values.pages && Number(values.pages);
const sample = values['full-peer'] ? Infinity : Number(values['peer-pages']);
assert.ok(sample >= 10 && (pages ?? 10) >= 10, '--pages and --peer-pages take a number from 10 up');

const percent = (share) => `${Math.round(100 * share)}%`;

function describe({ pages, seconds, via, requests, loads, plain, peer, cheerio, ceiling, firstCrawl }) {
  const timeOf = (time) => `${time.toFixed(1)} s, ${(pages / time).toFixed(1)} pages/s`;
  const ways = Object.entries(via).map(([way, count]) => `${way} ${count}`);
  const figures = {
    freshet: timeOf(seconds),
    visits: `${ways.join(', ')}; ${percent(via.render / pages)} rendered`,
    'for each page': `${(loads / pages).toFixed(2)} loads, ${(plain / pages).toFixed(2)} plain requests for its text`,
    PlaywrightCrawler: peer && `${timeOf(peer)}; freshet is ${(peer / seconds).toFixed(1)}× as fast`,
    CheerioCrawler: cheerio && `${timeOf(cheerio)}; freshet is ${(cheerio / seconds).toFixed(2)}× as fast`,
    'six connections':
      ceiling &&
      `${Math.round(ceiling)} requests/s; freshet reaches ${percent(pages / seconds / ceiling)} of that in pages, ${percent(requests / seconds / ceiling)} in requests`,
    'first crawl': firstCrawl && `this takes ${(seconds / firstCrawl).toFixed(2)}× as long`,
  };
  return Object.entries(figures).flatMap(([name, figure]) => (figure ? `  ${name.padEnd(19)}${figure}` : []));
}

console.log(`Whole processes, on loopback with ${LATENCY} ms of latency, at --delay 0ms.`);
if (!values.alone) {
  const estimate = `is run on ${sample} pages, and any others are added at its rate after the first quarter of those`;
  console.log(`PlaywrightCrawler ${values['full-peer'] ? 'is run on every page' : estimate}.`);
}
const root = mkdtempSync(join(tmpdir(), 'freshet-bench-'));
const options = { pages, peerPages: values.alone ? 0 : sample, newFolder: () => mkdtempSync(join(root, 'run-')) };
try {
  for (const name of names) {
    for await (const result of ROWS[name](options))
      console.log([`\n${name}, ${result.pages} pages: ${result.work}`, ...describe(result)].join('\n'));
  }
} finally {
  rmSync(root, { recursive: true });
}
