import type { Clock } from '../../model/clock.js';
import { SECOND } from '../../model/duration.js';
import type { Tables } from '../../store/store.js';

const SAMPLE_GAP = { busy: 2 * SECOND, idle: 60 * SECOND };
/** A sample reads every page, so samples are spaced to take at most this share of a run's time. */
const SAMPLING_SHARE = 0.005;

/** Notes rate and freshness over time, for the dashboard's charts. Each method takes the run's visits so far. */
export class Sampler {
  #latest = { at: 0, cost: 0, visits: 0, wasBusy: false };

  constructor(
    private readonly store: Tables<'samples' | 'stats'>,
    private readonly clock: Clock,
  ) {}

  takeIfDue(visits: number): void {
    const { at, cost, wasBusy } = this.#latest;
    const gap = this.#latest.visits < visits || wasBusy ? SAMPLE_GAP.busy : SAMPLE_GAP.idle;
    if (this.clock.now() - at > Math.max(gap, cost / SAMPLING_SHARE)) this.take(visits);
  }

  take(visits: number): void {
    const at = this.clock.now();
    this.store.samples.add(at, this.store.stats.freshness(at));
    this.#latest = { at, cost: this.clock.now() - at, visits, wasBusy: this.#latest.visits < visits };
  }
}
