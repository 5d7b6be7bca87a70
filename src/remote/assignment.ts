import { setMaxListeners } from 'node:events';
import type { LoadResult, Renderer } from '../browser/renderer.js';
import type { Access } from '../model/access.js';
import { FreshetError, messageOf } from '../model/errors.js';
import { failure } from '../model/failure.js';
import { addressOf } from '../model/url.js';
import { Network } from '../network/network.js';
import type { Calls } from './calls.js';
import type { Brief, CoordinatorCalls, VisitJob, WorkerCalls } from './protocol.js';

export type CreateRenderer = (brief: Brief, network: Network) => Renderer;

const NO_ROOM = failure('Redis has no room for its snapshot; raise its maxmemory', 'page');

/** A worker's work for one coordinator, in a browser of its own, so that runs share no cookie and no cache. */
export class Assignment {
  /** Those that have finished. */
  visits = 0;
  readonly #stop = new AbortController();
  readonly #briefings = new WeakMap<Access, number>();
  #brief: Brief | undefined;
  #closing: Promise<unknown> | undefined;
  #asking: Promise<Brief> | undefined;
  #tools: { renderer: Renderer; network: Network } | undefined;
  /** The two machines' clocks may differ, so a pass begins here when word of it comes. */
  #freshSince = { there: 0, here: 0 };

  constructor(
    private readonly coordinator: string,
    private readonly calls: Calls<WorkerCalls, CoordinatorCalls>,
    private readonly createRenderer: CreateRenderer,
  ) {
    setMaxListeners(0, this.#stop.signal);
  }

  /** Rejects only if this worker's browser does not start. `onWait` is called when the visit waits for its host. */
  async carryOut(job: VisitJob, onWait: () => void): Promise<void> {
    const result = await this.#visit(job, onWait).catch((error: unknown): LoadResult => {
      if (error instanceof FreshetError) throw error;
      return { ...failure(`the worker failed: ${messageOf(error)}`, 'page', 'browser'), via: 'render' };
    });
    // Closing the browser fails its visits, which are for another worker to make.
    if (this.#stop.signal.aborted) return;
    this.visits++;
    const end = (ending: LoadResult): Promise<boolean> => this.calls.tell(this.coordinator, 'ended', job.visit, ending);
    if (!(await end(result))) await end({ ...NO_ROOM, via: result.via });
  }

  async prepare(): Promise<void> {
    (await this.#visitorFor(1)).prepare();
  }

  async rest(): Promise<void> {
    await this.#tools?.renderer.close();
  }

  close(): Promise<unknown> {
    this.#stop.abort();
    this.#closing ??= Promise.allSettled([this.rest().finally(() => this.#tools?.network.close())]);
    return this.#closing;
  }

  async #visit({ visit, briefing, request }: VisitJob, onWait: () => void): Promise<LoadResult> {
    const { calls, coordinator } = this;
    if (!addressOf(request.url)) return { ...failure('it is no web URL', 'never'), via: 'render' };
    const renderer = await this.#visitorFor(briefing);
    if (request.freshSince > this.#freshSince.there) this.#freshSince = { there: request.freshSince, here: Date.now() };
    return renderer.load(
      { ...request, freshSince: this.#freshSince.here },
      {
        signal: this.#stop.signal,
        onRequest: () => calls.tell(coordinator, 'requested', visit),
        mayEnter: (url) => calls.ask(coordinator, 'mayEnter', visit, url),
        awaitTurn: () => {
          onWait();
          return calls.ask(coordinator, 'awaitTurn', visit);
        },
      },
    );
  }

  async #visitorFor(briefing: number): Promise<Renderer> {
    while (!this.#brief || this.#brief.briefing < briefing) {
      this.#asking ??= this.calls.ask(this.coordinator, 'brief');
      const brief = await this.#asking.finally(() => {
        this.#asking = undefined;
      });
      // A new object for the same credentials would be taken for a new sign-in.
      if (brief.briefing !== this.#brief?.briefing) this.#brief = brief;
      this.#briefings.set(brief.access, brief.briefing);
    }
    this.#stop.signal.throwIfAborted();
    this.#tools ??= this.#createTools(this.#brief);
    return this.#tools.renderer;
  }

  #createTools(brief: Brief): { renderer: Renderer; network: Network } {
    // Whether a visit is guarded is the coordinator's to say, and this machine's gateway then holds it to that.
    const network = new Network(
      {
        access: () => (this.#brief ?? brief).access,
        keep: (session, from) => this.calls.tell(this.coordinator, 'keep', this.#briefings.get(from) ?? 0, session),
      },
      false,
    );
    return { network, renderer: this.createRenderer(brief, network) };
  }
}
