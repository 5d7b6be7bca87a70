import { existsSync } from 'node:fs';
import { afterAll, beforeAll, expect } from 'vitest';

/** These test tabs, windows, the network guard or a visible browser, so they run the browser that users get. */
const NEEDS_FULL_BROWSER = /test.(browser|engine.guard|cli.(commands|debugging|login))\b/;

// Chromium's headless shell is the same engine without toolbars or profiles, and halves the cost of a small crawl.
// The other tests use it where Debian's package is installed, unless FRESHET_BROWSER names a browser.
const SHELL = '/usr/lib/chromium/chromium-headless-shell';
if (existsSync(SHELL) && !process.env.FRESHET_BROWSER) {
  beforeAll(() => {
    if (!NEEDS_FULL_BROWSER.test(expect.getState().testPath)) process.env.FRESHET_BROWSER = SHELL;
  });
  afterAll(() => void delete process.env.FRESHET_BROWSER);
}
