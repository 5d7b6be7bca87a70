import type { Locator, Page } from 'playwright';
import { LIMITS } from '../model/limits.js';
import type { Region } from '../model/region.js';
import { patternOf, type Secrets } from '../model/secrets.js';
import { drawOverlay } from './in-page/overlay.js';

/** Draws a page's regions over it and takes a screenshot. The overlay stays on the page. */
export async function screenshotOf(
  page: Page,
  regions: readonly Region[],
  type: 'png' | 'jpeg',
  secrets: Secrets = {},
): Promise<Buffer> {
  await page.evaluate(drawOverlay, { regions });
  const clip = { x: 0, y: 0, width: page.viewportSize()?.width ?? 0, height: LIMITS.screenshotHeight };
  return page.screenshot({ fullPage: true, clip, type, caret: 'initial', mask: masksFor(page, secrets) });
}

/** Covers the text that shows a secret, and every field, since one may have been typed there. */
function masksFor(page: Page, secrets: Secrets): Locator[] {
  const values = Object.values(secrets);
  if (values.length === 0) return [];
  const pattern = new RegExp(patternOf(values).source, 'i');
  return page.frames().flatMap((frame) => [frame.getByText(pattern), frame.locator('input, textarea, select')]);
}
