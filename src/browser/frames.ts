import { LIMITS } from '../model/limits.js';
import { ROBOT_NAME } from '../model/product.js';
import { siteOf } from '../model/url.js';
import type { Cdp } from './cdp.js';
import { capture } from './in-page/capture.js';
import { settle } from './settle.js';
import type { Stage } from './stage.js';
import { World } from './world.js';

function isDrawn(this: Element): boolean {
  return this.clientWidth > 20 && this.clientHeight > 20;
}

function leaveSnapshot(this: Element, json: string): void {
  Object.assign(this, { freshetFrame: JSON.parse(json) });
}

/** A tab's frames that are of the page's site but of another origin, which the page's own snapshot cannot enter. */
export class ForeignFrames {
  readonly #urls = new Map<string, string>();
  #top = '';

  constructor(
    private readonly cdp: Cdp,
    topId: string,
  ) {
    cdp.on('Page.frameNavigated', ({ frame: { id, parentId, url } }) => {
      if (id === topId) {
        this.#top = url;
        this.#urls.clear();
      } else if (parentId === topId && url.startsWith('http')) this.#urls.set(id, url);
    });
    cdp.on('Page.frameDetached', ({ frameId }) => this.#urls.delete(frameId));
  }

  /** Takes each one's snapshot, and leaves it on its element for in-page/capture.ts. */
  async capture(stage: Stage): Promise<void> {
    const frames = [...this.#urls].filter(
      ([, url]) => new URL(url).origin !== new URL(this.#top).origin && siteOf(url) === siteOf(this.#top),
    );
    const limits = { ...LIMITS, elementsPerPage: LIMITS.elementsPerFrame as number };
    const captureOne = async (id: string): Promise<void> => {
      if (!(await stage.world.callOnOwner(id, isDrawn))) return;
      const world = new World(this.cdp, id);
      const isNavigating = (): boolean => {
        if (!this.#urls.has(id)) throw new Error('the frame is gone');
        return false;
      };
      await settle({ ...stage, world, isNavigating });
      const json = await world.call(capture, limits as typeof LIMITS, ROBOT_NAME);
      if (json && !json.startsWith('{"overLimit"')) await stage.world.callOnOwner(id, leaveSnapshot, json);
    };
    // A frame may be taken away at any moment, which costs the page nothing.
    await Promise.allSettled(frames.slice(0, LIMITS.framesPerPage).map(([id]) => captureOne(id)));
  }
}
