import { availableParallelism } from 'node:os';
import pLimit, { type LimitFunction } from 'p-limit';
import { Piscina } from 'piscina';
import { Deadline } from '../model/deadline.js';
import { formatDuration, MINUTE } from '../model/duration.js';
import { messageOf } from '../model/errors.js';
import { LIMITS } from '../model/limits.js';
import { PageError } from '../visit/visit.js';
import type * as tasks from './tasks.js';

type Tasks = typeof tasks;

/** A thread can only run the built file, so this path leads there from src/ too, where the tests start. */
const TASKS_FILE = new URL('../../dist/reading/tasks.js', import.meta.url).href;
/** Each thread must warm up by itself, and the browser needs the cores too, so quick tasks share few threads. */
const QUICK_THREADS = Math.ceil(availableParallelism() / 4);
/** A task that has run for this long keeps its thread to itself, and the tasks behind it get another. */
const SLOW_TASK = 500;
const MOST_THREADS = QUICK_THREADS + 8;

/** Runs extraction and comparison off the main thread. A task that throws or takes too long fails its own page alone. */
export class ThreadPool {
  #threads: Piscina | undefined;
  /** Tasks queue here, not in Piscina, so that the time limit counts only once a task has a thread. */
  readonly #whenFree: LimitFunction = pLimit(MOST_THREADS);
  readonly #quickLanes: LimitFunction = pLimit(QUICK_THREADS);

  constructor(private readonly timeLimit: number = LIMITS.readingMilliseconds) {}

  /** The signal ends the task, even in the middle of its work. */
  run<Name extends keyof Tasks>(
    name: Name,
    input: Parameters<Tasks[Name]>[0],
    signal: AbortSignal,
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    return new Promise((resolve, reject) => {
      const runInQuickLane = (): Promise<unknown> =>
        new Promise((leaveLane) => {
          const timer = setTimeout(leaveLane, SLOW_TASK);
          const task = this.#whenFree(() => this.#runNow<Awaited<ReturnType<Tasks[Name]>>>(name, input, signal));
          void task.then(resolve, reject).then(() => leaveLane(clearTimeout(timer)));
        });
      void this.#quickLanes(runInQuickLane);
    });
  }

  async #runNow<Result>(name: keyof Tasks, input: unknown, signal: AbortSignal): Promise<Result> {
    const deadline = new Deadline(this.timeLimit, signal);
    try {
      return await this.#start().run(input, { name, signal: deadline.signal });
    } catch (error) {
      signal.throwIfAborted();
      const step = name === 'extractPage' || name === 'readDocument' ? 'extracting' : 'comparing';
      const fault = deadline.signal.aborted
        ? `took longer than the limit of ${formatDuration(this.timeLimit)}`
        : `failed: ${messageOf(error)}`;
      throw new PageError(`${step} its content ${fault}`);
    } finally {
      deadline.end();
    }
  }

  /** Starts a thread ahead of the first task. */
  prepare(): void {
    const empty = { title: '', blocks: [] };
    this.run('diff', { before: empty, after: empty }, new AbortController().signal).catch(() => {});
  }

  #start(): Piscina {
    // Some of the parent's options, such as --input-type, would keep a thread from starting.
    const options = { execArgv: [], minThreads: 0, maxThreads: MOST_THREADS, idleTimeout: MINUTE, recordTiming: false };
    // A thread that dies while it is idle costs nothing, since the next task starts another.
    this.#threads ??= new Piscina({ ...options, filename: TASKS_FILE }).on('error', () => {});
    return this.#threads;
  }
}

/** A process's runs share one pool, whose idle threads end by themselves and never keep the process alive. */
export const THREAD_POOL: ThreadPool = new ThreadPool();
