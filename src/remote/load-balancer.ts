import QuickLRU from 'quick-lru';
import { MINUTE } from '../model/duration.js';

interface Usage {
  readonly tabs: number;
  busy: number;
  /** The host of each load that has stalled. Their tabs count as free for other hosts. */
  readonly stalled: string[];
  /** The hosts that the worker loaded last, newest first. It keeps at most one app running in each tab. */
  hosts: readonly string[];
  /** For each host, how many loads in a row got no answer, and when the last one ended. */
  readonly misses: QuickLRU<string, { count: number; at: number }>;
}

/** Fewer than a page has tries, so that its last try goes to another worker. */
const MAX_MISSES = 2;
const SKIPPED_FOR = MINUTE;

function canReach({ misses }: Usage, host: string): boolean {
  const { count = 0, at = 0 } = misses.get(host) ?? {};
  return count < MAX_MISSES || Date.now() - at >= SKIPPED_FOR;
}

/**
 * Picks a worker for each load. A host stays with the worker that has its app running and its cache warm, while that has
 * a free tab. A worker that cannot reach a host is skipped, or it would fail pages faster than the others render them.
 */
export class LoadBalancer<Worker> {
  readonly #workers = new Map<Worker, Usage>();

  get tabs(): number {
    return [...this.#workers.values()].reduce((sum, { tabs }) => sum + tabs, 0);
  }

  add(worker: Worker, tabs: number): void {
    this.#workers.set(worker, { tabs, busy: 0, stalled: [], hosts: [], misses: new QuickLRU({ maxSize: 1000 }) });
  }

  remove(worker: Worker): void {
    this.#workers.delete(worker);
  }

  /** Reserves a tab. Returns undefined if none is free for the host. */
  take(host: string): Worker | undefined {
    const all = [...this.#workers];
    const reaching = all.filter(([, usage]) => canReach(usage, host));
    const cost = ({ tabs, busy, hosts }: Usage): number =>
      (hosts.includes(host) ? 0 : 2 + hosts.length / tabs) + busy / tabs;
    const hasRoom = ({ tabs, busy, stalled }: Usage): boolean =>
      busy < tabs + (stalled.includes(host) ? 0 : stalled.length);
    const free = (reaching.length > 0 ? reaching : all).filter(([, usage]) => hasRoom(usage));
    const [worker, usage] = free.sort(([, a], [, b]) => cost(a) - cost(b))[0] ?? [];
    if (!usage) return undefined;
    usage.busy++;
    usage.hosts = [...new Set([host, ...usage.hosts])].slice(0, usage.tabs);
    return worker;
  }

  /** Returns the function that ends the stall, which must be called once. */
  stall(worker: Worker, host: string): () => void {
    const stalled = this.#workers.get(worker)?.stalled ?? [];
    stalled.push(host);
    return () => void stalled.splice(stalled.indexOf(host), 1);
  }

  release(worker: Worker): void {
    const usage = this.#workers.get(worker);
    if (usage) usage.busy--;
  }

  /** Returns true if this miss makes the host's loads go to other workers. */
  noteConnection(worker: Worker, host: string, hasConnected: boolean): boolean {
    const misses = this.#workers.get(worker)?.misses;
    const count = hasConnected ? 0 : (misses?.get(host)?.count ?? 0) + 1;
    if (count === 0) misses?.delete(host);
    else misses?.set(host, { count, at: Date.now() });
    return count === MAX_MISSES && [...this.#workers.values()].some((other) => canReach(other, host));
  }
}
