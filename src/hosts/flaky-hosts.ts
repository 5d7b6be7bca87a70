import type { Clock } from '../model/clock.js';
import type { HostId } from '../model/page.js';
import type { Tables } from '../store/store.js';

const RECOVERIES_OF_FLAKY_HOST = 3;
const MEMORY = 3_600_000;

type Recoveries = [host: HostId, times: number[]][];

/** The hosts on which trying again has often helped of late. They are stored, so that a resumed crawl knows them. */
export class FlakyHosts {
  readonly #recoveries: Map<HostId, number[]>;

  constructor(
    private readonly store: Tables<'notes'>,
    private readonly clock: Clock,
  ) {
    this.#recoveries = new Map(store.notes.get('recoveries') as Recoveries | null);
  }

  has(host: HostId): boolean {
    return this.#recent(host).length >= RECOVERIES_OF_FLAKY_HOST;
  }

  /** One of the host's pages has loaded after a failed try. */
  recovered(host: HostId): void {
    this.#recoveries.set(host, [...this.#recent(host), this.clock.now()].slice(-RECOVERIES_OF_FLAKY_HOST));
    for (const known of this.#recoveries.keys()) if (this.#recent(known).length === 0) this.#recoveries.delete(known);
    this.store.notes.set('recoveries', [...this.#recoveries]);
  }

  #recent(host: HostId): number[] {
    return (this.#recoveries.get(host) ?? []).filter((time) => time > this.clock.now() - MEMORY);
  }
}
