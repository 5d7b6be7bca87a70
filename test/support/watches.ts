import { once } from 'node:events';
import { onTestFinished } from 'vitest';
import { addWatch, crawl, readWatches, refresh, watch } from '../../src/index.js';
import { readRecords } from '../../src/queries/queries.js';
import { TestClock } from './clock.js';
import { tempFolder } from './folder.js';
import { serve } from './serve.js';

/** A server for webhooks. `got(name)` gives what has come to `url(name)`, with digests taken apart. */
export async function hooks() {
  const messages = [];
  const site = await serve({
    '*': async (request) => {
      const pieces = [];
      await once(
        request.on('data', (piece) => pieces.push(piece)),
        'end',
      );
      const message = JSON.parse(Buffer.concat(pieces));
      for (const one of message.changes ?? [message]) messages.push([request.url, one]);
      return { status: 204 };
    },
  });
  return {
    site,
    url: (name) => `${site.url}/${name}`,
    got: (name) => messages.flatMap(([path, message]) => (path === `/${name}` ? message : [])),
  };
}

/** The library on a fresh storage, for tests that name their watches. */
export function storageOfWatches({ speed = 1 } = {}) {
  const [storage, clock] = [tempFolder(), new TestClock(speed)];
  const start = (command, options) => {
    const [visits, notices] = [[], []];
    const onEvent = (event) => {
      if (event.type === 'visit') visits.push(event);
      if (event.type === 'notice') notices.push(event.message);
    };
    const urls = () => visits.map(({ url }) => url).sort();
    return { visits, notices, urls, ended: command({ storage, clock, concurrency: 2, onEvent, ...options }) };
  };
  const toEnd = (command) => async (options) => {
    const run = start(command, options);
    return { ...run, summary: await run.ended };
  };
  return {
    storage,
    clock,
    add: (name, seeds, settings) =>
      addWatch({ storage, name, seeds: [seeds].flat(), delay: '0ms', sitemaps: 'off', ...settings }),
    crawl: toEnd(crawl),
    refresh: toEnd(refresh),
    /** Runs until the test ends. */
    watch(options) {
      const stop = new AbortController();
      const run = start(watch, { signal: stop.signal, ...options });
      onTestFinished(async () => {
        stop.abort();
        await run.ended;
      });
      return run;
    },
    records: () => Object.fromEntries([...readRecords(storage, { all: true })].map((record) => [record.url, record])),
    listed: async (name) => (await readWatches({ storage })).find((one) => one.name === name),
  };
}
