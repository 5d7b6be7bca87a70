import { createRequire } from 'node:module';
import type { BrowserType } from 'playwright';

/** Loads Playwright when first needed. An `import` would also scan Playwright's bundle for its exports, which takes a third longer. */
export function playwrightChromium(): BrowserType {
  return (createRequire(import.meta.url)('playwright') as typeof import('playwright')).chromium;
}
