import { SECOND } from '../model/duration.js';
import type { CrawlEvent, Summary } from '../model/events.js';
import { isoTime } from '../model/page.js';
import { readTypedSeeds } from '../model/range.js';
import { type Order, Orders } from '../store/orders.js';
import type { Run } from './run.js';
import { RUN_NOTE, type RunState } from './run-state.js';

const TICK = 250;
const NOTICES_KEPT = 5;
const SAMPLE_GAP = { busy: 2 * SECOND, idle: 60 * SECOND };
/** A sample reads every page, and may take no more than this part of the time. */
const SAMPLING_SHARE = 0.005;

/** A run's side of the dashboard: it takes orders, and leaves word of how things stand. */
export class Desk {
  readonly #orders: Orders;
  readonly #startedAt = isoTime(Date.now());
  #notices: RunState['notices'] = [];
  #noted = '';
  #sampled = { at: 0, cost: 0, visited: 0, wasBusy: false };
  #timer: NodeJS.Timeout | undefined;
  #ticking: Promise<void> | undefined;

  constructor(
    private readonly run: Run,
    private readonly command: Summary['command'],
    folder: string,
  ) {
    this.#orders = new Orders(folder);
    // A pause that was meant for an earlier run would hold a cron job for ever.
    for (const [name, { kind }] of this.#orders.waiting()) if (kind === 'pause') this.#orders.withdraw(name);
    this.#leaveWord();
  }

  /** Orders are taken from now on. */
  open(): void {
    this.#sample();
    this.#timer = setInterval(() => {
      this.#ticking ??= this.#tick()
        .catch((error: unknown) => void (this.run.signal.aborted || this.run.fail(error)))
        .finally(() => {
          this.#ticking = undefined;
        });
    }, TICK).unref();
  }

  saw(event: CrawlEvent): void {
    if (event.type === 'notice')
      this.#notices = [...this.#notices, { at: isoTime(Date.now()), message: event.message }].slice(-NOTICES_KEPT);
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    await this.#ticking;
    if (this.#timer && !this.run.failure) this.#sample();
  }

  async #tick(): Promise<void> {
    for (const [name, order] of this.#orders.waiting()) {
      // A lone visit leaves all else to the run that follows it.
      if (this.run.parts.frontier.isRestricted && order.kind !== 'visit') continue;
      await this.#carryOut(order);
      this.#leaveWord();
      this.#orders.withdraw(name);
      this.run.wake();
    }
    const { frontier, firstCrawl } = this.run.parts;
    if (frontier.size === frontier.revisitsUnderWay()) firstCrawl.addedHosts.clear();
    this.#leaveWord();
    const { at, cost, visited, wasBusy } = this.#sampled;
    const gap = visited < this.run.visits || wasBusy ? SAMPLE_GAP.busy : SAMPLE_GAP.idle;
    if (Date.now() - at > Math.max(gap, cost / SAMPLING_SHARE)) this.#sample();
  }

  async #carryOut(order: Order): Promise<void> {
    const { frontier, firstCrawl, takeSeeds } = this.run.parts;
    if (order.kind === 'visit') this.run.rush(order.url);
    else if (order.kind === 'seed') {
      for (const seed of await takeSeeds(readTypedSeeds([order.url])))
        if (seed.state === 'queued') firstCrawl.addedHosts.add(seed.hostId);
    } else {
      frontier.isPaused = order.kind === 'pause';
      this.run.emit({ type: 'notice', message: `${frontier.isPaused ? 'Paused' : 'Resumed'} from the dashboard.` });
    }
  }

  #leaveWord(): void {
    const { frontier, fleet } = this.run.parts;
    const { isPaused, size: waiting } = frontier;
    const state: RunState = {
      command: this.command,
      startedAt: this.#startedAt,
      isPaused,
      visited: this.run.visits,
      waiting,
      notices: this.#notices,
      workers:
        fleet &&
        [...fleet.workers.values()].map(({ card: { name, version, tabs }, visits }) => ({
          name,
          version,
          tabs,
          visits,
        })),
    };
    if (JSON.stringify(state) !== this.#noted) this.run.store.note(RUN_NOTE, state);
    this.#noted = JSON.stringify(state);
  }

  #sample(): void {
    const { store } = this.run;
    const at = Date.now();
    store.samples.add(at, store.tallies.freshness(at));
    this.#sampled = {
      at,
      cost: Date.now() - at,
      visited: this.run.visits,
      wasBusy: this.#sampled.visited < this.run.visits,
    };
  }
}
