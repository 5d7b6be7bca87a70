import type { Clock } from '../model/clock.js';
import type { HostId } from '../model/page.js';
import type { Tables } from '../store/store.js';

/** A page's tries, by how many pages of its host a retry has saved of late. */
const TRIES = [3, 5, 7, 8] as const;
const MOST_RECOVERIES = TRIES.length - 1;
const MEMORY = 3_600_000;

type Recoveries = [host: HostId, times: number[]][];

/** The hosts on which trying again has helped of late. They are stored, so that a resumed crawl knows them. */
export class FlakyHosts {
  readonly #recoveries: Map<HostId, number[]>;

  constructor(
    private readonly store: Tables<'notes'>,
    private readonly clock: Clock,
  ) {
    this.#recoveries = new Map(store.notes.get('recoveries') as Recoveries | null);
  }

  triesOn(host: HostId): number {
    return TRIES[this.#recent(host).length] ?? TRIES[0];
  }

  /** One of the host's pages has loaded after a failed try. */
  recovered(host: HostId): void {
    this.#recoveries.set(host, [...this.#recent(host), this.clock.now()].slice(-MOST_RECOVERIES));
    for (const known of this.#recoveries.keys()) if (this.#recent(known).length === 0) this.#recoveries.delete(known);
    this.store.notes.set('recoveries', [...this.#recoveries]);
  }

  #recent(host: HostId): number[] {
    return (this.#recoveries.get(host) ?? []).filter((time) => time > this.clock.now() - MEMORY);
  }
}
