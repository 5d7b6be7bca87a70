import type { Cookie } from '../model/access.js';
import type { Cdp } from './cdp.js';
import { haltPage } from './in-page/side-effects.js';
import type { IsolatedWorld } from './isolated-world.js';

const STORAGE_TYPES = 'local_storage,indexeddb,cache_storage,file_systems';

/** The cookies and storage of a tab that has a browser context to itself. */
export class TabState {
  /** The origin of each document that the tab has shown since it was last cleared, frames included. */
  #origins: string[] = [];
  #hasCookies = false;
  /** A worker may have stored something, which its page does not know of. */
  hadWorker = false;

  constructor(
    private readonly cdp: Cdp,
    private readonly world: IsolatedWorld,
    /** A page may lead to a site where the user is signed in. */
    private readonly signedIn: readonly Cookie[],
  ) {
    cdp.on('Page.frameNavigated', ({ frame: { url } }) => {
      if (url.startsWith('http')) this.#origins.push(new URL(url).origin);
    });
    cdp.on('Network.responseReceivedExtraInfo', ({ headers }) => {
      this.#hasCookies ||= Object.keys(headers).some((name) => name.toLowerCase() === 'set-cookie');
    });
  }

  /** Leaves what a new browser would have: the sign-in, and nothing that a page has stored. */
  async reset(): Promise<void> {
    const { cdp } = this;
    // The page lives on until the next one arrives, and must not store anything meanwhile.
    const isClean = this.#origins.length === 0 || ((await this.world.call(haltPage)) && this.#origins.length === 1);
    const origins = isClean && !this.hadWorker ? [] : [...new Set(this.#origins)];
    const hasCookies = this.#hasCookies || origins.length > 0;
    [this.#origins, this.#hasCookies, this.hadWorker] = [[], false, false];
    await Promise.all([
      hasCookies && cdp.send('Network.clearBrowserCookies'),
      ...origins.map((origin) => cdp.send('Storage.clearDataForOrigin', { origin, storageTypes: STORAGE_TYPES })),
    ]);
    const cookies = this.signedIn.map(({ expires, ...cookie }) => ({ ...cookie, ...(expires > 0 && { expires }) }));
    if (cookies.length > 0) await cdp.send('Network.setCookies', { cookies });
  }
}
