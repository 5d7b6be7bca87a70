import { once } from 'node:events';
import { Worker } from 'bullmq';
import { counted } from '../model/counted.js';
import { within } from '../model/deadline.js';
import { FreshetError } from '../model/errors.js';
import { VERSION } from '../model/product.js';
import type { Channel } from './channel.js';
import { describeMismatch, Membership } from './membership.js';
import { type CoordinatorCalls, KEY_PREFIX, type LoadJob, type Member, type WorkerCalls } from './protocol.js';
import type { RedisAddress } from './redis.js';
import { type CreateRenderer, Tenant } from './tenant.js';

export interface RenderWorkerOptions {
  readonly address: RedisAddress;
  readonly tabs: number;
  readonly createRenderer: CreateRenderer;
  readonly signal: AbortSignal;
  onReady(self: Member): void;
  notice(message: string): void;
}

/** A browser that takes longer to close is left to end with the process. */
const CLOSE_TIMEOUT = 4000;

/** Takes loads from its own BullMQ queue, for every coordinator on one Redis. */
export class RenderWorker {
  readonly #membership: Membership<WorkerCalls, CoordinatorCalls>;
  readonly #tenants = new Map<string, Tenant>();
  readonly #closing = new Set<Promise<unknown>>();
  readonly #broken = new AbortController();
  #jobs: Worker<LoadJob> | undefined;
  #isReady = false;

  constructor(private readonly options: RenderWorkerOptions) {
    const notice = (message: string): void => void (this.#isReady && options.notice(message));
    this.#membership = new Membership<WorkerCalls, CoordinatorCalls>(options.address, {
      role: 'worker',
      tabs: options.tabs,
      handlers: {
        startBrowser: async (from) => (await this.#tenantFor(from))?.startBrowser(),
        cancel: async (from, loadId) => (await this.#tenantFor(from))?.cancel(loadId),
        closeBrowser: (from) => this.#tenants.get(from)?.closeBrowser(),
      },
      notice,
      onChannel: (channel) => this.#takeJobs(channel),
      onJoin: ({ id }) => this.#tenants.set(id, new Tenant(id, this.#membership.channel.rpc, options.createRenderer)),
      onLeave: ({ id, name }) => {
        const tenant = this.#tenants.get(id) as Tenant;
        this.#tenants.delete(id);
        this.#close(tenant.close());
        notice(`Made ${counted(tenant.finishedLoads, 'visit')} for ${name}.`);
      },
    });
  }

  /** Runs until the signal fires. Rejects if the worker cannot join, or its browser does not start. */
  async run(): Promise<void> {
    const { signal, onReady } = this.options;
    const stopped = Promise.race([once(signal, 'abort'), once(this.#broken.signal, 'abort')]);
    try {
      await this.#membership.join(signal);
      const { self, others } = this.#membership.channel;
      // Only a starting worker exits for a mismatch. Otherwise one command of another version would stop all workers.
      if (others[0] && others.every(({ version }) => version !== VERSION))
        throw new FreshetError('failure', `${describeMismatch(others[0])}.`);
      this.#isReady = true;
      onReady(self);
      await stopped;
      this.#broken.signal.throwIfAborted();
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      await this.#jobs?.close(true);
      // The channel must last until the browsers have handed their sessions back.
      for (const tenant of this.#tenants.values()) this.#close(tenant.close());
      await within(CLOSE_TIMEOUT, Promise.allSettled(this.#closing)).catch(() => {});
      await this.#membership.leave();
    }
  }

  #takeJobs(channel: Channel<WorkerCalls, CoordinatorCalls>): void {
    const jobs = new Worker<LoadJob>(channel.self.id, ({ data }) => this.#take(data), {
      connection: channel.redis,
      prefix: KEY_PREFIX,
      concurrency: this.options.tabs,
      skipVersionCheck: true,
      // The coordinator resends a lost load itself, so that the host's delay is kept.
      skipStalledCheck: true,
    }).on('error', channel.fail);
    this.#jobs = jobs;
    channel.ended.then(() => this.#close(jobs.close(true)));
  }

  /** A load frees its BullMQ slot while it waits for its host's turn, because a queued job may hold that turn. So does one that stalls. */
  async #take(job: LoadJob): Promise<void> {
    const tenant = await this.#tenantFor(job.coordinator);
    if (!tenant) return;
    await new Promise<void>((freeSlot) =>
      tenant.run(job, freeSlot).then(freeSlot, (error: unknown) => this.#broken.abort(error)),
    );
  }

  /** Returns undefined for a coordinator that has left. */
  async #tenantFor(id: string): Promise<Tenant | undefined> {
    await this.#membership.channel.discover(id);
    return this.#tenants.get(id);
  }

  #close(closing: Promise<unknown>): void {
    const done = closing.catch(() => {}).finally(() => this.#closing.delete(done));
    this.#closing.add(done);
  }
}
