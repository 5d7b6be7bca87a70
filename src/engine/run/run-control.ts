import { SECOND } from '../../model/duration.js';
import { readTypedSeeds } from '../../model/range.js';
import type { RunState } from '../../queries/run-state.js';
import { type Instruction, Instructions } from '../../store/instructions.js';
import type { Run } from './run.js';

const TICK = 250;
const SAMPLE_GAP = { busy: 2 * SECOND, idle: 60 * SECOND };
/** A sample reads every page, so samples are spaced to take at most this share of a run's time. */
const SAMPLING_SHARE = 0.005;

/** A run's side of the dashboard, which may be in another process: it carries out instructions, and publishes its state. */
export class RunControl {
  readonly #instructions: Instructions;
  #sampled = { at: 0, cost: 0, visits: 0, wasBusy: false };
  #published = '';
  #timer: NodeJS.Timeout | undefined;
  #ticking: Promise<void> | undefined;

  constructor(private readonly run: Run) {
    this.#instructions = new Instructions(run.store.folder);
    // A pause that was meant for an earlier run would hold a cron job for ever.
    for (const [name, { kind }] of this.#instructions.waiting())
      if (kind === 'pause') this.#instructions.withdraw(name);
    this.#publish();
  }

  /** Instructions are taken from now on. */
  open(): void {
    this.#timer = setInterval(() => {
      this.#ticking ??= this.#tick()
        .catch((error: unknown) => void (this.run.signal.aborted || this.run.fail(error)))
        .finally(() => {
          this.#ticking = undefined;
        });
    }, TICK).unref();
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    await this.#ticking;
    if (this.run.visits > 0 && !this.run.failure) this.#sample();
  }

  async #tick(): Promise<void> {
    for (const [name, instruction] of this.#instructions.waiting()) {
      // A run that only visits requested pages leaves other instructions to the run that follows it.
      if (this.run.mode.onlyRequested && instruction.kind !== 'visit') continue;
      await this.#carryOut(instruction);
      this.#publish();
      this.#instructions.withdraw(name);
      this.run.wake();
    }
    const { frontier, firstCrawl, clock } = this.run.parts;
    if (frontier.size === frontier.revisitsUnderWay()) firstCrawl.addedHosts.clear();
    this.#publish();
    const { at, cost, visits, wasBusy } = this.#sampled;
    const gap = visits < this.run.visits || wasBusy ? SAMPLE_GAP.busy : SAMPLE_GAP.idle;
    if (clock.now() - at > Math.max(gap, cost / SAMPLING_SHARE)) this.#sample();
  }

  async #carryOut(instruction: Instruction): Promise<void> {
    const { frontier, firstCrawl, starter } = this.run.parts;
    if (instruction.kind === 'visit') this.run.request(instruction.url);
    else if (instruction.kind === 'seed') {
      for (const seed of await starter.addSeeds(readTypedSeeds([instruction.url])))
        if (seed.state === 'queued') firstCrawl.addedHosts.add(seed.hostId);
    } else {
      frontier.isPaused = instruction.kind === 'pause';
      this.run.notice(`${frontier.isPaused ? 'Paused' : 'Resumed'} from the dashboard.`);
    }
  }

  /** Notes rate and freshness, for the dashboard's charts. */
  #sample(): void {
    const { store, visits, parts } = this.run;
    const at = parts.clock.now();
    store.samples.add(at, store.stats.freshness(at));
    this.#sampled = { at, cost: parts.clock.now() - at, visits, wasBusy: this.#sampled.visits < visits };
  }

  #publish(): void {
    const { mode, visits: visited, notices, parts, store } = this.run;
    const { isPaused, size: waiting } = parts.frontier;
    const connected = parts.fleet && [...parts.fleet.workers.values()];
    const workers = connected?.map(({ card: { name, version, tabs }, visits }) => ({ name, version, tabs, visits }));
    const state: RunState = { command: mode.command, isPaused, visited, waiting, notices, workers };
    if (JSON.stringify(state) !== this.#published) store.notes.set('run', state);
    this.#published = JSON.stringify(state);
  }
}
