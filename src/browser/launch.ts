import type { Browser, BrowserContext, BrowserContextOptions } from 'playwright';
import type { Session } from '../model/access.js';
import { FreshetError, messageOf } from '../model/errors.js';
import { LIMITS } from '../model/limits.js';
import { userAgent } from '../model/product.js';
import type { Emulation } from '../model/settings.js';
import { bridgeIdentity } from '../network/bridge-identity.js';
import type { Gateway } from '../network/gateway.js';
import { foldersOf } from './cdp.js';
import { playwrightChromium } from './chromium.js';
import { findBrowser } from './find-browser.js';
import { limitLayout } from './in-page/limit-layout.js';
import { limitNesting } from './in-page/limit-nesting.js';
import { hideUnload, refusePopups } from './in-page/side-effects.js';
import { scriptOf } from './isolated-world.js';
import { ALWAYS, CONFINED, HEADLESS, WITHOUT_IMAGES_AND_FONTS, WITHOUT_NETWORK } from './switches.js';
import { browserEnvironment, claimFolders, removeAbandoned } from './temp-folders.js';

export interface BrowserOptions {
  /** If undefined, `findBrowser` picks one at launch. */
  readonly executablePath: string | undefined;
  readonly headed: boolean;
  /** Records a trace of each load. */
  readonly traces?: boolean;
  /** Loads images and fonts, which a visible browser does anyway. */
  readonly drawsAll?: boolean;
  readonly emulation: Emulation;
  /** Pages may be clicked. */
  readonly click?: boolean;
  /** Milliseconds that it may take to start. */
  readonly startTimeout?: number;
}

const CONTEXT_DEFAULTS = { reducedMotion: 'reduce', serviceWorkers: 'block', acceptDownloads: false } as const;

/** Refuses a visible browser where there is no screen. */
export function checkDisplay(
  advice = 'There is no display for --headed; leave it out, or run the command under xvfb-run.',
): void {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new FreshetError('failure', advice);
  }
}

/** The context options that set freshet's user agent, the signed-in session and the gateway, if there is one. */
export function identityOf(browser: Browser, gateway: Gateway | undefined, session: Session): BrowserContextOptions {
  const proxy = gateway && { server: gateway.url, bypass: gateway.bypass };
  return { userAgent: userAgent(browser.version()), proxy, storageState: session };
}

export async function openContext(
  browser: Browser,
  emulation: Emulation,
  gateway: Gateway | undefined,
  session: Session,
): Promise<BrowserContext> {
  const context = await browser.newContext({
    ...CONTEXT_DEFAULTS,
    ...emulation,
    ...identityOf(browser, gateway, session),
  });
  await context.addInitScript(
    scriptOf(refusePopups) +
      scriptOf(hideUnload) +
      scriptOf(limitNesting, LIMITS.drawnNesting) +
      scriptOf(limitLayout, LIMITS.elementsPerPage),
  );
  return context;
}

/** A browser for saved pages, which runs no script and reaches no network. */
export async function launchOffline(options: BrowserOptions): Promise<BrowserContext> {
  const browser = await launch(options, WITHOUT_NETWORK);
  return browser.newContext({ ...CONTEXT_DEFAULTS, ...options.emulation, javaScriptEnabled: false });
}

/** Chromium is driven over a pipe, and exits when that closes, so not even `kill -9` leaves it behind. */
export async function launch(options: BrowserOptions, flags: readonly string[] = CONFINED): Promise<Browser> {
  const { executablePath = await findBrowser(), headed, drawsAll, startTimeout = 45_000 } = options;
  const pin = bridgeIdentity()?.pin;
  const removing = removeAbandoned();
  const browser = await playwrightChromium()
    .launch({
      env: browserEnvironment(),
      executablePath,
      headless: !headed,
      args: [
        ...ALWAYS,
        ...(headed ? [] : HEADLESS),
        ...(headed || drawsAll ? [] : WITHOUT_IMAGES_AND_FONTS),
        ...flags,
        ...(pin ? [`--ignore-certificate-errors-spki-list=${pin}`] : []),
      ],
      chromiumSandbox: whyNoSandbox() === undefined,
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
      timeout: startTimeout,
    })
    .catch((error: unknown) => {
      throw new FreshetError('failure', explainLaunchError(executablePath, error), { cause: error });
    });
  claimFolders(foldersOf(browser));
  await removing;
  return browser;
}

/** Chromium has no sandbox for root, and FRESHET_NO_SANDBOX turns it off for others. */
export function whyNoSandbox(): 'root' | 'variable' | undefined {
  if (process.getuid?.() === 0) return 'root';
  return process.env.FRESHET_NO_SANDBOX ? 'variable' : undefined;
}

/** Takes Playwright's error, which is the `cause` of the one that `launch` throws. */
export function isSandboxError(error: unknown): boolean {
  return /no usable sandbox|sandboxing failed|failed to move to new namespace/i.test(String(error));
}

function explainLaunchError(path: string, error: unknown): string {
  if (isSandboxError(error)) {
    return 'Chromium cannot use its sandbox on this machine; allow user namespaces, or set FRESHET_NO_SANDBOX=1 to run without it.';
  }
  const complaint = /\[err\] (.*(?:error while loading|FATAL).{0,200})/.exec(String(error))?.[1];
  return `The browser at ${path} did not start (${complaint ?? messageOf(error).replace(/^browserType\.launch: /, '')}).`;
}
