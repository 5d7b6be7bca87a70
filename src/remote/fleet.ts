import type { Queue } from 'bullmq';
import type { LoadResult } from '../browser/renderer.js';
import { counted } from '../model/counted.js';
import { formatDuration, SECOND } from '../model/duration.js';
import { FreshetError } from '../model/errors.js';
import { LIMITS } from '../model/limits.js';
import type { Handlers } from './calls.js';
import type { Link } from './link.js';
import { describeStranger, Membership } from './membership.js';
import { Places } from './places.js';
import type { Card, CoordinatorCalls, VisitJob, WorkerCalls } from './protocol.js';
import type { RedisAddress } from './redis.js';
import { clearAway, queueOf } from './roster.js';

export interface FleetWorker {
  readonly card: Card;
  readonly link: Link<CoordinatorCalls, WorkerCalls>;
  readonly queue: Queue<VisitJob>;
  /** Fires when the worker, or the way to it, is gone. */
  readonly gone: AbortController;
  /** Those that it has finished for this run. */
  visits: number;
}

export interface FleetOptions {
  readonly address: RedisAddress;
  /** It waits for Redis and for workers however long that takes. */
  readonly isPatient: boolean;
  notice(message: string): void;
  /** Called when a worker has come. */
  onChange(): void;
}

interface Waiter {
  readonly host: string;
  resolve(worker: FleetWorker): void;
  reject(error: unknown): void;
}

/** The workers that a coordinator has, and the visits that wait for one. */
export class Fleet {
  readonly workers = new Map<string, FleetWorker>();
  readonly #membership: Membership<CoordinatorCalls, WorkerCalls>;
  readonly #places = new Places<FleetWorker>();
  readonly #waiters = new Set<Waiter>();
  #timer: NodeJS.Timeout | undefined;
  /** How long visits have waited in vain, by what they lacked. Only a finished visit ends such a spell. */
  #waited = { redis: 0, version: 0, worker: 0 };
  #hasSaidSo = false;

  constructor(
    private readonly options: FleetOptions,
    handlers: Handlers<CoordinatorCalls>,
  ) {
    this.#membership = new Membership(options.address, {
      role: 'coordinator',
      tabs: 0,
      handlers,
      notice: options.notice,
      peerCame: (card) => this.#came(card),
      peerWent: (card) => this.#went(card),
    });
  }

  get tabs(): number {
    return this.#places.tabs;
  }

  async join(signal: AbortSignal): Promise<void> {
    signal.addEventListener('abort', () => this.#dismissWaiters(signal.reason));
    await this.#membership.join(signal);
    const { size } = this.workers;
    if (size > 0) this.options.notice(`Using ${counted(size, 'worker')}, with ${counted(this.tabs, 'tab')}.`);
    this.#timer = setInterval(() => this.#countWait(), SECOND);
  }

  async leave(): Promise<void> {
    clearInterval(this.#timer);
    await this.#membership.leave();
  }

  /** Takes a tab, if one is free now. */
  take(host: string): FleetWorker | undefined {
    return this.#places.take(host);
  }

  /** Takes a tab once one is free. Rejects when the run stops, or has waited too long for any worker. */
  wait(host: string): Promise<FleetWorker> {
    this.#sayIfAlone();
    return new Promise((resolve, reject) => {
      this.#waiters.add({ host, resolve, reject });
      this.#seatWaiters();
    });
  }

  /** Takes what the visit came to, unless it was lost. */
  release(worker: FleetWorker, host: string, result: LoadResult | undefined): void {
    if (result) {
      worker.visits++;
      // A server that answers, even with a refusal, has spoken to all workers.
      const isMiss = result.kind === 'failure' && result.retry === 'host' && !result.status;
      if (this.#places.noteConnection(worker, host, !isMiss) && isMiss)
        this.options.notice(
          `The worker ${worker.card.name} gets no answer from ${host} (${result.reason}); trying the others.`,
        );
      this.#waited = { redis: 0, version: 0, worker: 0 };
    }
    this.#places.release(worker);
    this.#seatWaiters();
  }

  #came(card: Card): void {
    const { link } = this.#membership;
    const worker = { card, link, queue: queueOf(link.redis, card.id), gone: new AbortController(), visits: 0 };
    this.workers.set(card.id, worker);
    this.#places.add(worker, card.tabs);
    this.#hasSaidSo = false;
    // Those that were there at the start are told of together.
    if (this.#timer) this.options.notice(`The worker ${card.name} has joined, with ${counted(card.tabs, 'tab')}.`);
    this.#seatWaiters();
    this.options.onChange();
  }

  #went({ id, name }: Card): void {
    const worker = this.workers.get(id) as FleetWorker;
    const { link, queue, card } = worker;
    this.workers.delete(id);
    this.#places.remove(worker);
    worker.gone.abort();
    queue.close().catch(() => {});
    this.#seatWaiters();
    if (!link.isUp) return;
    this.options.notice(`The worker ${name} has left.`);
    // A job may have been added after the worker cleared its own queue away.
    clearAway(link.redis, card).catch(link.fail);
  }

  #seatWaiters(): void {
    for (const waiter of this.#waiters) {
      const worker = this.#places.take(waiter.host);
      if (!worker) continue;
      this.#waiters.delete(waiter);
      waiter.resolve(worker);
    }
  }

  #sayIfAlone(): void {
    if (this.#hasSaidSo || this.workers.size > 0 || !this.#membership.link.isUp) return;
    this.#hasSaidSo = true;
    const { label } = this.options.address;
    this.options.notice(`Waiting for a worker on Redis at ${label}; start one with "freshet worker --redis URL".`);
  }

  #countWait(): void {
    if (this.#waiters.size === 0 || this.workers.size > 0) return;
    this.#sayIfAlone();
    if (this.options.isPatient) return;
    const { link, trouble, address } = this.#membership;
    const [stranger] = link.others;
    const [lack, patience, sentence] = !link.isUp
      ? (['redis', LIMITS.redisOutageMilliseconds, `Redis at ${address.label} is not back (${trouble})`] as const)
      : stranger
        ? (['version', LIMITS.redisOutageMilliseconds, describeStranger(stranger)] as const)
        : ([
            'worker',
            LIMITS.workerWaitMilliseconds,
            `No worker came to Redis at ${address.label} in ${formatDuration(LIMITS.workerWaitMilliseconds)}`,
          ] as const);
    this.#waited[lack] += SECOND;
    if (this.#waited[lack] >= patience)
      this.#dismissWaiters(new FreshetError('failure', `${sentence}. Nothing is lost; the same command resumes.`));
  }

  #dismissWaiters(error: unknown): void {
    for (const { reject } of this.#waiters) reject(error);
    this.#waiters.clear();
  }
}
