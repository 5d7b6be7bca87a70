import type { CrawlEvent, Summary } from '../../model/events.js';
import { isoTime } from '../../model/page.js';
import { readTypedSeeds } from '../../model/range.js';
import type { RunState } from '../../queries/run-state.js';
import { type Instruction, Instructions } from '../../store/instructions.js';
import type { Run } from './run.js';
import { Sampler } from './sampler.js';

const TICK = 250;
const NOTICES_KEPT = 5;

/** A run's side of the dashboard: it takes instructions, and leaves word of how things stand. */
export class Desk {
  readonly #instructions: Instructions;
  #notices: RunState['notices'] = [];
  #noted = '';
  readonly #sampler: Sampler;
  #timer: NodeJS.Timeout | undefined;
  #ticking: Promise<void> | undefined;

  constructor(
    private readonly run: Run,
    private readonly command: Summary['command'],
    folder: string,
  ) {
    this.#instructions = new Instructions(folder);
    this.#sampler = new Sampler(run.store);
    // A pause that was meant for an earlier run would hold a cron job for ever.
    for (const [name, { kind }] of this.#instructions.waiting())
      if (kind === 'pause') this.#instructions.withdraw(name);
    this.#leaveWord();
  }

  /** Instructions are taken from now on. */
  open(): void {
    this.#sampler.take(this.run.visits);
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
    if (this.#timer && !this.run.failure) this.#sampler.take(this.run.visits);
  }

  async #tick(): Promise<void> {
    for (const [name, instruction] of this.#instructions.waiting()) {
      // A lone visit leaves all else to the run that follows it.
      if (this.run.mode.onlyRequested && instruction.kind !== 'visit') continue;
      await this.#carryOut(instruction);
      this.#leaveWord();
      this.#instructions.withdraw(name);
      this.run.wake();
    }
    const { frontier, firstCrawl } = this.run.parts;
    if (frontier.size === frontier.revisitsUnderWay()) firstCrawl.addedHosts.clear();
    this.#leaveWord();
    this.#sampler.takeIfDue(this.run.visits);
  }

  async #carryOut(instruction: Instruction): Promise<void> {
    const { frontier, firstCrawl, takeSeeds } = this.run.parts;
    if (instruction.kind === 'visit') this.run.rush(instruction.url);
    else if (instruction.kind === 'seed') {
      for (const seed of await takeSeeds(readTypedSeeds([instruction.url])))
        if (seed.state === 'queued') firstCrawl.addedHosts.add(seed.hostId);
    } else {
      frontier.isPaused = instruction.kind === 'pause';
      this.run.emit({ type: 'notice', message: `${frontier.isPaused ? 'Paused' : 'Resumed'} from the dashboard.` });
    }
  }

  #leaveWord(): void {
    const { frontier, fleet } = this.run.parts;
    const { isPaused, size: waiting } = frontier;
    const state: RunState = {
      command: this.command,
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
    if (JSON.stringify(state) !== this.#noted) this.run.store.notes.set('run', state);
    this.#noted = JSON.stringify(state);
  }
}
