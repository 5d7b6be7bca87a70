// A worker that answers from a file of pages that were rendered and extracted beforehand. It sends them as any worker does.
import { readFileSync } from 'node:fs';
import { deserialize } from 'node:v8';
import { decode } from '../../dist/remote/frames.js';
import { readRedisUrl } from '../../dist/remote/redis.js';
import { RenderWorker } from '../../dist/remote/worker.js';

const [redis, file, tabs] = process.argv.slice(2);
const answers = deserialize(readFileSync(file));
const stop = new AbortController();
process.on('SIGTERM', () => stop.abort());

async function load({ url }, control) {
  control.onRequest();
  const { attachments, ...result } = decode(answers.get(url));
  const [packedContent, packedSnapshot] = attachments;
  return { ...result, extraction: { ...result.extraction, packedContent, packedSnapshot } };
}

await new RenderWorker({
  address: readRedisUrl(redis),
  tabs: Number(tabs),
  createRenderer: () => ({ load, prepare() {}, async close() {} }),
  signal: stop.signal,
  onReady: () => console.log('ready'),
  notice() {},
}).run();
