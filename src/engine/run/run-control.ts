import { SECOND } from '../../model/duration.js';
import { readTypedSeeds } from '../../model/range.js';
import { DEFAULT_WATCH, type Watch } from '../../model/watch.js';
import type { RunState } from '../../queries/run-state.js';
import { listSeeds } from '../../settings/watch-edits.js';
import { type Instruction, Instructions } from '../../store/instructions.js';
import type { Run } from './run.js';

const TICK = 250;
/** A long pass has its sites' health judged, and its first crawls ended, this often. */
const REVIEW_GAP = 5 * SECOND;
const SAMPLE_GAP = { busy: 2 * SECOND, idle: 60 * SECOND };
/** A sample reads every page, so samples are spaced to take at most this share of a run's time. */
const SAMPLING_SHARE = 0.005;

/** A run's side of the dashboard, which may be in another process: it carries out instructions, and publishes its state. */
export class RunControl {
  readonly #instructions: Instructions;
  #sampled = { at: 0, cost: 0, visits: 0, wasBusy: false };
  #reviewedAt = 0;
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
      const fail = (error: unknown): void => void (this.run.signal.aborted || this.run.fail(error));
      // A pause must not wait for a tick that is still asking a new seed's host.
      try {
        if (this.run.parts.watchChanges.follow()) this.run.wake();
      } catch (error) {
        fail(error);
      }
      this.#ticking ??= this.#tick()
        .catch(fail)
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
    const { frontier, firstCrawl, watchChanges, sites, clock } = this.run.parts;
    if (await watchChanges.takeSeeds()) this.run.wake();
    for (const [name, instruction] of this.#instructions.waiting()) {
      // A run that only visits requested pages leaves other instructions to the run that follows it.
      if (this.run.mode.onlyRequested && instruction.kind !== 'visit') continue;
      await this.#carryOut(instruction);
      this.#publish();
      this.#instructions.withdraw(name);
      this.run.wake();
    }
    if (firstCrawl.addedHosts.size > 0 && frontier.size === frontier.revisitsUnderWay()) firstCrawl.addedHosts.clear();
    if (frontier.size > 0 && Math.abs(clock.now() - this.#reviewedAt) >= REVIEW_GAP) {
      this.#reviewedAt = clock.now();
      sites.judge(clock.now() - REVIEW_GAP);
      watchChanges.endFirstCrawls({ isSweeping: true });
    }
    this.#publish();
    const { at, cost, visits, wasBusy } = this.#sampled;
    const gap = visits < this.run.visits || wasBusy ? SAMPLE_GAP.busy : SAMPLE_GAP.idle;
    if (clock.now() - at > Math.max(gap, cost / SAMPLING_SHARE)) this.#sample();
  }

  async #carryOut(instruction: Instruction): Promise<void> {
    const { frontier, firstCrawl, starter, watches, watchChanges } = this.run.parts;
    if (instruction.kind === 'visit') this.run.request(instruction.url);
    else if (instruction.kind === 'remove') await watchChanges.remove(instruction.watch, instruction.deletes);
    else if (instruction.kind === 'check') {
      const watch = watches.served.find(({ name }) => name === instruction.watch);
      if (watch) this.#check(watch);
    } else if (instruction.kind === 'seed') {
      listSeeds(this.run.store.folder, DEFAULT_WATCH, [instruction.url]);
      for (const seed of await starter.addSeeds(readTypedSeeds([instruction.url])))
        if (seed.state === 'queued') firstCrawl.addedHosts.add(seed.hostId);
    } else {
      const isPause = instruction.kind === 'pause';
      frontier.isPaused = isPause;
      this.run.notice(`${isPause ? 'Paused' : 'Resumed'} from the dashboard.`, () => frontier.isPaused === isPause);
    }
  }

  /** Someone who asks for a check may have mended the site, so a host that was given up is tried at once, unless it asked for a pause. */
  #check(watch: Watch): void {
    const { store, parts } = this.run;
    for (const host of store.watches.hostsOf(watch.id))
      if (parts.throttle.isGivenUp(host)) parts.throttle.giveUp(host, store.hosts.get(host).notBefore);
    this.run.revisit(store.schedule.dueOrNoDuplicate(0, parts.watches.pagesOf(watch)), 'front');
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
