import type { BrowserOptions } from '../browser/launch.js';
import type { LoadControl, LoadRequest, LoadResult, Renderer } from '../browser/renderer.js';
import { within } from '../model/deadline.js';
import { MINUTE, SECOND } from '../model/duration.js';
import { failure, HOST_CLOSED } from '../model/failure.js';
import { hostOf } from '../model/url.js';
import type { Credentials } from '../network/network.js';
import { BrowserSetups } from './browser-setups.js';
import { Fleet, type FleetOptions, type FleetWorker, type SentLoad } from './fleet.js';
import { fromSentPage } from './sent-page.js';
import { wrapSecrets } from './wrapped-secrets.js';

/** A page whose load is lost this often may itself be crashing the workers or Redis, so it counts as a failed try. */
const MAX_LOSSES = 3;
/** Added to a load's timeout before its job counts as dropped by Redis. The job may be queued behind other runs' jobs. */
const GRACE = 10 * MINUTE;
const CLOSE_TIMEOUT = 4 * SECOND;

/** Sends loads to workers, and sends one again if its worker or Redis goes away. */
export class RemoteRenderer implements Renderer {
  readonly fleet: Fleet;
  readonly #setups: BrowserSetups;
  #lastId = 0;

  constructor(options: FleetOptions, browser: BrowserOptions, credentials: Credentials) {
    this.#setups = new BrowserSetups(browser, credentials);
    const sent = (worker: string, id: number): SentLoad | undefined => this.fleet.workers.get(worker)?.loads.get(id);
    this.fleet = new Fleet(options, {
      onRequest: (from, id) => sent(from, id)?.control.onRequest(),
      onStall: (from, id, isStalled) => sent(from, id)?.onStall(isStalled),
      mayEnter: (from, id, url) => sent(from, id)?.control.mayEnter(url) ?? false,
      awaitTurn: (from, id) => sent(from, id)?.control.awaitTurn() ?? false,
      getSecrets: async (from, id, publicKey) => {
        const secrets = await sent(from, id)?.control.secrets?.();
        if (!secrets) throw new Error('the load has ended');
        return wrapSecrets(secrets, publicKey);
      },
      finish: (from, id, result) => sent(from, id)?.finish(result),
      finishRead: (from, id, ...page) => sent(from, id)?.finish(fromSentPage(...page)),
      getSetup: (_, identity) => this.#setups.current(identity),
      keepSession: (_, revision, session) => this.#setups.keepSession(revision, session),
    });
  }

  async load(request: LoadRequest, control: LoadControl): Promise<LoadResult> {
    const { fleet } = this;
    const host = hostOf(request.url);
    for (let losses = 0; losses < MAX_LOSSES; losses++) {
      control.signal.throwIfAborted();
      const free = losses === 0 ? fleet.take(host) : undefined;
      const reserving = free ? Promise.resolve(free) : fleet.wait(host, control.signal);
      let result: LoadResult | undefined;
      try {
        // A load gives up its host's turn while it waits for a tab, because the load in that tab may need the turn.
        const [worker, hasTurn] = await Promise.all([reserving, free !== undefined || control.awaitTurn(reserving)]);
        if (!hasTurn) return { ...HOST_CLOSED, via: 'render' };
        control.signal.throwIfAborted();
        if (fleet.workers.get(worker.card.id) !== worker) continue;
        result = await this.#send(worker, request, control);
      } finally {
        reserving.then((worker) => fleet.release(worker, host, result)).catch(() => {});
      }
      if (result) return result;
      // The worker may have sent its request without being able to say so.
      control.onRequest();
    }
    control.signal.throwIfAborted();
    return { ...failure('each time, its worker or Redis went away', 'page', 'browser'), via: 'render' };
  }

  prepare(): void {
    for (const [id, { channel }] of this.fleet.workers) channel.rpc.notify(id, 'startBrowser');
  }

  async close(): Promise<void> {
    // Browsers hand their session back as they close. Without a session, there is nothing to wait for.
    const { hasSession } = this.#setups;
    const closing = [...this.fleet.workers].map(([id, { channel }]) =>
      hasSession ? channel.rpc.call(id, 'closeBrowser') : void channel.rpc.notify(id, 'closeBrowser'),
    );
    await within(CLOSE_TIMEOUT, Promise.allSettled(closing)).catch(() => {});
  }

  /** Resolves to undefined if the load is lost or aborted. */
  #send(worker: FleetWorker, request: LoadRequest, control: LoadControl): Promise<LoadResult | undefined> {
    const { card, channel, jobs, loads } = worker;
    const loadId = ++this.#lastId;
    if (control.identity) this.#setups.add(control.identity);
    const identity = control.identity?.key ?? '';
    const { revision } = this.#setups.current(identity);
    let endStall: (() => void) | undefined;
    const onStall = (isStalled: boolean): void => {
      endStall?.();
      endStall = isStalled ? this.fleet.stall(worker, hostOf(request.url)) : undefined;
      control.onStall?.(isStalled);
    };
    const finished = new Promise<LoadResult | undefined>((finish) => loads.set(loadId, { control, onStall, finish }));
    jobs.add({ coordinator: channel.self.id, loadId, identity, revision, request }).catch(channel.fail);
    return within(2 * request.timeout + GRACE, finished, control.signal)
      .catch(() => void channel.rpc.notify(card.id, 'cancel', loadId))
      .finally(() => {
        loads.delete(loadId);
        endStall?.();
      });
  }
}
