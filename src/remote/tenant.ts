import type { Identity, LoadResult, Renderer } from '../browser/renderer.js';
import type { Access, Session } from '../model/access.js';
import { FreshetError, messageOf } from '../model/errors.js';
import { failure } from '../model/failure.js';
import { addressOf } from '../model/url.js';
import { Network } from '../network/network.js';
import type { BrowserSetup, CoordinatorCalls, LoadJob, WorkerCalls } from './protocol.js';
import type { Rpc } from './rpc.js';
import { toSentPage } from './sent-page.js';
import { receiveSecrets } from './wrapped-secrets.js';

export type CreateRenderer = (setup: BrowserSetup, network: Network) => Renderer;

const NO_ROOM = failure('Redis has no room for its snapshot; raise its maxmemory', 'page');

/** What a worker holds for one coordinator. Each has a browser of its own, so that runs share no cookies and no cache. */
export class Tenant {
  finishedLoads = 0;
  readonly #aborts = new Map<number, AbortController>();
  readonly #revisions = new WeakMap<Access, number>();
  /** Both by the identity's key. */
  readonly #setups = new Map<string, BrowserSetup>();
  readonly #identities = new Map<string, Identity>();
  #renderer: Renderer | undefined;
  #closing: Promise<unknown> | undefined;
  /** The two machines' clocks may differ, so each new `freshSince` is replaced by the local time at which it arrived. */
  #freshSince = { remote: 0, local: 0 };

  constructor(
    private readonly coordinator: string,
    private readonly rpc: Rpc<WorkerCalls, CoordinatorCalls>,
    private readonly createRenderer: CreateRenderer,
  ) {}

  /** Rejects only if this worker's browser does not start. Calls `onWait` when the load stalls, or waits for its host's turn. */
  async run(job: LoadJob, onWait: () => void): Promise<void> {
    const { signal } = this.#abortOf(job.loadId);
    const result = await this.#load(job, signal, onWait).catch((error: unknown): LoadResult => {
      if (error instanceof FreshetError) throw error;
      return { ...failure(`the worker failed: ${messageOf(error)}`, 'page', 'browser'), via: 'render' };
    });
    this.#aborts.delete(job.loadId);
    // Closing the browser fails its loads. They go unreported, so the coordinator sends them to another worker.
    if (signal.aborted || this.#closing) return;
    this.finishedLoads++;
    if (!(await this.#send(job.loadId, result))) await this.#send(job.loadId, { ...NO_ROOM, via: result.via });
  }

  /** Also works for a job that is still queued. */
  cancel(loadId: number): void {
    this.#abortOf(loadId).abort();
  }

  async startBrowser(): Promise<void> {
    const [renderer] = await this.#rendererFor('', 1);
    renderer.prepare();
  }

  async closeBrowser(): Promise<void> {
    await this.#renderer?.close();
  }

  close(): Promise<unknown> {
    for (const abort of this.#aborts.values()) abort.abort();
    const closeNetworks = (): Promise<unknown> =>
      Promise.all([...this.#identities.values()].map(({ network }) => network.close()));
    this.#closing ??= Promise.allSettled([this.closeBrowser().finally(closeNetworks)]);
    return this.#closing;
  }

  #send(loadId: number, result: LoadResult): Promise<boolean> {
    const { rpc, coordinator } = this;
    if (result.kind !== 'page' || !result.extraction) return rpc.notify(coordinator, 'finish', loadId, result);
    return rpc.notify(coordinator, 'finishRead', loadId, ...toSentPage(result));
  }

  #abortOf(loadId: number): AbortController {
    const abort = this.#aborts.get(loadId) ?? new AbortController();
    this.#aborts.set(loadId, abort);
    return abort;
  }

  async #load(job: LoadJob, signal: AbortSignal, onWait: () => void): Promise<LoadResult> {
    const { loadId, revision, request } = job;
    const { rpc, coordinator } = this;
    if (!addressOf(request.url)) return { ...failure('it is not a web URL', 'never'), via: 'render' };
    const [renderer, identity] = await this.#rendererFor(job.identity, revision);
    signal.throwIfAborted();
    if (request.freshSince > this.#freshSince.remote)
      this.#freshSince = { remote: request.freshSince, local: Date.now() };
    return renderer.load(
      { ...request, freshSince: this.#freshSince.local },
      {
        identity,
        signal,
        onRequest: () => rpc.notify(coordinator, 'onRequest', loadId),
        onStall: (isStalled) => {
          onWait();
          rpc.notify(coordinator, 'onStall', loadId, isStalled);
        },
        mayEnter: (url) => rpc.call(coordinator, 'mayEnter', loadId, url),
        secrets: () => receiveSecrets((publicKey) => rpc.call(coordinator, 'getSecrets', loadId, publicKey)),
        awaitTurn: () => {
          onWait();
          return rpc.call(coordinator, 'awaitTurn', loadId);
        },
      },
    );
  }

  async #rendererFor(key: string, revision: number): Promise<[Renderer, Identity]> {
    const latest = (): BrowserSetup | undefined => this.#setups.get(key);
    while ((latest()?.revision ?? 0) < revision) {
      const setup = await this.rpc.call(this.coordinator, 'getSetup', key);
      // The renderer would mistake a new object with the same credentials for a new sign-in.
      if (setup.revision > (latest()?.revision ?? 0)) this.#setups.set(key, setup);
      this.#revisions.set(setup.access, setup.revision);
    }
    if (this.#closing) throw new Error('the coordinator has left');
    const setup = latest() as BrowserSetup;
    const access = (): Access => (latest() as BrowserSetup).access;
    const keep = (session: Session, from: Access): void =>
      void this.rpc.notify(this.coordinator, 'keepSession', this.#revisions.get(from) ?? 0, session);
    const { emulation, click } = setup;
    // The coordinator decides which loads are guarded, and this machine's gateway enforces it.
    const identity = this.#identities.get(key) ?? {
      key,
      emulation,
      click,
      network: new Network({ access, keep }, false),
    };
    this.#identities.set(key, identity);
    this.#renderer ??= this.createRenderer(setup, identity.network);
    return [this.#renderer, identity];
  }
}
