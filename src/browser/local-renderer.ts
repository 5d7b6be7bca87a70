import type { Browser } from 'playwright';
import { Deadline, within } from '../model/deadline.js';
import { formatDuration } from '../model/duration.js';
import { FreshetError, messageOf } from '../model/errors.js';
import { failure, HOST_CLOSED, networkFailure } from '../model/failure.js';
import { keepRecent } from '../model/recent.js';
import { hostOf } from '../model/url.js';
import type { Network } from '../network/network.js';
import { Habits, type Placing } from './habits.js';
import { type BrowserOptions, launch } from './launch.js';
import type { Ending, LoadControl, LoadRequest, LoadResult, Renderer } from './renderer.js';
import type { Spotlight } from './spotlight.js';
import type { PageHook, Rendering, Tab } from './tab.js';
import { TabPool } from './tab-pool.js';

type Task = Pick<Rendering, 'request' | 'control' | 'habits'>;

const MOST_HOSTS_REMEMBERED = 1000;
const TAB_OPENING_TIMEOUT = 60_000;
const SESSION_TIMEOUT = 3000;

/** Visits pages in a local Chromium, which it starts when first needed and again if it dies. */
export class LocalRenderer implements Renderer {
  #browser: Promise<Browser> | undefined;
  /** Guarded pages and the others never share a context, since its connections take one way. */
  readonly #pools = new Map<boolean, Promise<TabPool>>();
  readonly #habitsByHost = new Map<string, Habits>();

  constructor(
    private readonly options: BrowserOptions,
    private readonly network: Network,
    private readonly onPage?: PageHook,
    private readonly spotlight?: Spotlight,
  ) {}

  async load(request: LoadRequest, control: LoadControl): Promise<LoadResult> {
    try {
      const habits = request.confirming ? new Habits() : this.#habitsOf(hostOf(request.url));
      const isDelicate = request.click || request.waitFor !== undefined;
      return await this.#visitIn(isDelicate ? 'window' : habits.placing, { request, control, habits });
    } catch (error) {
      control.signal.throwIfAborted();
      if (error instanceof FreshetError) throw error;
      return { ...failure(`the browser failed: ${messageOf(error)}`, 'page', 'browser'), via: 'render' };
    }
  }

  prepare(): void {
    this.#browser ??= this.#start();
    // The first visit tries again, and tells why not.
    this.#browser.catch(() => {});
  }

  async close(): Promise<void> {
    const browser = await this.#browser?.catch(() => undefined);
    for (const opening of this.#pools.values()) {
      const keeping = opening.then(async (pool) => {
        const session = await pool.session();
        if (session) this.network.credentials.keep(session, pool.access);
      });
      await within(SESSION_TIMEOUT, keeping).catch(() => {});
    }
    await browser?.close();
  }

  async #visitIn(placing: Placing, task: Task): Promise<LoadResult> {
    const { request, control, habits } = task;
    const { spotlight } = this;
    await spotlight?.clear();
    const [pool, tab] = await within(TAB_OPENING_TIMEOUT, this.#takeTab(request, placing), control.signal);
    const release = (): void => pool.release(tab);
    await spotlight?.hold(tab, request.url, release);
    const ending = await this.#render(tab, task).finally(() => spotlight ?? release());
    const { neededWindow, isHidden, wasRouted, wasAnswered, latency } = tab;
    if (ending.kind === 'page' || neededWindow) habits.drew(neededWindow, isHidden);
    if (neededWindow && isHidden) {
      control.onRequest();
      return (await control.awaitTurn()) ? this.#visitIn('window', task) : { ...HOST_CLOSED, via: 'render' };
    }
    if (wasRouted) return { ...ending, via: 'route', latency };
    // All that the browser knows is that the gateway hung up.
    const fault = ending.kind === 'failure' && !ending.status && !wasAnswered && pool.gateway?.faultOf(request.url);
    return { ...(fault ? networkFailure(fault) : ending), via: 'render', latency };
  }

  async #render(tab: Tab, { request, control, habits }: Task): Promise<Ending> {
    const deadline = new Deadline(request.timeout, control.signal);
    try {
      return await tab.render({ request, control, deadline, habits, onPage: this.onPage });
    } catch (error) {
      tab.isSpent = true;
      if (tab.wasRouted && !control.signal.aborted) return failure('the app hung or crashed', 'page', 'route');
      if (control.signal.aborted || !deadline.signal.aborted) throw error;
      const reason = `timed out after ${formatDuration(request.timeout)}`;
      return tab.wasAnswered ? failure(reason, 'page') : failure(reason, 'host', 'no-answer');
    } finally {
      deadline.end();
    }
  }

  async #takeTab(request: LoadRequest, placing: Placing): Promise<[TabPool, Tab]> {
    const { isGuarded } = request;
    const opening = this.#pools.get(isGuarded) ?? this.#openPool(isGuarded);
    this.#pools.set(isGuarded, opening);
    const forget = (): boolean => this.#pools.get(isGuarded) === opening && this.#pools.delete(isGuarded);
    const pool = await opening.catch((error: unknown) => {
      forget();
      throw error;
    });
    if (pool.access === this.network.credentials.access()) return [pool, await pool.take(request, placing)];
    // Someone has signed in again. The visits under way fail, and are tried again.
    if (forget()) await pool.context.close();
    return this.#takeTab(request, placing);
  }

  async #openPool(isGuarded: boolean): Promise<TabPool> {
    const { network, options } = this;
    this.#browser ??= this.#start();
    const [browser, gateway] = [await this.#browser, await network.gateway(isGuarded)];
    const isAttended = options.headed || this.spotlight !== undefined || this.onPage !== undefined;
    return TabPool.open(browser, options, gateway, network.credentials.access(), isAttended);
  }

  async #start(): Promise<Browser> {
    const forget = (): void => {
      this.#browser = undefined;
      this.#pools.clear();
    };
    try {
      return (await launch(this.options)).once('disconnected', forget);
    } catch (error) {
      forget();
      throw error;
    }
  }

  #habitsOf(host: string): Habits {
    const habits = this.#habitsByHost.get(host) ?? new Habits();
    keepRecent(this.#habitsByHost, host, habits, MOST_HOSTS_REMEMBERED);
    return habits;
  }
}
