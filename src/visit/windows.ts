import { randomUUID } from 'node:crypto';
import type { Browser, BrowserContext, Page } from 'playwright';

/** Opens each of a context's pages in a window of its own. A tab behind another gets about one frame a second. */
export class Windows {
  #contextId: Promise<string | undefined> | undefined;

  constructor(private readonly context: BrowserContext) {}

  async open(): Promise<Page> {
    if (this.#contextId) return this.#openBeside(await this.#contextId);
    const opening = this.context.newPage();
    this.#contextId = opening.then((page) => this.#contextIdOf(page)).catch(() => undefined);
    await this.#contextId;
    return opening;
  }

  async #contextIdOf(page: Page): Promise<string | undefined> {
    const cdp = await this.context.newCDPSession(page);
    const { targetInfo } = await cdp.send('Target.getTargetInfo').finally(() => cdp.detach());
    return targetInfo.browserContextId;
  }

  async #openBeside(browserContextId: string | undefined): Promise<Page> {
    if (browserContextId === undefined) return this.context.newPage();
    const url = `about:blank#${randomUUID()}`;
    const cdp = await (this.context.browser() as Browser).newBrowserCDPSession();
    const [page] = await Promise.all([
      this.context.waitForEvent('page', (opened) => opened.url() === url),
      cdp.send('Target.createTarget', { url, browserContextId, newWindow: true }).finally(() => cdp.detach()),
    ]);
    return page;
  }
}
