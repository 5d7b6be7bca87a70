import type { Browser, BrowserContext } from 'playwright';
import { FreshetError, messageOf } from '../model/errors.js';
import { LIMITS } from '../model/limits.js';
import { userAgent } from '../model/product.js';
import { limitNesting } from './in-page/limit-nesting.js';
import { trackTimers } from './in-page/track-timers.js';

export interface BrowserOptions {
  readonly executablePath: string;
  readonly headed: boolean;
  /** A pause on each settled page, in milliseconds. */
  readonly slowMo: number;
  /** Loads images and fonts, which a visible browser does anyway. */
  readonly drawsAll?: boolean;
}

const QUIET = ['--disable-background-networking', '--disable-component-update', '--disable-sync'];
const WITHOUT_IMAGES_AND_FONTS = ['--blink-settings=imagesEnabled=false', '--disable-remote-fonts'];
/** No request interception sees a `preconnect` hint, so no name or address may resolve. */
const WITHOUT_NETWORK = ['--host-resolver-rules=MAP * ~NOTFOUND', '--no-proxy-server'];

/** Fixed, so that a page reads the same at every visit and on every machine. */
const SURROUNDINGS = {
  viewport: { width: 1366, height: 900 },
  locale: 'en-US',
  timezoneId: 'UTC',
  reducedMotion: 'reduce',
  serviceWorkers: 'block',
  acceptDownloads: false,
} as const;

/** Refuses a visible browser where there is no screen. */
export function checkDisplay(): void {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new FreshetError(
      'failure',
      'There is no display for --headed; leave it out, or run the command under xvfb-run.',
    );
  }
}

export async function launch(options: BrowserOptions): Promise<BrowserContext> {
  const browser = await start(options, []);
  const context = await browser.newContext({ ...SURROUNDINGS, userAgent: userAgent(browser.version()) });
  await context.addInitScript(trackTimers);
  await context.addInitScript(limitNesting, LIMITS.drawnNesting);
  return context;
}

/** A browser for saved pages, which runs no script and reaches no network. */
export async function launchOffline(options: BrowserOptions): Promise<BrowserContext> {
  const browser = await start(options, WITHOUT_NETWORK);
  return browser.newContext({ ...SURROUNDINGS, javaScriptEnabled: false });
}

/** Chromium is driven over a pipe, and exits when that closes, so not even `kill -9` leaves it behind. */
async function start({ executablePath, headed, drawsAll }: BrowserOptions, flags: readonly string[]): Promise<Browser> {
  const { chromium } = await import('playwright');
  return chromium
    .launch({
      executablePath,
      headless: !headed,
      args: [...QUIET, ...(headed || drawsAll ? [] : WITHOUT_IMAGES_AND_FONTS), ...flags],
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
}

function explainLaunchError(path: string, error: unknown): string {
  if (/no usable sandbox|sandboxing failed|failed to move to new namespace/i.test(String(error))) {
    return 'Chromium cannot use its sandbox on this machine; allow user namespaces, or set FRESHET_NO_SANDBOX=1 to run without it.';
  }
  return `The browser at ${path} did not start (${messageOf(error).replace(/^browserType\.launch: /, '')}).`;
}
