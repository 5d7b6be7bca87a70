// Times a healthy site's 60 pages alone, and beside ten hosts that hang in one way or another.
// Usage: fairness.js [crawl|refresh|watch] [WAY…] [-- FLAG…]
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { MAIN, timed } from './timed.js';

const [HANGING_HOSTS, PAGES_ON_EACH, HEALTHY_PAGES] = [10, 6, 60];
const GIVES_UP_AFTER = 40_000;

/** Each tells whether it keeps a request waiting. */
const WAYS = {
  alone: () => false,
  everything: () => true,
  document: ({ url }) => url.startsWith('/p'),
  trickle({ url }, response) {
    if (!url.startsWith('/p')) return false;
    response.writeHead(200, { 'content-type': 'text/html' });
    const timer = setInterval(() => response.write('<!-- more -->'), 100);
    return response.on('close', () => clearInterval(timer));
  },
  script: ({ url }) => url === '/app.js',
  data: ({ url }) => url.startsWith('/data'),
  sitemap: ({ url }) => url === '/sitemap.xml',
};

// A policy that learns would put off the healthy site's pages because they never change, which is no matter of fairness.
const COMMANDS = {
  crawl: (seeds) => seeds,
  refresh: () => ['--all'],
  watch: () => ['--every', '5s', '--policy', 'uniform'],
};

function answer({ url }, response) {
  const send = (type, body) => response.writeHead(200, { 'content-type': type }).end(body);
  if (url.startsWith('/p'))
    return send('text/html', `<!doctype html><title>${url}</title><main></main><script src="/app.js"></script>`);
  if (url === '/app.js') {
    const show = "(text) => { document.querySelector('main').innerHTML = text; }";
    return send('text/javascript', `fetch('/data' + location.pathname).then((reply) => reply.text()).then(${show});`);
  }
  if (url.startsWith('/data')) return send('text/plain', `<h1>${url}</h1><p>${`All about ${url}. `.repeat(20)}</p>`);
  response.writeHead(404).end();
}

async function site(pages) {
  const site = { hangs: WAYS.alone };
  const server = createServer((request, response) => site.hangs(request, response) || answer(request, response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/`;
  const seeds = Array.from({ length: pages }, (_, number) => `${url}p${number}`);
  return Object.assign(site, { url, seeds, close: () => server.close().closeAllConnections() });
}

const words = process.argv.slice(2);
const flags = words.includes('--') ? words.splice(words.indexOf('--')).slice(1) : [];
const chosen = (all) => (all.some((one) => words.includes(one)) ? all.filter((one) => words.includes(one)) : all);
const healthy = await site(HEALTHY_PAGES);
const others = await Promise.all(Array.from({ length: HANGING_HOSTS }, () => site(PAGES_ON_EACH)));

/** Stops the run once the healthy site is done. */
async function measure(command) {
  const times = [];
  const startedAt = performance.now();
  let giveUp;
  await timed([MAIN, ...command, '--json', '--delay', '0ms', ...flags], ({ type, url }, child) => {
    giveUp ??= setTimeout(() => child.kill('SIGINT'), GIVES_UP_AFTER);
    if (type !== 'visit' || !url.startsWith(healthy.url)) return;
    if (times.push((performance.now() - startedAt) / 1000) === HEALTHY_PAGES) child.kill('SIGINT');
  }).catch((error) => {
    if (!/status (130|null)$/.test(error.message)) throw error;
  });
  clearTimeout(giveUp);
  const rounded = (seconds) => seconds && Number(seconds.toFixed(1));
  return { 'first page, s': rounded(times[0]), 'last page, s': rounded(times.at(-1)), pages: times.length };
}

const rows = {};
const folder = mkdtempSync(join(tmpdir(), 'freshet-bench-'));
for (const command of chosen(Object.keys(COMMANDS))) {
  for (const way of chosen(Object.keys(WAYS))) {
    const isAlone = way === 'alone';
    const storage = ['--storage', join(folder, command === 'crawl' ? way : `known-${isAlone}`)];
    // The healthy site comes last, which is its worst place.
    const seeds = [...(isAlone ? [] : others), healthy].flatMap((one) => one.seeds);
    for (const other of others) other.hangs = WAYS.alone;
    if (command !== 'crawl') await timed([MAIN, 'crawl', ...seeds, ...storage, '--json', '--delay', '0ms', ...flags]);
    for (const other of others) other.hangs = WAYS[way];
    rows[`${command}, ${way}`] = await measure([command, ...COMMANDS[command](seeds), ...storage]);
  }
}
console.table(rows);
for (const { close } of [healthy, ...others]) close();
rmSync(folder, { recursive: true });
