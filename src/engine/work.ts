import { availableParallelism } from 'node:os';
import { checkSettings } from '../model/check-settings.js';
import { resolveSettings } from '../model/settings.js';
import { BrowserVisitor } from '../visit/browser-visitor.js';
import { findBrowser } from '../visit/find-browser.js';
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
  const tabs = resolveSettings(checkSettings({ concurrency }), availableParallelism()).concurrency;
  const [executablePath] = await Promise.all([findBrowser(browser), import('playwright')]);
  await new RenderWorker({
    ...options,
    address,
    tabs,
    createVisitor: ({ surroundings, click }, network) =>
      new BrowserVisitor({ executablePath, headed: false, surroundings, click }, network),
  }).run();
}
