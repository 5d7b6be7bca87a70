import { setTimeout as sleep } from 'node:timers/promises';
import { checkSettings } from '../model/check-settings.js';
import { FreshetError, messageOf } from '../model/errors.js';
import { readTypedSeeds } from '../model/range.js';
import type { SettingsInput } from '../model/settings.js';
import { DEFAULT_WATCH } from '../model/watch.js';
import { pausedWatchError, watchNamed } from '../model/watch-list.js';
import { ask, hasCrawl } from '../queries/queries.js';
import { runStateOf } from '../queries/run-state.js';
import { limitReached, visitableUrls } from '../queries/visitable.js';
import { forgetRefusal } from '../settings/sign-in-refusal.js';
import { storedWatches } from '../settings/stored-watches.js';
import { type Instruction, Instructions } from '../store/instructions.js';
import { ResumeMark } from '../store/resume-mark.js';
import { SettingsFile } from '../store/settings-file.js';
import { explainStorageError } from '../store/storage-error.js';
import { Store } from '../store/store.js';
import { isLocked } from '../store/writer-lock.js';
import type { CrawlOptions, RunOptions } from './options.js';

/** How long a caller waits for a run to take an instruction. A run that is still starting takes it later. */
const PATIENCE = 5000;
const POLL = 50;
const STANDBY_POLL = 500;

type Commands = typeof import('./commands.js');
type Start = (commands: Commands, options: RunOptions) => Promise<unknown>;
/** The options of the runs that are started here. */
export type ControlOptions = Pick<RunOptions, 'browser' | 'redis' | 'onEvent'>;

/** Steers a storage's run, in whichever process that is. Where there is none, it starts one. */
export class Control {
  /** Why the latest run that was started here failed. */
  problem: string | null = null;
  readonly #stop = new AbortController();
  readonly #instructions: Instructions;
  readonly #mark: ResumeMark;
  #running: Promise<void> | undefined;
  /** Whether the run that was started here is a watch. */
  #isWatching = false;
  #standingBy: Promise<void> | undefined;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly storage: string,
    private readonly options: ControlOptions = {},
  ) {
    this.#instructions = new Instructions(storage);
    this.#mark = new ResumeMark(storage);
  }

  get isRunning(): boolean {
    return this.#running !== undefined || isLocked(this.storage);
  }

  /** Gives the watch `default` another seed. Its settings hold for all its sites, so they are refused while a run is under way. */
  async addSite(url: string, given: Pick<SettingsInput, 'scope' | 'maxPages' | 'every'> = {}): Promise<void> {
    readTypedSeeds([url]);
    const settings = checkSettings(given);
    if (this.isRunning && Object.values(settings).some((value) => value !== undefined))
      throw new FreshetError('usage', 'Settings cannot change while a run is under way; add the site without them.');
    checkRoom(this.storage, settings.maxPages);
    await this.#instruct({ kind: 'seed', url }, this.#watching({ ...settings, seeds: [url] }));
  }

  async visitNow(typed: string): Promise<void> {
    const [url] = visitableUrls(this.storage, [typed]) as [string];
    await this.#instruct({ kind: 'visit', url }, ({ visitOnce }, options) => visitOnce(url, options));
  }

  /** Revisits all of a watch's pages now. */
  async checkNow(name: string): Promise<void> {
    if (watchNamed(storedWatches(this.storage), name).isPaused) throw pausedWatchError(name);
    forgetRefusal(this.storage, name);
    await this.#instruct({ kind: 'check', watch: name }, ({ refresh }, options) =>
      refresh({ ...options, watch: name, all: true }),
    );
  }

  /** A pause outlasts a restart of the server, which then starts no run. */
  pause(): Promise<void> {
    this.#mark.clear();
    return this.#instruct({ kind: 'pause' });
  }

  async resume(): Promise<void> {
    if (!Store.exists(this.storage)) throw new FreshetError('usage', 'There is nothing to watch yet; add a site.');
    await this.#instruct({ kind: 'resume' }, this.#watching());
    if (this.#isWatching) this.#mark.set();
  }

  /** Sees to it that the storage is watched. A crawl or a refresh that holds it may end first, and a pause stays. */
  keepWatching(): void {
    this.#standingBy ??= this.#standBy()
      .catch((error: unknown) => {
        this.problem = messageOf(explainStorageError(error, this.storage));
      })
      .finally(() => {
        this.#standingBy = undefined;
      });
  }

  /** Goes on watching, if that is what the last server on this storage was doing when it ended. */
  resumeEarlier(): void {
    if (this.#mark.isSet) this.keepWatching();
  }

  /** Gives an instruction to a run that is under way, and starts none. Returns whether there was one. */
  async passOn(instruction: Instruction | undefined): Promise<boolean> {
    if (instruction?.kind === 'seed') readTypedSeeds([instruction.url]);
    return instruction ? this.#handOver(instruction, PATIENCE) : this.isRunning;
  }

  /** As `passOn`, but it waits for as long as the run takes. False if there is no run, or it ends first. */
  handOver(instruction: Instruction): Promise<boolean> {
    return this.#handOver(instruction, Infinity);
  }

  async close(): Promise<void> {
    this.#stop.abort();
    await this.#standingBy;
    await this.#turn;
    await this.#running;
  }

  #watching(given: CrawlOptions = {}): Start {
    return ({ watch }, options) => {
      this.#mark.set();
      this.#isWatching = true;
      return watch({ ...options, ...given });
    };
  }

  async #standBy(): Promise<void> {
    const { storage } = this;
    const { signal } = this.#stop;
    const isWatched = (): boolean =>
      this.#isWatching || (hasCrawl(storage) && ask(storage, runStateOf)?.command === 'watch');
    while (!signal.aborted && !isWatched() && storedWatches(storage).length > 0) {
      if (this.isRunning) await sleep(STANDBY_POLL, undefined, { signal }).catch(() => {});
      else return this.#inTurn(async () => void (this.isRunning || (await this.#start(this.#watching()))));
    }
  }

  /** Resolves once the instruction is taken, or after `PATIENCE`. It is still carried out in that case. */
  #instruct(instruction: Instruction, otherwise?: Start): Promise<void> {
    const done = this.#inTurn(async () => {
      if (!(await this.#handOver(instruction, Infinity)) && otherwise) await this.#start(otherwise);
    });
    return Promise.race([done, sleep(PATIENCE, undefined, { ref: false })]);
  }

  /** Steps go one at a time, or two of them might each start a run. */
  #inTurn(step: () => Promise<void>): Promise<void> {
    const done = this.#turn.then(step);
    this.#turn = done.catch(() => {});
    return done;
  }

  async #start(start: Start): Promise<void> {
    const options = { ...this.options, storage: this.storage, signal: this.#stop.signal };
    this.#running = this.#follow(start(await import('./commands.js'), options));
  }

  /** False if there is no run to take the instruction. */
  async #handOver(instruction: Instruction, patience: number): Promise<boolean> {
    if (!this.isRunning) return false;
    try {
      const name = this.#instructions.post(instruction);
      for (let waited = 0; waited < patience && !this.#stop.signal.aborted; waited += POLL) {
        const isRunning = this.isRunning;
        if (!this.#instructions.isWaiting(name)) break;
        if (!isRunning) {
          this.#instructions.withdraw(name);
          return false;
        }
        await sleep(POLL);
      }
      return true;
    } catch (error) {
      throw explainStorageError(error, this.storage);
    }
  }

  async #follow(run: Promise<unknown>): Promise<void> {
    this.problem = null;
    try {
      await run;
    } catch (error) {
      this.problem = messageOf(error);
    }
    this.#running = undefined;
    this.#isWatching = false;
  }
}

/** Refuses new pages for a `default` that has reached its page limit. */
export function checkRoom(
  storage: string,
  most: number | null | undefined = new SettingsFile(storage).read().maxPages,
): void {
  const stored = (): number => ask(storage, (store) => store.stats.storedPages(store.watches.pagesOf(DEFAULT_WATCH)));
  if (most && hasCrawl(storage) && stored() >= most) throw limitReached(most);
}
