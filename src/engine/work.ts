import { availableParallelism } from 'node:os';
import { checkSettings } from '../model/check-settings.js';
import { resolveSettings } from '../model/settings.js';
import { BrowserVisitor } from '../visit/browser-visitor.js';
import { findBrowser } from '../visit/find-browser.js';
import { launch } from '../visit/launch.js';
import { readRedisUrl } from '../visit/remote/redis.js';
import { RenderWorker, type RenderWorkerOptions } from '../visit/remote/worker.js';

export interface WorkOptions extends Pick<RenderWorkerOptions, 'signal' | 'notice' | 'onReady'> {
  readonly redis: string;
  readonly concurrency?: number | string | undefined;
  readonly browser?: string | undefined;
}

/** Makes visits for the coordinators on a Redis, until the signal fires. */
export async function work({ redis, concurrency, browser, ...options }: WorkOptions): Promise<void> {
  const address = readRedisUrl(redis);
  const { concurrency: tabs, surroundings: usual } = resolveSettings(
    checkSettings({ concurrency }),
    availableParallelism(),
  );
  const own = { executablePath: await findBrowser(browser), headed: false };
  // A worker that cannot render must not be given visits.
  await (await launch({ ...own, surroundings: usual })).close();
  await new RenderWorker({
    ...options,
    address,
    tabs,
    createVisitor: ({ surroundings, click }, network) => new BrowserVisitor({ ...own, surroundings, click }, network),
  }).run();
}
