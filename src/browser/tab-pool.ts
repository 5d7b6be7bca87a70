import type { BrowserContext, Page } from 'playwright';
import {
  type Access,
  cookieSiteOf,
  mergeSessions,
  NO_SESSION,
  type Session,
  sessionOn,
  sitesOf,
} from '../model/access.js';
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

/**
 * The tabs behind one gateway. Each has a browser context of its own, so that no page sees what another has stored.
 * Only the tabs of signed-in sites share one, since a site may renew a sign-in on any page, and so do observed tabs.
 */
export class TabPool {
  readonly #idle: Tab[] = [];
  readonly #contexts = new Set<BrowserContext>();
  readonly #signedInSites: Set<string>;
  readonly #visitedSites = new Set<string>();
  readonly #trackers: string;
  readonly #scripted = new WeakSet<Tab>();
  /** The latest tab that ran steps, while someone may still look at it. */
  #lastScripted: Tab | undefined;
  #shared: Promise<BrowserContext> | undefined;
  /** Turns false if this Chromium refuses to open a hidden tab. */
  #canHide = true;

  constructor(
    private readonly openContext: (session: Session) => Promise<BrowserContext>,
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
    if (request.steps) return this.#openScripted(request.signsIn ? NO_SESSION : await this.#currentSession());
    const site = cookieSiteOf(request.url);
    if (this.#signedInSites.has(site)) this.#visitedSites.add(site);
    const sharesState = this.options.isObserved || this.#signedInSites.has(site);
    const kind = this.options.isObserved || !this.#canHide ? 'window' : wanted;
    const fitting = this.#idle.filter(
      ({ options }) =>
        options.sharesState === sharesState && (kind === 'either' || options.isHidden === (kind === 'hidden')),
    );
    const fitness = ({ app }: Tab): number => (app ? (app.canGoTo(request) ? 2 : 0) + app.depth / 1000 : 1);
    for (const tab of fitting.sort((a, b) => fitness(b) - fitness(a))) {
      this.#idle.splice(this.#idle.indexOf(tab), 1);
      if (!tab.mustClose) return tab;
      this.release(tab);
    }
    return this.#open(kind, sharesState);
  }

  release(tab: Tab): void {
    if (this.#scripted.has(tab)) {
      const spent = this.options.isObserved ? this.#lastScripted : tab;
      if (this.options.isObserved) this.#lastScripted = tab;
      spent?.page
        .context()
        .close()
        .catch(() => {});
      return;
    }
    // A hung page may never answer the request to close, so nothing waits for that.
    if (tab.mustClose) (tab.options.sharesState ? tab.page : tab.page.context()).close().catch(() => {});
    else this.#idle.unshift(tab);
  }

  /** The current cookies and storage of the signed-in sites that were visited, which may have renewed them. */
  async session(): Promise<Session | undefined> {
    const context = await this.#shared;
    if (!context || this.#visitedSites.size === 0) return undefined;
    // Reading local storage and IndexedDB opens a page for each origin, so it is done only if the sign-in uses them.
    const state = this.access.session.origins.length > 0 ? context.storageState({ indexedDB: true }) : undefined;
    const session = (await state) ?? { cookies: await context.cookies(), origins: [] };
    return sessionOn(session, (site) => this.#visitedSites.has(site));
  }

  /** This fails the loads that are under way. */
  async close(): Promise<void> {
    await Promise.allSettled([...this.#contexts].map((context) => context.close()));
  }

  async #open(kind: TabKind, sharesState: boolean): Promise<Tab> {
    if (sharesState) this.#shared ??= this.#newContext(this.access.session);
    const context = await (sharesState ? (this.#shared as Promise<BrowserContext>) : this.#newContext(NO_SESSION));
    // Chromium opens a hidden tab only while another page is open.
    const mayHide = kind !== 'window' && [...this.#contexts].some((one) => one.pages().length > 0);
    const hidden = mayHide ? await this.#openHidden(context) : undefined;
    // Every other tab gets its own window, since a background tab gets about one frame a second.
    const page = hidden ?? (await createPage(context, { newWindow: true }));
    const credentials = { access: this.access, proxyAuth: this.gateway?.auth };
    const [tab] = await Promise.all([
      Tab.open(page, { ...this.options, ...credentials, isHidden: !!hidden, sharesState }),
      page.addInitScript((hidden ? IMITATIONS : '') + this.#trackers),
    ]);
    return tab;
  }

  /** What steps pick must not show on other pages, nor at the next load, so their context serves one load. */
  async #openScripted(session: Session): Promise<Tab> {
    const page = await createPage(await this.#newContext(session), { newWindow: true });
    const credentials = { access: { ...this.access, session }, proxyAuth: this.gateway?.auth };
    const [tab] = await Promise.all([
      Tab.open(page, { ...credentials, isObserved: true, isHidden: false, sharesState: false }),
      page.addInitScript(this.#trackers),
    ]);
    this.#scripted.add(tab);
    return tab;
  }

  async #currentSession(): Promise<Session> {
    return mergeSessions(this.access.session, (await this.session()) ?? NO_SESSION);
  }

  async #newContext(session: Session): Promise<BrowserContext> {
    const context = await this.openContext(session);
    this.#contexts.add(context);
    return context.once('close', () => this.#contexts.delete(context));
  }

  #openHidden(context: BrowserContext): Promise<Page | undefined> {
    return createHiddenPage(context).catch(() => {
      this.#canHide = false;
      return undefined;
    });
  }
}
