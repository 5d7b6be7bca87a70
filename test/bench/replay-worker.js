// A worker that answers from a file of recorded visits, whose URLs may stand for those of any origin.
import { readFileSync } from 'node:fs';
import { readRedisUrl } from '../../dist/remote/redis.js';
import { RenderWorker } from '../../dist/remote/worker.js';

const [redis, file, tabs] = process.argv.slice(2);
const recording = JSON.parse(readFileSync(file, 'utf8'));
const stop = new AbortController();
process.on('SIGTERM', () => stop.abort());

async function load({ url }, control) {
  const { origin, pathname } = new URL(url);
  control.onRequest();
  return JSON.parse(recording.visits[pathname].replaceAll(recording.origin, origin));
}

await new RenderWorker({
  address: readRedisUrl(redis),
  tabs: Number(tabs),
  createRenderer: () => ({ load, prepare() {}, async close() {} }),
  signal: stop.signal,
  onReady: () => console.log('ready'),
  notice() {},
}).run();
