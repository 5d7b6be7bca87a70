import { once } from 'node:events';
import { Worker } from 'bullmq';
import { counted } from '../model/counted.js';
import { within } from '../model/deadline.js';
import { FreshetError } from '../model/errors.js';
import { VERSION } from '../model/product.js';
import { Assignment, type CreateRenderer } from './assignment.js';
import type { Link } from './link.js';
import { describeStranger, Membership } from './membership.js';
import { type Card, type CoordinatorCalls, KEY_PREFIX, type VisitJob, type WorkerCalls } from './protocol.js';
import type { RedisAddress } from './redis.js';

export interface RenderWorkerOptions {
  readonly address: RedisAddress;
  readonly tabs: number;
  readonly createRenderer: CreateRenderer;
  readonly signal: AbortSignal;
  onReady(card: Card): void;
  notice(message: string): void;
}

/** A browser that hangs is left to end with the process. */
const TIME_TO_CLOSE = 4000;

/** Takes visits from its own BullMQ queue, for every coordinator on one Redis. */
export class RenderWorker {
  readonly #membership: Membership<WorkerCalls, CoordinatorCalls>;
  readonly #assignments = new Map<string, Assignment>();
  readonly #closing = new Set<Promise<unknown>>();
  readonly #broken = new AbortController();
  #jobs: Worker<VisitJob> | undefined;
  #isReady = false;

  constructor(private readonly options: RenderWorkerOptions) {
    const notice = (message: string): void => void (this.#isReady && options.notice(message));
    this.#membership = new Membership<WorkerCalls, CoordinatorCalls>(options.address, {
      role: 'worker',
      tabs: options.tabs,
      handlers: {
        prepare: async (from) => (await this.#assignmentFor(from))?.prepare(),
        rest: (from) => this.#assignments.get(from)?.rest(),
      },
      notice,
      linked: (link) => this.#takeJobs(link),
      peerCame: ({ id }) =>
        this.#assignments.set(id, new Assignment(id, this.#membership.link.calls, options.createRenderer)),
      peerWent: ({ id, name }) => {
        const assignment = this.#assignments.get(id) as Assignment;
        this.#assignments.delete(id);
        this.#close(assignment.close());
        notice(`Made ${counted(assignment.visits, 'visit')} for ${name}.`);
      },
    });
  }

  /** Until the signal fires. Rejects if it cannot join, or its browser does not start. */
  async run(): Promise<void> {
    const { signal, onReady } = this.options;
    const stopped = Promise.race([once(signal, 'abort'), once(this.#broken.signal, 'abort')]);
    try {
      await this.#membership.join(signal);
      const { card, others } = this.#membership.link;
      // Only a newcomer leaves for this, or one stray command could stop every worker.
      if (others[0] && others.every(({ version }) => version !== VERSION))
        throw new FreshetError('failure', `${describeStranger(others[0])}.`);
      this.#isReady = true;
      onReady(card);
      await stopped;
      this.#broken.signal.throwIfAborted();
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      await this.#jobs?.close(true);
      // The link must last until the browsers have handed their sessions back.
      for (const assignment of this.#assignments.values()) this.#close(assignment.close());
      await within(TIME_TO_CLOSE, Promise.allSettled(this.#closing)).catch(() => {});
      await this.#membership.leave();
    }
  }

  #takeJobs(link: Link<WorkerCalls, CoordinatorCalls>): void {
    const jobs = new Worker<VisitJob>(link.card.id, ({ data }) => this.#take(data), {
      connection: link.redis,
      prefix: KEY_PREFIX,
      concurrency: this.options.tabs,
      skipVersionCheck: true,
      // A lost visit is for its coordinator to send again, in its host's turn.
      skipStalledCheck: true,
    }).on('error', link.fail);
    this.#jobs = jobs;
    link.ended.then(() => this.#close(jobs.close(true)));
  }

  /** A visit that waits for its host makes room, since the host's turn may be with a job that is still queued. */
  async #take(job: VisitJob): Promise<void> {
    const assignment = await this.#assignmentFor(job.coordinator);
    if (!assignment) return;
    await new Promise<void>((makeRoom) =>
      assignment.carryOut(job, makeRoom).then(makeRoom, (error: unknown) => this.#broken.abort(error)),
    );
  }

  /** Undefined for a coordinator that has gone. */
  async #assignmentFor(id: string): Promise<Assignment | undefined> {
    await this.#membership.link.findPeer(id);
    return this.#assignments.get(id);
  }

  #close(closing: Promise<unknown>): void {
    const done = closing.catch(() => {}).finally(() => this.#closing.delete(done));
    this.#closing.add(done);
  }
}
