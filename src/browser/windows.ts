import { randomUUID } from 'node:crypto';
import type { Browser, BrowserContext, CDPSession, Page } from 'playwright';
import { sayHidden } from './in-page/imitate-frames.js';

/** Playwright takes a hidden target for a page only while this is set. */
const TAKES_HIDDEN = 'PW_CHROMIUM_ATTACH_TO_OTHER';
const HIDDEN_TIMEOUT = 15_000;
let hiddenOpenings = 0;

/**
 * Opens each of a context's pages in a window of its own, since a tab behind another gets about one frame a second.
 * Or it opens one in none: that gets no frames at all, and costs Chromium half as much.
 */
export class Windows {
  #contextId: Promise<string | undefined> | undefined;
  /** A hidden page lasts as long as the session that made it. */
  #session: Promise<CDPSession> | undefined;
  /** False once the browser has refused. */
  canHide = true;

  constructor(private readonly context: BrowserContext) {
    context.once('close', () => void this.#session?.then((session) => session.detach()).catch(() => {}));
  }

  async open(): Promise<Page> {
    if (this.#contextId) {
      const id = await this.#contextId;
      return id === undefined ? this.context.newPage() : this.#create(id, { newWindow: true });
    }
    const opening = this.context.newPage();
    this.#contextId = opening.then((page) => this.#contextIdOf(page)).catch(() => undefined);
    await this.#contextId;
    return opening;
  }

  /** Undefined where that cannot be done. Chromium wants another page to be open. */
  async openHidden(): Promise<Page | undefined> {
    const id = await this.#contextId;
    if (id === undefined || this.context.pages().length === 0) return undefined;
    try {
      const page = await whileTakingHidden(() => this.#create(id, { hidden: true, background: true }, HIDDEN_TIMEOUT));
      await page.addInitScript(`(${sayHidden})()`);
      return page;
    } catch {
      this.canHide = false;
      return undefined;
    }
  }

  async #contextIdOf(page: Page): Promise<string | undefined> {
    const cdp = await this.context.newCDPSession(page);
    const { targetInfo } = await cdp.send('Target.getTargetInfo').finally(() => cdp.detach());
    return targetInfo.browserContextId;
  }

  async #create(browserContextId: string, how: object, timeout?: number): Promise<Page> {
    const url = `about:blank#${randomUUID()}`;
    this.#session ??= (this.context.browser() as Browser).newBrowserCDPSession();
    const session = await this.#session;
    const [page] = await Promise.all([
      this.context.waitForEvent('page', { predicate: (opened) => opened.url() === url, timeout }),
      session.send('Target.createTarget', { url, browserContextId, ...how }),
    ]);
    return page;
  }
}

/** Leaves the environment as it was, for a program that also uses Playwright itself. */
async function whileTakingHidden<Result>(work: () => Promise<Result>): Promise<Result> {
  if (hiddenOpenings === 0 && process.env[TAKES_HIDDEN]) return work();
  process.env[TAKES_HIDDEN] = '1';
  hiddenOpenings++;
  try {
    return await work();
  } finally {
    if (--hiddenOpenings === 0) delete process.env[TAKES_HIDDEN];
  }
}
