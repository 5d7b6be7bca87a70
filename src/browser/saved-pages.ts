import { dirname, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { BrowserContext, Page, Route } from 'playwright';
import { Deadline } from '../model/deadline.js';
import { formatDuration } from '../model/duration.js';
import { messageOf } from '../model/errors.js';
import { type Failure, failure, pastLimit } from '../model/failure.js';
import { LIMITS } from '../model/limits.js';
import { ROBOT_NAME } from '../model/product.js';
import { CAPTURE_VERSION, type Snapshot } from '../model/snapshot.js';
import { CAPTURE_PARTS, type Captured, capture } from './in-page/capture/capture.js';
import { revealContent } from './in-page/reveal.js';
import { scriptOf } from './isolated-world.js';
import { type BrowserOptions, launchOffline } from './launch.js';
import { readSavedFile, type SavedFile } from './saved-file.js';

/** The sandbox also stops a meta refresh. */
const POLICY =
  "sandbox allow-same-origin; default-src 'none'; style-src 'unsafe-inline' file: data:; img-src file: data:";

export interface OpenedPage {
  readonly kind: 'page';
  readonly snapshot: Snapshot;
  /** Shows the file until the next one is opened. */
  readonly page: Page;
}

/** Opens files one at a time, with scripts and network off. Styles and images come only from a file's own folder. */
export class SavedPages {
  #context: BrowserContext | undefined;
  #page: Page | undefined;
  #current: { path: string; file: SavedFile } | undefined;

  constructor(private readonly options: BrowserOptions) {}

  /** Takes an absolute path. */
  async open(path: string, timeout: number, signal: AbortSignal): Promise<OpenedPage | Failure> {
    const file = readSavedFile(path);
    if (file.kind === 'failure') return file;
    this.#current = { path, file };
    const page = await this.#takePage();
    const deadline = new Deadline(timeout, signal);
    try {
      const url = pathToFileURL(path).href;
      await deadline.race(page.goto(url, { timeout: 0 }));
      await deadline.race(page.evaluate(revealContent));
      const json = await deadline.race(
        page.evaluate<string>(scriptOf(capture, null, LIMITS, ROBOT_NAME, ...CAPTURE_PARTS)),
      );
      const captured = JSON.parse(json) as Captured;
      if ('overLimit' in captured) return pastLimit(captured.overLimit);
      return {
        kind: 'page',
        page,
        snapshot: { ...captured, capture: CAPTURE_VERSION, url, status: 200, failedInputs: [] },
      };
    } catch (error) {
      signal.throwIfAborted();
      this.#page = undefined;
      page.close().catch(() => {});
      const timedOut = `timed out after ${formatDuration(timeout)}`;
      return failure(deadline.signal.aborted ? timedOut : `the browser failed: ${messageOf(error)}`, 'never');
    } finally {
      deadline.end();
    }
  }

  async close(): Promise<void> {
    await this.#context?.browser()?.close();
  }

  async #takePage(): Promise<Page> {
    if (this.#page) return this.#page;
    if (!this.#context?.browser()?.isConnected()) this.#context = await launchOffline(this.options);
    this.#page = await this.#context.newPage();
    await this.#page.route('**/*', (route) => this.#answer(route).catch(() => route.abort().catch(() => {})));
    return this.#page;
  }

  /** Rejects for a URL that is not a file, and the caller then aborts the request. */
  async #answer(route: Route): Promise<void> {
    const request = route.request();
    const path = fileURLToPath(request.url());
    if (path === this.#current?.path && request.isNavigationRequest()) {
      const { body, contentType } = this.#current.file;
      return route.fulfill({ body, contentType, headers: { 'content-security-policy': POLICY } });
    }
    const isBeside = this.#current && path.startsWith(dirname(this.#current.path) + sep);
    if (!isBeside || request.isNavigationRequest()) return route.abort();
    return route.continue();
  }
}
