// Has a release write a storage, and keeps it in a folder with what that release reads from it.
// With a built checkout of commit a7b1259: node test/release/make-storage.js CHECKOUT test/release/storage-1
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { HEADER, routesOf, SESSION, SITE } from './site.js';

const [checkout, out] = process.argv.slice(2);
if (!out) throw new Error('Give a built checkout of the release, and the folder to write.');

let routes;
let refused;
// One server is the proxy, the site behind it, and a webhook that refuses everything.
const server = createServer(async (request, response) => {
  if (request.url === '/hook') {
    refused = JSON.parse(Buffer.concat(await request.toArray()));
    return response.writeHead(503).end();
  }
  const answer = routes[new URL(request.url, SITE).pathname]?.(request) ?? { status: 404 };
  const { status = 200, type = 'text/html; charset=utf-8', headers, body } = answer;
  response.writeHead(status, { 'content-type': type, ...headers }).end(body);
});
server.on('connect', (_request, socket) => {
  socket.write('HTTP/1.1 200 OK\r\n\r\n');
  server.emit('connection', socket);
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const address = `http://127.0.0.1:${server.address().port}`;

const cwd = mkdtempSync(join(tmpdir(), 'freshet-release-'));
async function freshet(...words) {
  const main = resolve(checkout, 'dist/cli/main.js');
  const env = { ...process.env, FRESHET_WEBHOOK_SECRET: '' };
  const { stdout } = await promisify(execFile)(process.execPath, [main, ...words, '--json'], { cwd, env });
  return stdout
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}

try {
  writeFileSync(join(cwd, 'session.json'), JSON.stringify(SESSION));
  await freshet('rules', 'add', '/pricing', '--ignore', '.poll', '--max-interval', '2d');
  await freshet('rules', 'add', '/listed', '--ignore-text', 'Tip of the day: *');
  routes = routesOf(1);
  await freshet(
    ...['crawl', SITE, '--proxy', address, '--header', HEADER, '--storage-state', 'session.json'],
    ...['--strategy', 'opic', '--policy', 'history', '--exclude', '*/archive/*', '--locale', 'en-GB'],
    ...['--delay', '0ms', '--concurrency', '2', '--webhook', `${address}/hook`],
  );
  // The page limit leaves /later queued.
  routes = routesOf(2);
  await freshet('refresh', '--all', '--max-pages', '6');
  // The command fails for as long as there is no such folder.
  routes = routesOf(3);
  await freshet('refresh', '--all', '--on-change', 'cat >> inbox/changes.jsonl');

  const [{ pages, skipped, undelivered }] = await freshet('status');
  const read = {
    status: { pages, skipped, undelivered },
    records: await freshet('export', '--all'),
    chunks: await freshet('export', '--chunks'),
    changes: await freshet('changes'),
    rules: await freshet('rules'),
    waiting: refused.changes,
  };
  mkdirSync(join(out, 'files'), { recursive: true });
  writeFileSync(join(out, 'read.json'), `${JSON.stringify(read, null, 2)}\n`);
  for (const file of readdirSync(join(cwd, 'storage'), { withFileTypes: true }).filter((entry) => entry.isFile())) {
    const bytes = readFileSync(join(cwd, 'storage', file.name));
    writeFileSync(join(out, 'files', `${file.name}.gz`), gzipSync(bytes, { level: 9 }));
  }
} finally {
  server.close().closeAllConnections();
  rmSync(cwd, { recursive: true, force: true });
}
