// Times whole processes against Crawlee, and checks that both got every page whole.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { findBrowser } from '../../dist/browser/find-browser.js';
import { lastLineOf, MANUAL_KINDS, serveManual } from '../support/apps/manual.js';
import { MAIN, timed } from './timed.js';

const PEER = fileURLToPath(new URL('peer.js', import.meta.url));
const [PAGES, LATENCY, EDITED] = [300, 30, [41, 158, 277]];
const { values, positionals } = parseArgs({ allowPositionals: true, options: { alone: { type: 'boolean' } } });

function assertWhole(site, pages) {
  const texts = new Map(pages.map(({ url, text }) => [url, text]));
  assert.equal(pages.length, PAGES);
  for (const [number, edition] of site.editions.entries()) {
    const text = texts.get(site.urlOf(number)) ?? '';
    assert.deepEqual(text.match(/Here ends .*?\./g), [lastLineOf(number, edition)]);
    assert.ok(text.length > 2500, `page ${number} is short`);
  }
}

const rows = {};
for (const kind of positionals.length > 0 ? positionals : MANUAL_KINDS) {
  const site = await serveManual(kind, { pages: PAGES, latency: LATENCY });
  const storage = mkdtempSync(join(tmpdir(), 'freshet-bench-'));
  const freshet = (...words) => timed([MAIN, ...words, '--json', '--storage', storage]);

  const crawl = await freshet('crawl', site.urlOf(0), '--delay', '0ms');
  assertWhole(site, (await freshet('export')).lines);
  // The peer keeps nothing, so its revisit of a site is one more crawl.
  const peer = values.alone ? undefined : await timed([PEER, site.urlOf(0), site.ready, await findBrowser()]);
  if (peer) assertWhole(site, peer.lines);

  for (const number of EDITED) site.editions[number]++;
  const refresh = await freshet('refresh', '--all');
  const news = refresh.lines.filter(({ type, outcome }) => type === 'visit' && outcome !== 'same');
  assert.deepEqual(news.map(({ url }) => url).sort(), EDITED.map(site.urlOf).sort());
  assertWhole(site, (await freshet('export')).lines);

  for (const [name, { seconds, lines }] of Object.entries({ crawl, refresh }))
    rows[`${kind}, ${name}`] = {
      seconds: Number(seconds.toFixed(1)),
      ...(peer && { peer: Number(peer.seconds.toFixed(1)), times: Number((peer.seconds / seconds).toFixed(1)) }),
      ...lines.at(-1).via,
    };
  site.close();
  rmSync(storage, { recursive: true });
}
console.table(rows);
