import type { BrowserOptions } from '../../visit/launch.js';
import type { Keyring } from '../../visit/network/network.js';
import type { FleetOptions } from '../../visit/remote/fleet.js';
import { cannotUse, connect, readRedisUrl } from '../../visit/remote/redis.js';
import { RemoteVisitor } from '../../visit/remote/remote-visitor.js';
import { listWorkers } from '../../visit/remote/roster.js';
import type { WorkerState } from './run-state.js';

// Loaded only with `--redis`.

export interface Remote {
  /** Those that were there a moment ago. */
  readonly workers: readonly WorkerState[];
  createVisitor(options: Omit<FleetOptions, 'address'>, browser: BrowserOptions, keyring: Keyring): RemoteVisitor;
}

/** Refuses a Redis that cannot be used. */
export async function reachRedis(url: string): Promise<Remote> {
  const address = readRedisUrl(url);
  try {
    const redis = await connect(address, new AbortController().signal);
    const cards = await listWorkers(redis).finally(() => redis.disconnect());
    return {
      workers: cards.map(({ name, version, tabs }) => ({ name, version, tabs, visits: null })),
      createVisitor: (options, browser, keyring) => new RemoteVisitor({ ...options, address }, browser, keyring),
    };
  } catch (error) {
    throw cannotUse(address, error);
  }
}
