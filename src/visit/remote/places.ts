import { keepRecent } from '../../model/recent.js';

interface Seating {
  readonly tabs: number;
  taken: number;
  /** The hosts that it was given last, one for each tab. */
  readonly hosts: Map<string, true>;
}

/** Deals the workers' tabs to visits. A host stays with the worker that has its app running and its cache warm, while that has room. */
export class Places<Worker> {
  readonly #workers = new Map<Worker, Seating>();

  get tabs(): number {
    let sum = 0;
    for (const { tabs } of this.#workers.values()) sum += tabs;
    return sum;
  }

  add(worker: Worker, tabs: number): void {
    this.#workers.set(worker, { tabs, taken: 0, hosts: new Map() });
  }

  remove(worker: Worker): void {
    this.#workers.delete(worker);
  }

  /** Undefined while every tab is taken. */
  take(host: string): Worker | undefined {
    let best: { worker: Worker; seating: Seating; cost: number } | undefined;
    for (const [worker, seating] of this.#workers) {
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
}
