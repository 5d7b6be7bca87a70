import type { BrowserOptions } from '../browser/launch.js';
import type { LoadControl, LoadRequest, LoadResult, Renderer } from '../browser/renderer.js';
import { sitesOf } from '../model/access.js';
import { within } from '../model/deadline.js';
import { MINUTE, SECOND } from '../model/duration.js';
import { failure, HOST_CLOSED } from '../model/failure.js';
import { hostOf } from '../model/url.js';
import type { Credentials } from '../network/network.js';
import { Briefs } from './briefs.js';
import { Fleet, type FleetOptions, type FleetWorker } from './fleet.js';

/** A page that is lost so often may be what brings the workers or Redis down. It then counts as a failed try. */
const MOST_LOSSES = 3;
/** Beyond a visit's own deadlines, for a job that Redis has dropped. It may also have waited behind other runs' jobs. */
const GRACE = 10 * MINUTE;
const TIME_TO_REST = 4 * SECOND;

/** Has workers make the visits. It alone knows which are under way, and sends one again if its worker or Redis goes. */
export class RemoteRenderer implements Renderer {
  readonly fleet: Fleet;
  readonly #briefs: Briefs;
  readonly #underWay = new Map<number, { control: LoadControl; end(result: LoadResult | undefined): void }>();
  #visits = 0;

  constructor(
    options: FleetOptions,
    browser: BrowserOptions,
    private readonly credentials: Credentials,
  ) {
    this.#briefs = new Briefs(browser, credentials);
    const controlOf = (visit: number): LoadControl | undefined => this.#underWay.get(visit)?.control;
    this.fleet = new Fleet(options, {
      requested: (_, visit) => controlOf(visit)?.onRequest(),
      mayEnter: (_, visit, url) => controlOf(visit)?.mayEnter(url) ?? false,
      awaitTurn: (_, visit) => controlOf(visit)?.awaitTurn() ?? false,
      ended: (_, visit, result) => this.#underWay.get(visit)?.end(result),
      brief: () => this.#briefs.current(),
      keep: (_, briefing, session) => this.#briefs.keep(briefing, session),
    });
  }

  async load(request: LoadRequest, control: LoadControl): Promise<LoadResult> {
    const { fleet } = this;
    const host = hostOf(request.url);
    for (let losses = 0; losses < MOST_LOSSES; losses++) {
      control.signal.throwIfAborted();
      const free = losses === 0 ? fleet.take(host) : undefined;
      const seated = free ? Promise.resolve(free) : fleet.wait(host);
      // A turn is not held without a tab, since a visit that has the tab may need one more turn.
      const [worker, mayGo] = await Promise.all([seated, free !== undefined || control.awaitTurn(seated)]);
      let result: LoadResult | undefined;
      try {
        if (!mayGo) return { ...HOST_CLOSED, via: 'render' };
        control.signal.throwIfAborted();
        if (worker.gone.signal.aborted) continue;
        result = await this.#send(worker, request, control);
      } finally {
        fleet.release(worker, host, result);
      }
      if (result) return result;
      // The request may have left without word of it.
      control.onRequest();
    }
    control.signal.throwIfAborted();
    return { ...failure('each time, its worker or Redis went away', 'page', 'browser'), via: 'render' };
  }

  prepare(): void {
    for (const { link, card } of this.fleet.workers.values()) link.calls.tell(card.id, 'prepare');
  }

  async close(): Promise<void> {
    // Only a session is worth waiting for, since the browsers hand it back as they close.
    const hasSession = sitesOf(this.credentials.access().session).size > 0;
    const resting = [...this.fleet.workers.values()].map(({ link: { calls }, card }) =>
      hasSession ? calls.ask(card.id, 'rest') : void calls.tell(card.id, 'rest'),
    );
    await within(TIME_TO_REST, Promise.allSettled(resting)).catch(() => {});
  }

  /** Undefined if the visit is lost, or the run has stopped. */
  #send(
    { link, queue, gone }: FleetWorker,
    request: LoadRequest,
    control: LoadControl,
  ): Promise<LoadResult | undefined> {
    const visit = ++this.#visits;
    const { briefing } = this.#briefs.current();
    const signals = [gone.signal, control.signal];
    return new Promise((resolve) => {
      const lose = (): void => end(undefined);
      const timer = setTimeout(lose, Math.min(2 * request.timeout + GRACE, 2 ** 31 - 1));
      const end = (result: LoadResult | undefined): void => {
        clearTimeout(timer);
        for (const signal of signals) signal.removeEventListener('abort', lose);
        this.#underWay.delete(visit);
        resolve(result);
      };
      for (const signal of signals) signal.addEventListener('abort', lose);
      this.#underWay.set(visit, { control, end });
      queue.add('visit', { coordinator: link.card.id, visit, briefing, request }).catch(link.fail);
    });
  }
}
