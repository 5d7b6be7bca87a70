import type { BrowserOptions } from '../../browser/launch.js';
import type { Credentials } from '../../network/network.js';
import type { WorkerState } from '../../queries/run-state.js';
import type { FleetOptions } from '../../remote/fleet.js';
import type { Member } from '../../remote/protocol.js';
import { cannotUse, connect, readRedisUrl } from '../../remote/redis.js';
import { RemoteRenderer } from '../../remote/remote-renderer.js';
import { listWorkers } from '../../remote/roster.js';

// Loaded only with `--redis`.

export interface Remote {
  /** The workers that were connected when Redis was reached. */
  readonly workers: readonly WorkerState[];
  createRenderer(
    options: Omit<FleetOptions, 'address'>,
    browser: BrowserOptions,
    credentials: Credentials,
  ): RemoteRenderer;
}

/** Refuses a Redis that cannot be used. If the signal fires meanwhile, it resolves, and the run then ends itself. */
export async function reachRedis(url: string, signal: AbortSignal = new AbortController().signal): Promise<Remote> {
  const address = readRedisUrl(url);
  const ask = async (): Promise<Member[]> => {
    const redis = await connect(address, signal);
    return listWorkers(redis).finally(() => redis.disconnect());
  };
  const cards = await ask().catch((error: unknown) => {
    if (signal.aborted) return [];
    throw cannotUse(address, error);
  });
  return {
    workers: cards.map(({ name, version, tabs }) => ({ name, version, tabs, visits: null })),
    createRenderer: (options, browser, credentials) =>
      new RemoteRenderer({ ...options, address }, browser, credentials),
  };
}
