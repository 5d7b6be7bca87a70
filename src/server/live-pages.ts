import { HTTPException } from 'hono/http-exception';
import pLimit from 'p-limit';
import type { SeedPreview } from '../engine/preview.js';
import { Deadline } from '../model/deadline.js';
import { SECOND } from '../model/duration.js';
import { FreshetError } from '../model/errors.js';
import { LIMITS } from '../model/limits.js';
import { readTypedSeed } from '../model/range.js';
import type { WatchSettings } from '../model/watch.js';
import type { Screenshot } from './answers.js';

const MOST_WAITING = 3;

/** Renders pages afresh, for screenshots and previews. It takes one at a time, since each starts a browser. */
export class LivePages {
  readonly #stop = new AbortController();
  readonly #queue = pLimit(1);

  constructor(
    private readonly storage: string,
    private readonly browser: string | undefined,
  ) {}

  screenshot(url: string): Promise<Screenshot> {
    return this.#inTurn(() => this.#screenshot(url));
  }

  /** A caller who leaves frees the browser for the next. */
  preview(seed: string, settings: WatchSettings, hasLeft: AbortSignal): Promise<SeedPreview> {
    const [{ url }] = readTypedSeed(seed).choices;
    return this.#inTurn(async () => {
      const { previewSeed } = await import('../engine/preview.js');
      const deadline = new Deadline(LIMITS.seedPreviewMilliseconds, AbortSignal.any([this.#stop.signal, hasLeft]));
      const { storage, browser } = this;
      try {
        return await previewSeed(seed, { storage, browser, settings, signal: deadline.signal });
      } catch (error) {
        if (!deadline.signal.aborted) throw error;
        return { verdict: 'failed', url, reason: `not loaded within ${LIMITS.seedPreviewMilliseconds / SECOND} s` };
      } finally {
        deadline.end();
      }
    });
  }

  /** Resolves once the queue has drained. */
  close(): Promise<void> {
    this.#stop.abort();
    return this.#queue(() => {});
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.#queue.activeCount + this.#queue.pendingCount >= MOST_WAITING)
      throw new HTTPException(429, { message: 'Other pages are being loaded; try again in a moment.' });
    return this.#queue(work);
  }

  async #screenshot(url: string): Promise<Screenshot> {
    const { inspect } = await import('../engine/inspect.js');
    const options = { storage: this.storage, settings: { browser: this.browser }, signal: this.#stop.signal };
    let reason = '';
    for await (const page of inspect([url], { ...options, headed: false, screenshot: 'bare' })) {
      const { screenshot, regions, pickable = [], error } = page;
      if (screenshot) return { image: `data:image/jpeg;base64,${screenshot.toString('base64')}`, regions, pickable };
      reason = error ?? reason;
    }
    throw new FreshetError('failure', `Could not load ${url}: ${reason}.`);
  }
}
