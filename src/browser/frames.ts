import { LIMITS } from '../model/limits.js';
import { ROBOT_NAME } from '../model/product.js';
import { siteOf } from '../model/url.js';
import { CAPTURE_PARTS, capture } from './in-page/capture/capture.js';
import { IsolatedWorld } from './isolated-world.js';
import type { PageContext } from './page-context.js';
import { settle } from './settle.js';

function isVisible(this: Element): boolean {
  return this.clientWidth > 20 && this.clientHeight > 20;
}

function storeSnapshot(this: Element, json: string): void {
  Object.assign(this, { freshetFrame: JSON.parse(json) });
}

/**
 * Captures the frames that belong to the page's site but have another origin, which the page's own snapshot cannot read.
 * Each result is stored on the frame's element, where in-page/capture/capture.ts picks it up.
 */
export async function captureFrames(context: PageContext): Promise<void> {
  const { cdp, frameUrls, url: top } = context.tab;
  const frames = [...frameUrls].filter(
    ([, url]) => new URL(url).origin !== new URL(top).origin && siteOf(url) === siteOf(top),
  );
  const limits = { ...LIMITS, elementsPerPage: LIMITS.elementsPerFrame as number };
  const captureOne = async (id: string): Promise<void> => {
    if (!(await context.world.callOnIframe(id, isVisible))) return;
    const world = new IsolatedWorld(cdp, id);
    const isNavigating = (): boolean => {
      if (!frameUrls.has(id)) throw new Error('the frame is gone');
      return false;
    };
    await settle({ ...context, world, isNavigating });
    const json = await world.call(capture, limits as typeof LIMITS, ROBOT_NAME, ...CAPTURE_PARTS);
    if (json && !json.startsWith('{"overLimit"')) await context.world.callOnIframe(id, storeSnapshot, json);
  };
  // A frame may be removed at any moment, which must not fail the page.
  await Promise.allSettled(frames.slice(0, LIMITS.framesPerPage).map(([id]) => captureOne(id)));
}
