import { MINUTE } from '../model/duration.js';
import { keepRecent } from '../model/recent.js';

interface Seating {
  readonly tabs: number;
  taken: number;
  /** The hosts that it was given last, one for each tab. */
  readonly hosts: Map<string, true>;
  /** The hosts that did not answer its latest visits. */
  readonly misses: Map<string, { count: number; at: number }>;
}

/** Fewer than a page has tries. */
const MISSES_TO_PASS_OVER = 2;
const PASSED_OVER_FOR = MINUTE;
const MOST_MISSES_REMEMBERED = 1000;

function isCutOff({ misses }: Seating, host: string): boolean {
  const { count = 0, at = 0 } = misses.get(host) ?? {};
  return count >= MISSES_TO_PASS_OVER && Date.now() - at < PASSED_OVER_FOR;
}

/**
 * Deals the workers' tabs to visits. A host stays with the worker that has its app running and its cache warm, while
 * that has room. A worker that cannot connect to a host is passed over, or it would fail pages faster than others draw them.
 */
export class Places<Worker> {
  readonly #workers = new Map<Worker, Seating>();

  get tabs(): number {
    let sum = 0;
    for (const { tabs } of this.#workers.values()) sum += tabs;
    return sum;
  }

  add(worker: Worker, tabs: number): void {
    this.#workers.set(worker, { tabs, taken: 0, hosts: new Map(), misses: new Map() });
  }

  remove(worker: Worker): void {
    this.#workers.delete(worker);
  }

  /** Undefined while no tab is free for the host. */
  take(host: string): Worker | undefined {
    const all = [...this.#workers];
    const connecting = all.filter(([, seating]) => !isCutOff(seating, host));
    let best: { worker: Worker; seating: Seating; cost: number } | undefined;
    for (const [worker, seating] of connecting.length > 0 ? connecting : all) {
      const { tabs, taken, hosts } = seating;
      const cost = (hosts.has(host) ? 0 : 2 + hosts.size / tabs) + taken / tabs;
      if (taken < tabs && cost < (best?.cost ?? Infinity)) best = { worker, seating, cost };
    }
    if (!best) return undefined;
    best.seating.taken++;
    keepRecent(best.seating.hosts, host, true, best.seating.tabs);
    return best.worker;
  }

  release(worker: Worker): void {
    const seating = this.#workers.get(worker);
    if (seating) seating.taken--;
  }

  /** Returns whether the worker is passed over from now on, for one that may do better. */
  noteConnection(worker: Worker, host: string, hasConnected: boolean): boolean {
    const misses = this.#workers.get(worker)?.misses;
    if (!misses) return false;
    const count = hasConnected ? 0 : (misses.get(host)?.count ?? 0) + 1;
    if (count === 0) misses.delete(host);
    else keepRecent(misses, host, { count, at: Date.now() }, MOST_MISSES_REMEMBERED);
    return count === MISSES_TO_PASS_OVER && [...this.#workers.values()].some((other) => !isCutOff(other, host));
  }
}
