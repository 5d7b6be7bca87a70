import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { watch } from '../../dist/index.js';

const PAGES = Array.from({ length: 20 }, (_, n) => `/p${n}`);
const BUSY = ['/p3', '/p12'];

/** Watches twenty pages for a minute at `--every 10s`, while two are edited every three seconds. Counts the revisits. */
export async function liveWatch() {
  const server = createServer(({ url }, response) => {
    const price = BUSY.includes(url) ? Math.floor(performance.now() / 3000) : 0;
    const links = PAGES.map((path) => `<a href="${path}">${path}</a>`).join(' ');
    response.writeHead(PAGES.includes(url) ? 200 : 404, { 'content-type': 'text/html' });
    response.end(`<title>${url}</title><nav>${links}</nav><main><h1>Page ${url}</h1><p>It costs $${price}.</p></main>`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const storage = mkdtempSync(join(tmpdir(), 'freshet-bench-'));
  const counts = new Map(PAGES.map((path) => [path, 0]));
  const onEvent = ({ type, url, outcome }) => {
    if (type === 'visit' && outcome !== 'new') counts.set(new URL(url).pathname, counts.get(new URL(url).pathname) + 1);
  };
  try {
    const seeds = [`http://127.0.0.1:${server.address().port}/p0`];
    await watch({ seeds, storage, every: '10s', signal: AbortSignal.timeout(60_000), onEvent });
  } finally {
    server.close().closeAllConnections();
    rmSync(storage, { recursive: true });
  }
  return {
    busy: BUSY.map((path) => counts.get(path)),
    calm: PAGES.filter((path) => !BUSY.includes(path)).map((path) => counts.get(path)),
  };
}
