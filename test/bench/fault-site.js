// A site for the fault benchmarks, and how their crawls of it are compared.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { readPages } from '../../dist/index.js';

/** Every other page is an app that fetches its text. */
function answer(path, pages) {
  const [, kind, digits] = /^\/(page|data)\/(\d+)$/.exec(path) ?? [];
  const number = Number(digits);
  if (!(number < pages)) return undefined;
  const targets = [2 * number + 1, 2 * number + 2, (7 * number) % pages].filter((target) => target < pages);
  const html = `<h1>Page ${number}</h1><p>The text of page ${number}.</p>${targets.map((target) => `<p><a href="/page/${target}">Page ${target}</a></p>`).join('')}`;
  if (kind === 'data' || number % 2 === 0) return `<link rel="icon" href="data:,"><main>${html}</main>`;
  return `<link rel="icon" href="data:,"><div id="app"></div><script>fetch('/data/${number}').then((r) => r.text()).then((html) => { app.innerHTML = html })</script>`;
}

/** `failing` may be set to the share of replies that fail. `visits` notes when each page was asked for, and from where. */
export async function serveFaultSite(pages, host = '127.0.0.1') {
  const site = { failing: 0, visits: [] };
  const server = createServer((request, response) => {
    if (request.url.startsWith('/page/'))
      site.visits.push({ at: performance.now(), from: request.socket.remoteAddress });
    const luck = Math.random();
    if (luck < site.failing / 2) return void request.socket.destroy();
    const body = luck < site.failing ? 'Internal error' : answer(request.url, pages);
    response.writeHead(luck < site.failing ? 500 : body ? 200 : 404, { 'content-type': 'text/html' }).end(body);
  });
  await once(server.listen(0, host), 'listening');
  const seed = `http://${host}:${server.address().port}/page/0`;
  return Object.assign(site, { seed, close: () => server.close().closeAllConnections() });
}

async function pagesIn(storage) {
  const pages = [];
  for await (const { url, state, reason, version, text, links } of readPages({ storage, all: true }))
    pages.push(JSON.stringify({ url, state, reason, version, text, links }));
  return pages;
}

/** Takes the URLs that the faulty crawl reported as new. Every count is zero if all is well. */
export async function damageIn(faulty, clean, pages, reported) {
  const [expected, found] = [await pagesIn(clean), await pagesIn(faulty)];
  const differing = found.filter((page) => !expected.includes(page));
  for (const page of differing.slice(0, 10)) console.error(`Differs from the clean crawl: ${page}`);
  const db = new DatabaseSync(join(faulty, 'freshet.db'));
  const damage = {
    'pages that the clean run lacks': pages - expected.length,
    'pages that differ': differing.length + Math.abs(expected.length - found.length),
    'pages reported twice': reported.length - new Set(reported).size,
    'surplus versions': db.prepare('SELECT count(*) - count(DISTINCT page_id) AS surplus FROM versions').get().surplus,
    'broken references': db.prepare('PRAGMA foreign_key_check').all().length,
    'integrity faults': Number(db.prepare('PRAGMA integrity_check').get().integrity_check !== 'ok'),
  };
  db.close();
  return damage;
}
