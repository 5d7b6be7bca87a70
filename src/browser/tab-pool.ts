import type { BrowserContext, Page } from 'playwright';
import { type Access, cookieSite, type Session, sessionOn, sitesOf } from '../model/access.js';
import type { Gateway } from '../network/gateway.js';
import { createHiddenPage, createPage } from './cdp.js';
import type { TabKind } from './host-profile.js';
import { trackFormulas } from './in-page/capture/formulas.js';
import { imitateAnimations, imitateFrames } from './in-page/imitate-frames.js';
import { answerer } from './in-page/toolkit.js';
import { trackListeners } from './in-page/track-listeners.js';
import { trackState } from './in-page/track-state.js';
import { trackTimers } from './in-page/track-timers.js';
import { scriptOf } from './isolated-world.js';
import type { LoadRequest } from './renderer.js';
import { Tab } from './tab.js';

const IMITATIONS = scriptOf(imitateFrames, answerer) + scriptOf(imitateAnimations);

/** The tabs of one browser context, which share their cookies, their cache and their gateway. */
export class TabPool {
  readonly #idle: Tab[] = [];
  readonly #signedInSites: Set<string>;
  readonly #visitedSites = new Set<string>();
  readonly #trackers: string;
  /** Turns false if this Chromium refuses to open a hidden tab. */
  #canHide = true;

  constructor(
    readonly context: BrowserContext,
    readonly gateway: Gateway | undefined,
    readonly access: Access,
    private readonly options: { readonly isObserved: boolean; readonly click: boolean },
  ) {
    this.#signedInSites = sitesOf(access.session);
    this.#trackers =
      scriptOf(trackTimers, answerer) +
      scriptOf(trackListeners, answerer, options.click) +
      scriptOf(trackFormulas, answerer) +
      scriptOf(trackState, answerer);
  }

  /** Prefers a tab whose app can route to the page, then one without an app, then the app that is nearest its restart. */
  async take(request: LoadRequest, wanted: TabKind): Promise<Tab> {
    const site = cookieSite(new URL(request.url).hostname);
    if (this.#signedInSites.has(site)) this.#visitedSites.add(site);
    const kind = this.options.isObserved || !this.#canHide ? 'window' : wanted;
    const fitting = this.#idle.filter(({ options }) => kind === 'either' || options.isHidden === (kind === 'hidden'));
    const fitness = ({ app }: Tab): number => (app ? (app.canGoTo(request) ? 2 : 0) + app.depth / 1000 : 1);
    for (const tab of fitting.sort((a, b) => fitness(b) - fitness(a))) {
      this.#idle.splice(this.#idle.indexOf(tab), 1);
      if (!tab.mustClose) return tab;
      this.release(tab);
    }
    return this.#open(kind);
  }

  release(tab: Tab): void {
    // A hung page may never answer the request to close, so nothing waits for that.
    if (tab.mustClose) tab.page.close().catch(() => {});
    else this.#idle.unshift(tab);
  }

  /** The current cookies and storage of the signed-in sites that were visited, which may have renewed them. */
  async session(): Promise<Session | undefined> {
    if (this.#visitedSites.size === 0) return undefined;
    // Reading local storage and IndexedDB opens a page for each origin, so it is done only if the sign-in uses them.
    const state = this.access.session.origins.length > 0 ? this.context.storageState({ indexedDB: true }) : undefined;
    const session = (await state) ?? { cookies: await this.context.cookies(), origins: [] };
    return sessionOn(session, (site) => this.#visitedSites.has(site));
  }

  async #open(kind: TabKind): Promise<Tab> {
    // Chromium opens a hidden tab only while another page is open.
    const hidden = kind !== 'window' && this.context.pages().length > 0 ? await this.#openHidden() : undefined;
    // Every other tab gets its own window, since a background tab gets about one frame a second.
    const page = hidden ?? (await createPage(this.context, { newWindow: true }));
    const options = { ...this.options, isHidden: !!hidden, access: this.access, proxyAuth: this.gateway?.auth };
    const [tab] = await Promise.all([
      Tab.open(page, options),
      page.addInitScript((hidden ? IMITATIONS : '') + this.#trackers),
    ]);
    return tab;
  }

  #openHidden(): Promise<Page | undefined> {
    return createHiddenPage(this.context).catch(() => {
      this.#canHide = false;
      return undefined;
    });
  }
}
