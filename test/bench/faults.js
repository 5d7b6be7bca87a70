// Crawls one site twice: cleanly, and through kills and failing replies. Both must end with the same pages.
// Until a retry has saved one of the host's pages, a page has three tries, so one of the first few may rightly fail.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { damageIn, serveFaultSite } from './fault-site.js';
import { MAIN } from './timed.js';

const [PAGES, KILLS, BROWSER_KILLS] = [500, 20, 10];
const site = await serveFaultSite(PAGES);

/** `onPage` is called as each page is reported stored. */
function crawl(storage, onPage = () => {}) {
  const words = [MAIN, 'crawl', site.seed, '--delay', '0ms', '--json', '--storage', storage];
  const child = spawn(process.execPath, words, { stdio: ['ignore', 'pipe', 'inherit'] });
  child.stdout.on('data', (text) => {
    for (const [, url] of String(text).matchAll(/"url":"([^"]+)","outcome":"new"/g)) onPage(url, child);
  });
  return once(child, 'close');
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

site.failing = 0.1;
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

const damage = await damageIn(faulty, clean, PAGES, reported);
console.table({ pages: PAGES, 'kill -9': killed, 'browsers killed': browsersKilled, ...damage });
const isSound = killed === KILLS && browsersKilled === BROWSER_KILLS && !Object.values(damage).some(Boolean);
site.close();
if (isSound) rmSync(folder, { recursive: true });
else console.error(`The two storages are kept in ${folder}.`);
process.exitCode = isSound ? 0 : 1;
