import type { Queue } from 'bullmq';
import type { LoadControl, LoadResult } from '../browser/renderer.js';
import { Batcher } from '../model/batcher.js';
import { counted } from '../model/counted.js';
import { formatDuration, SECOND } from '../model/duration.js';
import { FreshetError } from '../model/errors.js';
import { LIMITS } from '../model/limits.js';
import type { Channel } from './channel.js';
import { LoadBalancer } from './load-balancer.js';
import { describeMismatch, Membership } from './membership.js';
import type { CoordinatorCalls, LoadJob, Member, WorkerCalls } from './protocol.js';
import type { RedisAddress } from './redis.js';
import { addJobs, queueOf, removeMember } from './roster.js';
import type { Handlers } from './rpc.js';

export interface SentLoad {
  readonly control: LoadControl;
  onStall(isStalled: boolean): void;
  /** Takes undefined if the load is lost. */
  finish(result: LoadResult | undefined): void;
}

export interface FleetWorker {
  readonly card: Member;
  readonly channel: Channel<CoordinatorCalls, WorkerCalls>;
  readonly queue: Queue<LoadJob>;
  /** Adds jobs to the queue. Those of one moment go in one write. */
  readonly jobs: Batcher<LoadJob, unknown>;
  readonly loads: Map<number, SentLoad>;
  /** How many loads it has finished for this run. */
  visits: number;
}

export interface FleetOptions {
  readonly address: RedisAddress;
  /** The run waits for Redis and for workers without a time limit. */
  readonly isPatient: boolean;
  notice(message: string): void;
  /** Called when a worker joins. */
  onChange(): void;
}

/** A coordinator's workers, and the loads that wait for a free tab. */
export class Fleet {
  readonly workers = new Map<string, FleetWorker>();
  readonly #membership: Membership<CoordinatorCalls, WorkerCalls>;
  readonly #balancer = new LoadBalancer<FleetWorker>();
  readonly #waiters = new Set<{ host: string; resolve(worker: FleetWorker): void; reject(error: unknown): void }>();
  /** How long loads have waited without any worker, for each cause. Only a finished load resets it. */
  readonly #waited = new Map<string, number>();
  #timer: NodeJS.Timeout | undefined;
  #hasSaidEmpty = false;

  constructor(
    private readonly options: FleetOptions,
    handlers: Handlers<CoordinatorCalls>,
  ) {
    this.#membership = new Membership(options.address, {
      role: 'coordinator',
      tabs: 0,
      handlers,
      notice: options.notice,
      onJoin: (worker) => this.#add(worker),
      onLeave: (worker) => this.#remove(worker),
    });
  }

  get tabs(): number {
    return this.#balancer.tabs;
  }

  async join(signal: AbortSignal): Promise<void> {
    await this.#membership.join(signal);
    const { size } = this.workers;
    if (size > 0) this.options.notice(`Using ${counted(size, 'worker')}, with ${counted(this.tabs, 'tab')}.`);
    this.#timer = setInterval(() => this.#checkWaitLimit(), SECOND);
  }

  async leave(): Promise<void> {
    clearInterval(this.#timer);
    await this.#membership.leave();
  }

  /** Reserves a tab, if one is free now. */
  take(host: string): FleetWorker | undefined {
    return this.#balancer.take(host);
  }

  /** Reserves a tab once one is free. Rejects when the signal fires, or when the run has had no worker for too long. */
  wait(host: string, signal: AbortSignal): Promise<FleetWorker> {
    this.#sayIfEmpty();
    let abort: () => void;
    return new Promise<FleetWorker>((resolve, reject) => {
      signal.throwIfAborted();
      const waiter = { host, resolve, reject };
      abort = () => this.#waiters.delete(waiter) && reject(signal.reason);
      signal.addEventListener('abort', abort);
      this.#waiters.add(waiter);
      this.#serveWaiters();
    }).finally(() => signal.removeEventListener('abort', abort));
  }

  /** Lets other hosts have one more of a worker's tabs, until the function that it returns is called. */
  stall(worker: FleetWorker, host: string): () => void {
    const end = this.#balancer.stall(worker, host);
    this.#serveWaiters();
    return end;
  }

  /** Frees a tab. `result` is undefined if the load was lost or aborted. */
  release(worker: FleetWorker, host: string, result: LoadResult | undefined): void {
    if (result) {
      worker.visits++;
      // An error status is no miss, since the server would give any other worker the same.
      const isMiss = result.kind === 'failure' && result.retry === 'host' && !result.status;
      if (this.#balancer.noteConnection(worker, host, !isMiss) && isMiss)
        this.options.notice(
          `The worker ${worker.card.name} gets no answer from ${host} (${result.reason}); trying the others.`,
        );
      this.#waited.clear();
    }
    this.#balancer.release(worker);
    this.#serveWaiters();
  }

  #add(card: Member): void {
    const { channel } = this.#membership;
    const queue = queueOf(channel.redis, card.id);
    // A worker that has left must not get a queue again.
    const jobs = new Batcher<LoadJob, unknown>((batch) =>
      this.workers.get(card.id) === worker ? addJobs(channel.redis, card, queue, batch) : [],
    );
    const worker: FleetWorker = { card, channel, queue, jobs, loads: new Map(), visits: 0 };
    this.workers.set(card.id, worker);
    this.#balancer.add(worker, card.tabs);
    this.#hasSaidEmpty = false;
    // `join` announces the workers that were there at the start in one message.
    if (this.#timer) this.options.notice(`The worker ${card.name} has joined, with ${counted(card.tabs, 'tab')}.`);
    this.#serveWaiters();
    this.options.onChange();
  }

  #remove({ id, name }: Member): void {
    const worker = this.workers.get(id) as FleetWorker;
    const { channel, queue, card, loads } = worker;
    this.workers.delete(id);
    this.#balancer.remove(worker);
    for (const { finish } of loads.values()) finish(undefined);
    queue.close().catch(() => {});
    this.#serveWaiters();
    if (!channel.isUp) return;
    this.options.notice(`The worker ${name} has left.`);
    // A job may have been added after the worker deleted its own queue.
    removeMember(channel.redis, card).catch(channel.fail);
  }

  #serveWaiters(): void {
    for (const waiter of this.#waiters) {
      const worker = this.take(waiter.host);
      if (!worker) continue;
      this.#waiters.delete(waiter);
      waiter.resolve(worker);
    }
  }

  #sayIfEmpty(): void {
    if (this.#hasSaidEmpty || this.workers.size > 0 || !this.#membership.channel.isUp) return;
    this.#hasSaidEmpty = true;
    const { label } = this.options.address;
    this.options.notice(`Waiting for a worker on Redis at ${label}; start one with "freshet worker --redis URL".`);
  }

  #checkWaitLimit(): void {
    if (this.#waiters.size === 0 || this.workers.size > 0) return;
    this.#sayIfEmpty();
    const [cause, limit, message] = this.#whyEmpty();
    const waited = (this.#waited.get(cause) ?? 0) + SECOND;
    this.#waited.set(cause, waited);
    if (this.options.isPatient || waited < limit) return;
    const error = new FreshetError('failure', `${message}. Nothing is lost; the same command resumes.`);
    for (const { reject } of this.#waiters) reject(error);
    this.#waiters.clear();
  }

  #whyEmpty(): [cause: string, limit: number, message: string] {
    const { channel, lastError, address } = this.#membership;
    const { redisOutageMilliseconds: outage, workerWaitMilliseconds: wait } = LIMITS;
    if (!channel.isUp) return ['redis', outage, `Redis at ${address.label} is not back (${lastError})`];
    if (channel.others[0]) return ['version', outage, describeMismatch(channel.others[0])];
    return ['worker', wait, `No worker came to Redis at ${address.label} in ${formatDuration(wait)}`];
  }
}
