import type { Page } from 'playwright';
import { LIMITS } from '../model/limits.js';
import { type Cdp, mutePlaywright, openCdp } from './cdp.js';
import { forgetAddress } from './in-page/route.js';
import { freezeStorage } from './in-page/side-effects.js';
import { shiftClock } from './in-page/track-state.js';
import { ReplyLog } from './inputs/reply-log.js';
import { Interceptor, type TabCredentials } from './interceptor.js';
import { IsolatedWorld, scriptOf } from './isolated-world.js';
import type { LoadRequest } from './renderer.js';
import { RequestTracker } from './request-tracker.js';
import type { RunningApp } from './running-app.js';
import { TabState } from './tab-state.js';

/** Gets each settled page before its snapshot is taken. What it does to the page is stored. */
export type PageHook = (page: Page) => void | Promise<void>;

export interface TabOptions extends TabCredentials {
  readonly isHidden: boolean;
  /** A person, a trace or a hook uses the page through Playwright. */
  readonly isObserved: boolean;
  /** Other tabs use its cookies and storage too, so they are never cleared. */
  readonly sharesState: boolean;
}

const REPLY_BUFFERS = { maxTotalBufferSize: 40_000_000, maxResourceBufferSize: 20_000_000 };

/** A browser tab and the state that it keeps from one load to the next. page-load.ts makes the loads. */
export class Tab {
  readonly requests: RequestTracker;
  readonly replies: ReplyLog;
  readonly world: IsolatedWorld;
  readonly interceptor: Interceptor;
  readonly state: TabState | undefined;
  /** The URL of the document, and those of its child frames by frame id. */
  url = '';
  readonly frameUrls = new Map<string, string>();
  app: RunningApp | undefined;
  /** The tab must not be used again: it may hang, leak, or still run what a click started. */
  mustClose = false;
  onCrash: ((error: Error) => void) | undefined;
  #freshSince = 0;
  #isCacheOff = false;
  #loads = 0;

  private constructor(
    readonly page: Page,
    readonly cdp: Cdp,
    readonly frameId: string,
    readonly options: TabOptions,
  ) {
    this.requests = new RequestTracker(cdp);
    this.replies = new ReplyLog(cdp, frameId);
    this.world = new IsolatedWorld(cdp, frameId);
    this.interceptor = new Interceptor(cdp, frameId, options, (error) => this.onCrash?.(error));
    this.state = options.sharesState ? undefined : new TabState(cdp, this.world, options.access.session.cookies);
    const crash = (reason: string): void => {
      this.mustClose = true;
      this.onCrash?.(new Error(reason));
    };
    page.on('crash', () => crash('the tab crashed'));
    page.on('close', () => crash('the tab was closed'));
    page.on('dialog', (box) => void (box.type() === 'beforeunload' ? box.accept() : box.dismiss()).catch(() => {}));
    page.on('popup', (popup) => void popup.close().catch(() => {}));
    this.#watchWorkers();
    cdp.on('Page.frameDetached', (frame) => this.frameUrls.delete(frame.frameId));
    cdp.on('Page.frameNavigated', ({ frame: { id, parentId, url } }) => {
      if (parentId === frameId && url.startsWith('http')) this.frameUrls.set(id, url);
      if (id !== frameId) return;
      this.url = url;
      this.frameUrls.clear();
      this.world.reset();
      this.app = undefined;
    });
  }

  static async open(page: Page, options: TabOptions): Promise<Tab> {
    const cdp = await openCdp(page);
    const { frameTree } = await cdp.send('Page.getFrameTree');
    const tab = new Tab(page, cdp, frameTree.frame.id, options);
    await Promise.all([
      options.isObserved || mutePlaywright(page),
      cdp.send('Page.enable'),
      cdp.send('Network.enable', REPLY_BUFFERS),
      tab.interceptor.enable({ blocksWrites: false }),
    ]);
    return tab;
  }

  /** Sets the state, the cache and the clock for a full load. */
  async prepare({ url, freshSince, confirming, clockShift, allowedWrites }: LoadRequest): Promise<void> {
    this.app = undefined;
    this.mustClose ||= ++this.#loads >= LIMITS.loadsInOneTab;
    // Navigating between two hash routes of one document would load nothing.
    if (url.includes('#') && this.page.url().split('#', 1)[0] === url.split('#', 1)[0])
      await this.world.call(forgetAddress);
    await this.state?.reset();
    if (freshSince > this.#freshSince) {
      this.#freshSince = freshSince;
      await this.cdp.send('Network.clearBrowserCache');
    }
    if (this.#isCacheOff !== confirming) await this.cdp.send('Network.setCacheDisabled', { cacheDisabled: confirming });
    this.#isCacheOff = confirming;
    if (!clockShift) return;
    // Nothing that the page makes of the false time may be saved or sent.
    this.mustClose = true;
    await this.interceptor.enable({ blocksWrites: true, allowedWrites });
    const source = scriptOf(shiftClock, clockShift) + (this.state ? '' : scriptOf(freezeStorage));
    await this.cdp.send('Page.addScriptToEvaluateOnNewDocument', { source });
  }

  /** A worker whose code the page holds, and which asks for nothing, adds no input. Only Playwright sees a worker's requests. */
  #watchWorkers(): void {
    const { page, replies, requests, options } = this;
    page.on('worker', (worker) => {
      if (this.state) this.state.hadWorker = true;
      if (options.isObserved || !worker.url().startsWith('blob:')) replies.noteUnexplained('runs a worker');
    });
    if (options.isObserved) return;
    page.on(
      'websocket',
      () => page.workers().length > 0 && replies.noteUnexplained('runs a worker that listens to a socket'),
    );
    page.on('request', (request) => {
      if (page.workers().length === 0 || !request.url().startsWith('http')) return;
      replies.noteUnexplained('runs a worker that makes requests');
      requests.waitFor(
        request.url(),
        request.response().then((response) => response?.finished()),
      );
    });
  }
}
