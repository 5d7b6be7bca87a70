import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { installCommand } from '../../browser/chromium.js';
import { findBrowser } from '../../browser/find-browser.js';
import { isSandboxError, whyNoSandbox } from '../../browser/launch.js';
import { LocalRenderer } from '../../browser/local-renderer.js';
import { within } from '../../model/deadline.js';
import { SECOND } from '../../model/duration.js';
import { FreshetError, messageOf } from '../../model/errors.js';
import { resolveSettings } from '../../model/settings.js';
import { Network } from '../../network/network.js';
import { NO_ACCESS } from '../../store/credentials-file.js';
import {
  type Check,
  checkOf,
  type Finding,
  fault,
  faultOf,
  inTime,
  ok,
  type Patience,
  skipped,
  TooSlow,
  warning,
} from './check.js';

const PAGE = `<!doctype html><link rel="icon" href="data:,"><p>A page to render.</p>
  <script>document.title = 'rendered'</script>`;
const ANOTHER = `install another with "${installCommand()}", and name it with --browser.`;
const CLOSING = 3 * SECOND;

export interface BrowserCheckOptions extends Patience {
  /** Called if the browser hangs. Playwright then keeps the process alive for half a minute. */
  readonly onStuck?: (() => void) | undefined;
}

/** Finds the browser as a crawl does, and has it render a page on loopback. */
export async function checkBrowser(
  given: string | undefined,
  stored: string | undefined,
  options: BrowserCheckOptions,
): Promise<Check[]> {
  const both = (sandbox: Finding, ...browser: Finding[]): Check[] => [
    ...browser.map((finding) => checkOf('browser', finding)),
    checkOf('sandbox', sandboxOff() ?? sandbox),
  ];
  const untried = skipped('It cannot be tried without a browser that works.');
  let path: string | undefined;
  try {
    path = await findBrowser(given, stored);
    const version = await render(path, options);
    const works = ok(`Chromium ${version} at ${path} starts and renders a page.`);
    const isReplaced = stored && stored !== path && !given && !process.env.FRESHET_BROWSER;
    const gone = warning(
      `The storage's browser, ${stored}, is missing, so ${path} is used in its place.`,
      'Give the next run --browser with another path, or --browser none.',
    );
    return both(ok('Chromium starts with its sandbox on.'), works, ...(isReplaced ? [gone] : []));
  } catch (error) {
    if (error instanceof TooSlow) options.onStuck?.();
    if (path === undefined) return both(untried, faultOf(error, `Check the path, or ${ANOTHER}`));
    if (isSandboxError((error as Error).cause))
      return both(
        faultOf(error, 'Set FRESHET_NO_SANDBOX=1.'),
        skipped(`${path} was found, but needs its sandbox to start.`),
      );
    return both(untried, browserFault(path, error));
  }
}

function browserFault(path: string, error: unknown): Finding {
  if (!(error instanceof FreshetError))
    return fault(
      `The browser at ${path} did not render a test page: ${messageOf(error)}.`,
      `Check that this machine has memory and processor time to spare, or ${ANOTHER}`,
    );
  // Only an error of the browser itself has a cause.
  if (!error.cause) return fault(error.message, 'Set TMPDIR to a folder that this user can write to.');
  return fault(
    error.message,
    /error while loading/.test(error.message)
      ? 'Install the system libraries that it needs, with "sudo npx playwright install-deps chromium".'
      : `Check that it is a Chromium that runs on this machine, or ${ANOTHER}`,
  );
}

function sandboxOff(): Finding | undefined {
  const cause = whyNoSandbox();
  if (cause === undefined) return undefined;
  return cause === 'root'
    ? warning(
        'The sandbox is off, because Chromium has none for root.',
        'Run freshet as another user, unless a container confines it.',
      )
    : warning(
        'The sandbox is off, because FRESHET_NO_SANDBOX is set.',
        'Unset it, unless a container confines freshet.',
      );
}

/** Resolves to the version that the browser gave in its request. */
async function render(executablePath: string, options: BrowserCheckOptions): Promise<string> {
  let version = '';
  const server = createServer(({ headers }, response) => {
    version ||= /Chrome\/([\d.]+)/.exec(headers['user-agent'] ?? '')?.[1] ?? '';
    response.writeHead(200, { 'content-type': 'text/html' }).end(PAGE);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  // An empty proxy also keeps out the environment's, which has a check of its own.
  const access = { ...NO_ACCESS, proxy: '' };
  const network = new Network({ access: () => access, keep() {} }, true);
  const { timeout, onStuck } = options;
  const { emulation } = resolveSettings({});
  const renderer = new LocalRenderer({ executablePath, headed: false, emulation, startTimeout: timeout }, network);
  try {
    const result = await inTime(options, (signal) =>
      renderer.load(
        { url, timeout, freshSince: 0, confirming: false, isGuarded: false },
        { signal, onRequest() {}, awaitTurn: async () => true, mayEnter: async () => false },
      ),
    );
    if (result.kind === 'failure') throw new Error(result.reason);
    if (result.kind !== 'page' || result.snapshot?.title !== 'rendered')
      throw new Error("the page's script did not run");
    return version;
  } finally {
    await within(CLOSING, renderer.close()).catch(() => onStuck?.());
    await network.close();
    server.close().closeAllConnections();
  }
}
