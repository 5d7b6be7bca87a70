import { createRequire } from 'node:module';
import type { BrowserType } from 'playwright';

/** Loads Playwright when first needed. An `import` would also scan Playwright's bundle for its exports, which takes a third longer. */
export function playwrightChromium(): BrowserType {
  return (createRequire(import.meta.url)('playwright') as typeof import('playwright')).chromium;
}

/** Names the version, since npx would otherwise fetch the latest Playwright, whose Chromium this one does not look for. */
export function installCommand(): string {
  const { version } = createRequire(import.meta.url)('playwright/package.json') as { version: string };
  return `npx playwright@${version} install chromium`;
}
