import type { Browser, BrowserContext } from 'playwright';
import QuickLRU from 'quick-lru';
import type { Session } from '../model/access.js';
import { within } from '../model/deadline.js';
import { FreshetError, messageOf } from '../model/errors.js';
import { failure, HOST_CLOSED, networkFailure } from '../model/failure.js';
import type { Secrets } from '../model/secrets.js';
import { hostOf } from '../model/url.js';
import type { Network } from '../network/network.js';
import { HostProfile, type TabKind } from './host-profile.js';
import { type BrowserOptions, launch, openContext } from './launch.js';
import { PageLoad } from './page-load.js';
import { redacted } from './redaction.js';
import type { Identity, LoadControl, LoadRequest, LoadResult, Renderer } from './renderer.js';
import { signInWith } from './sign-in.js';
import type { Spotlight } from './spotlight.js';
import { StepRunner } from './steps.js';
import type { PageHook, Tab } from './tab.js';
import { TabPool } from './tab-pool.js';

const TAB_OPENING_TIMEOUT = 60_000;
const SESSION_TIMEOUT = 3000;
/** Each pool keeps its idle tabs, and a storage may have an identity for each of its watches. */
const MOST_POOLS = 6;

interface OpenPool {
  readonly identity: Identity;
  readonly opening: Promise<TabPool>;
  loads: number;
}

/** Loads pages in a local Chromium, which it starts when first needed and again if it dies. */
export class LocalRenderer implements Renderer {
  #browser: Promise<Browser> | undefined;
  /** By identity and `isGuarded`, since a gateway is set for a whole browser context. The latest used is last. */
  readonly #pools = new Map<string, OpenPool>();
  readonly #ownIdentity: Identity;
  readonly #profiles = new QuickLRU<string, HostProfile>({ maxSize: 1000 });
  readonly #firstPages = new HostProfile();

  constructor(
    private readonly options: BrowserOptions,
    network: Network,
    private readonly onPage?: PageHook,
    private readonly spotlight?: Spotlight,
  ) {
    this.#ownIdentity = { key: '', network, emulation: options.emulation, click: options.click ?? false };
  }

  async load(request: LoadRequest, control: LoadControl): Promise<LoadResult> {
    const secrets = (request.variables?.length && (await control.secrets?.())) || {};
    return redacted(await this.#load(request, control, secrets), request.url, secrets);
  }

  async #load(request: LoadRequest, control: LoadControl, secrets: Secrets): Promise<LoadResult> {
    try {
      const host = hostOf(request.url);
      if (!this.#profiles.has(host)) this.#profiles.set(host, new HostProfile(this.#firstPages));
      // A confirming load relies on nothing that was learned, so it gets a window and waits for everything.
      const profile =
        request.confirming || request.steps ? new HostProfile() : (this.#profiles.get(host) as HostProfile);
      const kind = request.click || request.waitFor !== undefined ? 'window' : profile.tabKind;
      return await this.#loadIn(kind, request, control, profile, secrets);
    } catch (error) {
      control.signal.throwIfAborted();
      if (error instanceof FreshetError) throw error;
      return { ...failure(`the browser failed: ${messageOf(error)}`, 'page', 'browser'), via: 'render' };
    }
  }

  prepare(): void {
    // If this fails, the first load tries again and reports the error.
    this.#launch().catch(() => {});
  }

  async close(): Promise<void> {
    const browser = await this.#browser?.catch(() => undefined);
    for (const pool of this.#pools.values()) await keepSession(pool);
    await browser?.close();
  }

  async #loadIn(
    kind: TabKind,
    request: LoadRequest,
    control: LoadControl,
    profile: HostProfile,
    secrets: Secrets,
  ): Promise<LoadResult> {
    const { spotlight } = this;
    await spotlight?.clear();
    const taking = this.#takeTab(request, kind, control.identity ?? this.#ownIdentity);
    const [pool, tab, release] = await within(TAB_OPENING_TIMEOUT, taking, control.signal).catch((error: unknown) => {
      // The tab may still open after the wait for it has ended.
      taking.then(([, , releaseLate]) => releaseLate()).catch(() => {});
      throw error;
    });
    // A trace has all that is typed, sent and shown.
    await spotlight?.hold(tab, request.url, release, !request.signsIn && !request.variables?.length);
    const runner = request.steps && new StepRunner(tab.page, request.steps, secrets, this.options.headed);
    if (runner && request.signsIn)
      return {
        ...(await signInWith(tab, runner, request, control).finally(() => spotlight ?? release())),
        via: 'render',
      };
    const load = new PageLoad(tab, request, control, profile, runner);
    const outcome = await load.run(this.onPage).finally(() => spotlight ?? release());
    const { neededWindow, wasRouted, wasAnswered, latency } = load;
    if (outcome.kind === 'page' || neededWindow) profile.notePage(neededWindow, tab.options.isHidden);
    if (neededWindow && tab.options.isHidden) {
      control.onRequest();
      if (!(await control.awaitTurn())) return { ...HOST_CLOSED, via: 'render' };
      return this.#loadIn('window', request, control, profile, secrets);
    }
    if (wasRouted) return { ...outcome, via: 'route', latency };
    // The browser saw only that the gateway hung up. The gateway knows why.
    const code = outcome.kind === 'failure' && !outcome.status && !wasAnswered && pool.gateway?.faultOf(request.url);
    return { ...(code ? networkFailure(code) : outcome), via: 'render', latency };
  }

  async #takeTab(
    request: LoadRequest,
    kind: TabKind,
    identity: Identity,
  ): Promise<[TabPool, Tab, release: () => void]> {
    const key = `${request.isGuarded} ${identity.key}`;
    const open = this.#pools.get(key) ?? { identity, opening: this.#openPool(identity, request.isGuarded), loads: 0 };
    const forget = (): boolean => this.#pools.get(key) === open && this.#pools.delete(key);
    forget();
    this.#pools.set(key, open);
    open.loads++;
    this.#closeSparePool();
    try {
      const pool = await open.opening.catch((error: unknown) => {
        forget();
        throw error;
      });
      if (pool.access === identity.network.credentials.access()) {
        const tab = await pool.take(request, kind);
        open.loads++;
        const release = (): void => {
          open.loads--;
          pool.release(tab);
        };
        return [pool, tab, release];
      }
      // The user has signed in again. Closing the old context fails its loads, which are then retried.
      if (forget()) await pool.close();
      return await this.#takeTab(request, kind, identity);
    } finally {
      open.loads--;
    }
  }

  #closeSparePool(): void {
    const [key, spare] = (this.#pools.size > MOST_POOLS && [...this.#pools].find(([, { loads }]) => loads === 0)) || [];
    if (!key || !spare) return;
    this.#pools.delete(key);
    keepSession(spare)
      .then(async () => (await spare.opening).close())
      .catch(() => {});
  }

  async #openPool({ network, emulation, click }: Identity, isGuarded: boolean): Promise<TabPool> {
    const { headed } = this.options;
    const [browser, gateway] = [await this.#launch(), await network.gateway(isGuarded)];
    const access = network.credentials.access();
    const open = (session: Session): Promise<BrowserContext> => openContext(browser, emulation, gateway, session);
    const isObserved = headed || this.spotlight !== undefined || this.onPage !== undefined;
    return new TabPool(open, gateway, access, { isObserved, click });
  }

  #launch(): Promise<Browser> {
    if (this.#browser) return this.#browser;
    const forget = (): void => {
      this.#browser = undefined;
      this.#pools.clear();
    };
    this.#browser = launch(this.options).then((browser) => browser.once('disconnected', forget));
    this.#browser.catch(forget);
    return this.#browser;
  }
}

/** Saves the sign-ins that sites have renewed. */
async function keepSession({ identity, opening }: OpenPool): Promise<void> {
  const saving = opening.then(async (pool) => {
    const session = await pool.session();
    if (session) identity.network.credentials.keep(session, pool.access);
  });
  await within(SESSION_TIMEOUT, saving).catch(() => {});
}
