import type { BrowserContext } from 'playwright';
import { findBrowser } from '../browser/find-browser.js';
import { checkDisplay, identityOf, launch } from '../browser/launch.js';
import { NO_SESSION, type Session } from '../model/access.js';
import { FreshetError, messageOf } from '../model/errors.js';
import type { SettingsInput } from '../model/settings.js';
import { readTypedUrl } from '../model/url.js';
import { HttpClient } from '../network/http.js';
import { Network } from '../network/network.js';
import { StoredCredentials, splitAccess } from '../settings/credentials.js';
import { settingsIn } from '../settings/page-settings.js';
import { watchFor } from '../settings/stored-watches.js';
import { makeFolder } from '../store/files.js';
import { explainStorageError } from '../store/storage-error.js';
import { chooseSchemes } from './run/seeds.js';

export interface LoginOptions {
  readonly storage: string;
  /** Checked settings. */
  readonly settings: SettingsInput;
  /** The watch that keeps the sign-in. By default it is the one that has the URL's site, or else `default`. */
  readonly watch?: string | undefined;
  /** Called once the page is open. Resolves when the person says that they are signed in. */
  awaitPerson(): Promise<void>;
  /** Gives up, and keeps nothing. */
  readonly signal: AbortSignal;
}

const NO_DISPLAY =
  'There is no display to sign in on; run "freshet login" on a desktop and copy credentials.json here, or give --storage-state.';

/** Shows a browser until a person has signed in or closed it, and keeps its state. Resolves to that state. */
export async function login(
  typed: string,
  { storage, watch: named, settings: input, awaitPerson, signal }: LoginOptions,
): Promise<Session> {
  const choices = readTypedUrl(typed);
  checkDisplay(NO_DISPLAY);
  const [access, given] = splitAccess(input);
  const watch = named ?? watchFor(storage, choices[0].url);
  const { emulation, browser: remembered } = settingsIn(storage, given, watch);
  const executablePath = await findBrowser(given.browser ?? undefined, remembered);
  try {
    makeFolder(storage);
  } catch (error) {
    throw explainStorageError(error, storage);
  }
  const credentials = new StoredCredentials(storage, access, true, watch);
  // A person steers this browser, so private addresses are allowed.
  const network = new Network(credentials, true);
  const http = new HttpClient(network, emulation.locale, signal);
  const browser = await launch({ executablePath, headed: true, emulation });
  try {
    const [{ requestUrl } = choices[0]] = await chooseSchemes([choices], http.fetch);
    const gateway = await network.gateway(false);
    const { proxy, ...identity } = identityOf(browser, gateway, NO_SESSION);
    const [username, password] = gateway?.auth?.split(':') ?? [];
    const context = await browser.newContext({
      ...emulation,
      ...identity,
      viewport: null,
      proxy: proxy && { ...proxy, username, password },
    });
    const session = await watchSignIn(context, requestUrl, awaitPerson, signal);
    signal.throwIfAborted();
    if (session.cookies.length + session.origins.length === 0)
      throw new FreshetError(
        'failure',
        'The site left no cookie and no local storage, so there is no sign-in to keep.',
      );
    credentials.add(session);
    return session;
  } finally {
    await Promise.allSettled([browser.close(), http.close(), network.close()]);
  }
}

async function watchSignIn(
  context: BrowserContext,
  url: string,
  awaitPerson: () => Promise<void>,
  signal: AbortSignal,
): Promise<Session> {
  // Quitting the browser takes its state with it, so the cookies are copied after each response.
  let noted = NO_SESSION;
  context.on('response', () =>
    context.cookies().then(
      (cookies) => {
        noted = { cookies, origins: [] };
      },
      () => {},
    ),
  );
  const page = await context.newPage();
  const ended = new Promise<unknown>((resolve) => {
    page.on('close', resolve);
    signal.addEventListener('abort', resolve);
  });
  await page.goto(url, { waitUntil: 'commit' }).catch((error: unknown) => {
    const cause = /ERR_\w+/.exec(String(error))?.[0] ?? messageOf(error);
    throw new FreshetError('failure', `Could not open ${url} (${cause}).`);
  });
  await Promise.race([ended, awaitPerson()]);
  return context.storageState({ indexedDB: true }).catch(() => noted);
}
