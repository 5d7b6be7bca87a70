import type { BrowserContext } from 'playwright';
import { FreshetError, messageOf } from '../model/errors.js';
import { userAgent } from '../model/product.js';
import { trackTimers } from './in-page/track-timers.js';

export interface BrowserOptions {
  readonly executablePath: string;
  readonly headed: boolean;
  /** A pause on each settled page, in milliseconds. */
  readonly slowMo: number;
}

const QUIET = ['--disable-background-networking', '--disable-component-update', '--disable-sync'];
const WITHOUT_IMAGES_AND_FONTS = ['--blink-settings=imagesEnabled=false', '--disable-remote-fonts'];

/** Refuses a visible browser where there is no screen. */
export function checkDisplay(): void {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new FreshetError(
      'failure',
      'There is no display for --headed; leave it out, or run the command under xvfb-run.',
    );
  }
}

/** Starts Chromium. It is driven over a pipe, and exits when that closes, so not even `kill -9` leaves it behind. */
export async function launch({ executablePath, headed }: BrowserOptions): Promise<BrowserContext> {
  const { chromium } = await import('playwright');
  const browser = await chromium
    .launch({
      executablePath,
      headless: !headed,
      args: headed ? QUIET : [...QUIET, ...WITHOUT_IMAGES_AND_FONTS],
      // Chromium has no sandbox for root.
      chromiumSandbox: process.getuid?.() !== 0 && !process.env.FRESHET_NO_SANDBOX,
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
      timeout: 45_000,
    })
    .catch((error: unknown) => {
      throw new FreshetError('failure', explainLaunchError(executablePath, error), { cause: error });
    });
  const context = await browser.newContext({
    userAgent: userAgent(browser.version()),
    // Fixed, so that a page reads the same at every visit and on every machine.
    viewport: { width: 1366, height: 900 },
    locale: 'en-US',
    timezoneId: 'UTC',
    reducedMotion: 'reduce',
    serviceWorkers: 'block',
    acceptDownloads: false,
  });
  await context.addInitScript(trackTimers);
  return context;
}

function explainLaunchError(path: string, error: unknown): string {
  if (/no usable sandbox|sandboxing failed|failed to move to new namespace/i.test(String(error))) {
    return 'Chromium cannot use its sandbox on this machine; allow user namespaces, or set FRESHET_NO_SANDBOX=1 to run without it.';
  }
  return `The browser at ${path} did not start (${messageOf(error).replace(/^browserType\.launch: /, '')}).`;
}
