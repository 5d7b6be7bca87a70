import { HTTPException } from 'hono/http-exception';
import pLimit from 'p-limit';
import { FreshetError } from '../model/errors.js';
import type { Screenshot } from './answers.js';

const MOST_WAITING = 3;

/** Renders stored pages afresh for their screenshots, one at a time, since each starts a browser. */
export class Screenshots {
  readonly #stop = new AbortController();
  readonly #queue = pLimit(1);

  constructor(
    private readonly storage: string,
    private readonly browser: string | undefined,
  ) {}

  take(url: string): Promise<Screenshot> {
    if (this.#queue.activeCount + this.#queue.pendingCount >= MOST_WAITING)
      throw new HTTPException(429, { message: 'Other screenshots are being taken; try again in a moment.' });
    return this.#queue(() => this.#take(url));
  }

  /** Resolves once the queue has drained. */
  close(): Promise<void> {
    this.#stop.abort();
    return this.#queue(() => {});
  }

  async #take(url: string): Promise<Screenshot> {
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
