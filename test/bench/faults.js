// Crawls one site twice: cleanly, and through kills and failing replies. Both must end with the same pages.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { DatabaseSync } from '@photostructure/sqlite';
import { readPages } from '../../dist/index.js';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const [PAGES, KILLS, BROWSER_KILLS] = [500, 20, 10];
let failing = 0;

/** Every other page is an app that fetches its text. */
function answer(path) {
  const [, kind, digits] = /^\/(page|data)\/(\d+)$/.exec(path) ?? [];
  const number = Number(digits);
  if (!(number < PAGES)) return undefined;
  const targets = [2 * number + 1, 2 * number + 2, (7 * number) % PAGES].filter((target) => target < PAGES);
  const html = `<h1>Page ${number}</h1><p>The text of page ${number}.</p>${targets.map((target) => `<p><a href="/page/${target}">Page ${target}</a></p>`).join('')}`;
  if (kind === 'data' || number % 2 === 0) return `<link rel="icon" href="data:,"><main>${html}</main>`;
  return `<link rel="icon" href="data:,"><div id="app"></div><script>fetch('/data/${number}').then((r) => r.text()).then((html) => { app.innerHTML = html })</script>`;
}

const server = createServer((request, response) => {
  const luck = Math.random();
  if (luck < failing / 2) return void request.socket.destroy();
  const body = luck < failing ? 'Internal error' : answer(request.url);
  response.writeHead(luck < failing ? 500 : body ? 200 : 404, { 'content-type': 'text/html' }).end(body);
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const seed = `http://127.0.0.1:${server.address().port}/page/0`;

/** `onPage` is called as each page is reported stored. */
function crawl(storage, onPage = () => {}) {
  const words = [MAIN, 'crawl', seed, '--delay', '0ms', '--json', '--storage', storage];
  const child = spawn(process.execPath, words, { stdio: ['ignore', 'pipe', 'inherit'] });
  child.stdout.on('data', (text) => {
    for (const [, url] of String(text).matchAll(/"url":"([^"]+)","outcome":"new"/g)) onPage(url, child);
  });
  return once(child, 'close');
}

async function pagesIn(storage) {
  const pages = [];
  for await (const { url, state, version, text, links } of readPages({ storage, all: true }))
    pages.push(JSON.stringify({ url, state, version, text, links }));
  return pages.sort();
}

function killBrowserOf({ pid }) {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,comm='], { encoding: 'utf8' }).trim().split('\n');
  const browser = rows
    .map((row) => row.trim().split(/\s+/))
    .find(([, parent, name]) => Number(parent) === pid && /chrom/i.test(name));
  return browser !== undefined && process.kill(Number(browser[0]), 'SIGKILL');
}

const folder = mkdtempSync(join(tmpdir(), 'freshet-bench-'));
const [clean, faulty] = [join(folder, 'clean'), join(folder, 'faulty')];
await crawl(clean);

failing = 0.1;
const moments = (count) => Array.from({ length: count }, () => 1 + Math.random() * 0.85 * PAGES).sort((a, b) => a - b);
const [kills, browserKills] = [moments(KILLS), moments(BROWSER_KILLS)];
const reported = [];
let [killed, browsersKilled] = [0, 0];
for (let signal = 'first'; signal; killed += Number(signal === 'SIGKILL')) {
  let isDoomed = false;
  [, signal] = await crawl(faulty, (url, child) => {
    reported.push(url);
    if (isDoomed) return;
    if (reported.length >= browserKills[browsersKilled] && killBrowserOf(child)) browsersKilled++;
    else if (reported.length >= kills[killed]) {
      isDoomed = true;
      sleep(300 * Math.random()).then(() => child.kill('SIGKILL'));
    }
  });
}

const [expected, found] = [await pagesIn(clean), await pagesIn(faulty)];
const db = new DatabaseSync(join(faulty, 'freshet.db'));
const result = {
  'pages in the clean run': expected.length,
  'kill -9': killed,
  'browsers killed': browsersKilled,
  'pages that differ':
    found.filter((page) => !expected.includes(page)).length + Math.abs(expected.length - found.length),
  'pages reported twice': reported.length - new Set(reported).size,
  'surplus versions': db.prepare('SELECT count(*) - count(DISTINCT page_id) AS surplus FROM versions').get().surplus,
  'broken references': db.prepare('PRAGMA foreign_key_check').all().length,
  integrity: db.prepare('PRAGMA integrity_check').get().integrity_check,
};
console.table(result);
const isSound = Object.values(result).join() === [PAGES, KILLS, BROWSER_KILLS, 0, 0, 0, 0, 'ok'].join();
db.close();
server.close().closeAllConnections();
if (isSound) rmSync(folder, { recursive: true });
else console.error(`The two storages are kept in ${folder}.`);
process.exitCode = isSound ? 0 : 1;
