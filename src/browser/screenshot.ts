import type { Page } from 'playwright';
import { LIMITS } from '../model/limits.js';
import type { Region } from '../model/region.js';
import { drawOverlay } from './in-page/overlay.js';

/** Draws a page's regions over it and takes a screenshot. The overlay stays on the page. */
export async function screenshotOf(page: Page, regions: readonly Region[], type: 'png' | 'jpeg'): Promise<Buffer> {
  await page.evaluate(drawOverlay, { regions });
  const clip = { x: 0, y: 0, width: page.viewportSize()?.width ?? 0, height: LIMITS.screenshotHeight };
  return page.screenshot({ fullPage: true, clip, type, caret: 'initial' });
}
