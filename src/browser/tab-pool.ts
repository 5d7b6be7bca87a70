import type { Browser, BrowserContext } from 'playwright';
import { type Access, cookieSite, type Session, sessionOn, sitesOf } from '../model/access.js';
import type { Gateway } from '../network/gateway.js';
import type { Placing } from './habits.js';
import { type BrowserOptions, openContext } from './launch.js';
import type { LoadRequest } from './renderer.js';
import { Tab } from './tab.js';
import { Windows } from './windows.js';

/** The tabs of one browser context, which share their cookies, their cache and their way to the network. */
export class TabPool {
  readonly #idle: Tab[] = [];
  readonly #windows: Windows;
  readonly #signedInSites: Set<string>;
  readonly #visitedSites = new Set<string>();

  private constructor(
    readonly context: BrowserContext,
    readonly gateway: Gateway | undefined,
    readonly access: Access,
    private readonly isAttended: boolean,
  ) {
    this.#windows = new Windows(context);
    this.#signedInSites = sitesOf(access.session);
  }

  static async open(
    browser: Browser,
    options: BrowserOptions,
    gateway: Gateway | undefined,
    access: Access,
    isAttended: boolean,
  ): Promise<TabPool> {
    return new TabPool(await openContext(browser, options, gateway?.url, access.session), gateway, access, isAttended);
  }

  /** A tab whose app can take the route, else the one whose app is most worn. */
  async take(request: LoadRequest, wished: Placing): Promise<Tab> {
    const site = cookieSite(new URL(request.url).hostname);
    if (this.#signedInSites.has(site)) this.#visitedSites.add(site);
    const fitness = ({ app }: Tab): number => (app ? (app.canGoTo(request) ? 2 : 0) + app.depth / 1000 : 1);
    const placing = this.isAttended || !this.#windows.canHide ? 'window' : wished;
    const fitting = this.#idle.filter(({ isHidden }) => placing === 'either' || isHidden === (placing === 'hidden'));
    for (const tab of fitting.toSorted((a, b) => fitness(b) - fitness(a))) {
      this.#idle.splice(this.#idle.indexOf(tab), 1);
      if (!tab.isSpent) return tab;
      this.release(tab);
    }
    const passes = { access: this.access, proxyAuth: this.gateway?.auth };
    const hidden = placing === 'window' ? undefined : await this.#windows.openHidden();
    if (hidden) return Tab.open(hidden, passes, 'hidden');
    return Tab.open(await this.#windows.open(), passes, this.isAttended ? 'attended' : 'window');
  }

  release(tab: Tab): void {
    // A hung page may never answer the request to close, so nothing waits for that.
    if (tab.isSpent) tab.page.close().catch(() => {});
    else this.#idle.unshift(tab);
  }

  /** What the signed-in sites that were visited have made of the session, as they renew its cookies and tokens. */
  async session(): Promise<Session | undefined> {
    if (this.#visitedSites.size === 0) return undefined;
    // Local storage and IndexedDB take a page for each origin to read.
    const state = this.access.session.origins.length > 0 ? this.context.storageState({ indexedDB: true }) : undefined;
    const session = (await state) ?? { cookies: await this.context.cookies(), origins: [] };
    return sessionOn(session, (site) => this.#visitedSites.has(site));
  }
}
