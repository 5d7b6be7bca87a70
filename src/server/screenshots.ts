import { HTTPException } from 'hono/http-exception';
import { FreshetError } from '../model/errors.js';
import type { Screenshot } from './answers.js';

const MOST_WAITING = 3;

/** Renders stored pages afresh for their screenshots, one at a time, since each takes a browser. */
export class Camera {
  readonly #stop = new AbortController();
  #turn: Promise<unknown> = Promise.resolve();
  #waiting = 0;

  constructor(
    private readonly storage: string,
    private readonly browser: string | undefined,
  ) {}

  take(url: string): Promise<Screenshot> {
    if (this.#waiting >= MOST_WAITING)
      throw new HTTPException(429, { message: 'Other screenshots are being taken; try again in a moment.' });
    this.#waiting++;
    const taken = this.#turn.then(() => this.#take(url)).finally(() => this.#waiting--);
    this.#turn = taken.catch(() => {});
    return taken;
  }

  async close(): Promise<void> {
    this.#stop.abort();
    await this.#turn;
  }

  async #take(url: string): Promise<Screenshot> {
    const { inspect } = await import('../engine/inspect.js');
    const { storage, browser } = this;
    const options = {
      storage,
      settings: { browser },
      headed: false,
      screenshot: 'bare',
      signal: this.#stop.signal,
    } as const;
    let reason = '';
    for await (const { screenshot, regions, pickable = [], error } of inspect([url], options)) {
      if (screenshot) return { image: `data:image/jpeg;base64,${screenshot.toString('base64')}`, regions, pickable };
      reason = error ?? reason;
    }
    throw new FreshetError('failure', `Could not load ${url}: ${reason}.`);
  }
}
