import { availableParallelism } from 'node:os';
import { findBrowser } from '../browser/find-browser.js';
import { launch } from '../browser/launch.js';
import { LocalRenderer } from '../browser/local-renderer.js';
import { checkSettings } from '../model/check-settings.js';
import { resolveSettings } from '../model/settings.js';
import { ExtractingRenderer } from '../reading/extracting-renderer.js';
import { readRedisUrl } from '../remote/redis.js';
import { RenderWorker, type RenderWorkerOptions } from '../remote/worker.js';

export interface WorkOptions extends Pick<RenderWorkerOptions, 'signal' | 'notice' | 'onReady'> {
  readonly redis: string;
  readonly concurrency?: number | string | undefined;
  readonly browser?: string | undefined;
}

/** Makes visits for the coordinators on a Redis, until the signal fires. */
export async function work({ redis, concurrency, browser, ...options }: WorkOptions): Promise<void> {
  const address = readRedisUrl(redis);
  const { concurrency: tabs, emulation: usual } = resolveSettings(
    checkSettings({ concurrency }),
    availableParallelism(),
  );
  const own = { executablePath: await findBrowser(browser), headed: false };
  // A worker that cannot render must not be given visits.
  await (await launch({ ...own, emulation: usual })).close();
  await new RenderWorker({
    ...options,
    address,
    tabs,
    createRenderer: ({ emulation, click }, network) =>
      new ExtractingRenderer(new LocalRenderer({ ...own, emulation, click }, network)),
  }).run();
}
