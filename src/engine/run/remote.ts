import type { BrowserOptions } from '../../visit/launch.js';
import type { Keyring } from '../../visit/network/network.js';
import type { FleetOptions } from '../../visit/remote/fleet.js';
import type { Card } from '../../visit/remote/protocol.js';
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

/** Refuses a Redis that cannot be used. It stops asking when the signal fires, and leaves the ending to the run. */
export async function reachRedis(url: string, signal: AbortSignal = new AbortController().signal): Promise<Remote> {
  const address = readRedisUrl(url);
  const ask = async (): Promise<Card[]> => {
    const redis = await connect(address, signal);
    return listWorkers(redis).finally(() => redis.disconnect());
  };
  const cards = await ask().catch((error: unknown) => {
    if (signal.aborted) return [];
    throw cannotUse(address, error);
  });
  return {
    workers: cards.map(({ name, version, tabs }) => ({ name, version, tabs, visits: null })),
    createVisitor: (options, browser, keyring) => new RemoteVisitor({ ...options, address }, browser, keyring),
  };
}
