import { once } from 'node:events';
import { describe, expect, onTestFinished, test } from 'vitest';
import { NO_SESSION } from '../../src/model/access.js';
import { readRedisUrl } from '../../src/remote/redis.js';
import { RemoteRenderer } from '../../src/remote/remote-renderer.js';
import { RenderWorker } from '../../src/remote/worker.js';
import { lacks } from '../support/cli.js';
import { redisServer } from '../support/workers.js';

/** A coordinator and a worker with one tab and no browser. A load of /hang lasts until it is aborted. */
async function oneTabFleet() {
  const address = readRedisUrl((await redisServer()).url);
  const [stop, started] = [new AbortController(), []];
  const createRenderer = () => ({
    async load({ url }, { signal }) {
      started.push(new URL(url).pathname);
      if (url.endsWith('/hang')) await once(signal, 'abort');
      return { kind: 'gone', url, status: 404, via: 'render' };
    },
    async close() {},
  });
  await new Promise((onReady) => {
    const running = new RenderWorker({
      address,
      tabs: 1,
      createRenderer,
      signal: stop.signal,
      onReady,
      notice() {},
    }).run();
    onTestFinished(() => {
      stop.abort();
      return running;
    });
  });
  const access = { sites: {}, session: NO_SESSION };
  const renderer = new RemoteRenderer(
    { address, notice() {}, onChange() {} },
    { emulation: {} },
    { access: () => access },
  );
  await renderer.fleet.join(stop.signal);
  onTestFinished(() => renderer.fleet.leave());
  const load = (path, awaitTurn = async () => true) => {
    const visit = new AbortController();
    const control = { signal: visit.signal, onRequest() {}, awaitTurn };
    const result = renderer.load({ url: `http://shop.test${path}`, timeout: 30_000, freshSince: 0 }, control);
    const abort = () => {
      visit.abort(new Error('the visit is over'));
      return expect(result).rejects.toThrow('the visit is over');
    };
    return { result, abort };
  };
  return { load, started };
}

describe.skipIf(lacks('redis-server'))('an aborted load frees its tab', () => {
  test('if it is under way on a worker, or waiting for one', async () => {
    const { load, started } = await oneTabFleet();
    const [running, waiting] = [load('/hang'), load('/waiting')];
    await expect.poll(() => started).toEqual(['/hang']);
    await waiting.abort();
    await running.abort();
    expect(await load('/next').result).toMatchObject({ kind: 'gone' });
    expect(started).toEqual(['/hang', '/next']);
  });

  test("if it has got the tab, and is waiting for its host's turn", async () => {
    const { load, started } = await oneTabFleet();
    const noTurn = (tab) => tab.then(() => Promise.reject(new Error('the visit is over')));
    const [first, second] = [load('/first'), load('/second', noTurn)];
    await Promise.all([first.result, expect(second.result).rejects.toThrow('the visit is over')]);
    await load('/next').result;
    expect(started).toEqual(['/first', '/next']);
  });
});
