// Follows the memory and the rate of one long crawl. Reads /proc, so it needs Linux.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { serveManual } from '../support/apps/manual.js';
import { MAIN, timed } from './timed.js';

const [kind = 'react', pages = 5000] = process.argv.slice(2);

function readProc(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}

/** A page of memory that several processes share counts for each in proportion. */
const megabytesOf = (pid) => Number(/^Pss:\s+(\d+)/m.exec(readProc(pid, 'smaps_rollup'))?.[1] ?? 0) / 1024;

function familyOf(pid) {
  const parents = readdirSync('/proc').map((other) => [other, /^PPid:\s+(\d+)/m.exec(readProc(other, 'status'))?.[1]]);
  const family = [String(pid)];
  for (const member of family)
    family.push(...parents.filter(([, parent]) => parent === member).map(([child]) => child));
  return family;
}

const site = await serveManual(kind, { pages: Number(pages), latency: 30 });
const storage = mkdtempSync(join(tmpdir(), 'freshet-bench-'));
const rows = {};
let [stored, routed, since, node, all] = [0, 0, undefined, 0, 0];
await timed(
  [MAIN, 'crawl', site.urlOf(0), '--delay', '0ms', '--json', '--storage', storage],
  ({ outcome, via }, { pid }) => {
    since ??= performance.now();
    routed += Number(via === 'route');
    if (outcome !== 'new' || ++stored % 100 !== 0) return;
    node = Math.max(node, megabytesOf(pid));
    all = Math.max(
      all,
      familyOf(pid).reduce((sum, member) => sum + megabytesOf(member), 0),
    );
    if (stored % 1000 !== 0) return;
    const rate = Number((1e6 / (performance.now() - since)).toFixed(1));
    rows[stored] = {
      'pages a second': rate,
      routed,
      'Node, MB': Math.round(node),
      'with Chromium, MB': Math.round(all),
    };
    [since, routed, node, all] = [performance.now(), 0, 0, 0];
  },
);
console.table(rows);
site.close();
rmSync(storage, { recursive: true });
