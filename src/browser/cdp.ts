import type { Browser, BrowserContext, CDPSession, Page } from 'playwright';

// Only this file uses Playwright's private objects. package.json pins the version that they were checked against.

/** A Chrome DevTools Protocol session. */
export type Cdp = Pick<CDPSession, 'send' | 'on' | 'off'>;

function serverSideOf<Inner>(client: object): Inner {
  return (client as { _connection: { toImpl(client: object): Inner } })._connection.toImpl(client);
}

/** The temporary folders that Playwright has made for a browser: none, if the browser is only a wrapper around one. */
export function foldersOf(browser: Browser): string[] {
  if (!('_connection' in browser)) return [];
  type Launched = { options: { artifactsDir: string; browserProcess: { process: { spawnargs: string[] } } } };
  const { artifactsDir, browserProcess } = serverSideOf<Launched>(browser).options;
  return [
    artifactsDir,
    ...browserProcess.process.spawnargs.flatMap((flag) => /^--user-data-dir=(.+)/.exec(flag)?.[1] ?? []),
  ];
}

/** Opens a session that bypasses Playwright's client, which validates and copies every message twice. */
export async function openCdp(page: Page): Promise<Cdp> {
  return serverSideOf<{ _session: Cdp }>(await page.context().newCDPSession(page))._session;
}

/**
 * Stops Chromium from also sending every request, script context and console line to Playwright's own session.
 * Playwright can then still navigate and close the page, but no longer evaluate in it.
 */
export async function mutePlaywright(page: Page): Promise<void> {
  const own = serverSideOf<{ delegate: { _mainFrameSession: { _client: Cdp } } }>(page).delegate._mainFrameSession
    ._client;
  await Promise.all([own.send('Network.disable'), own.send('Runtime.disable'), own.send('Log.disable')]);
}

/** Opens a page with options of `Target.createTarget` that `context.newPage()` does not offer. */
export async function createPage(context: BrowserContext, options: object, timeout?: number): Promise<Page> {
  const inner = serverSideOf<{ _browser: { _session: Cdp }; _browserContextId: string }>(context);
  const url = `about:blank#${crypto.randomUUID()}`;
  const [page] = await Promise.all([
    context.waitForEvent('page', { predicate: (opened) => opened.url() === url, timeout }),
    inner._browser._session.send('Target.createTarget', { url, browserContextId: inner._browserContextId, ...options }),
  ]);
  return page;
}

const ATTACH_TO_HIDDEN = 'PW_CHROMIUM_ATTACH_TO_OTHER';
let hiddenOpenings = 0;

/** Playwright sees a hidden page only while that variable is set. It is unset again for other users of Playwright. */
export async function createHiddenPage(context: BrowserContext): Promise<Page> {
  const create = (): Promise<Page> => createPage(context, { hidden: true, background: true }, 15_000);
  if (hiddenOpenings === 0 && process.env[ATTACH_TO_HIDDEN]) return create();
  process.env[ATTACH_TO_HIDDEN] = '1';
  hiddenOpenings++;
  return create().finally(() => --hiddenOpenings === 0 && delete process.env[ATTACH_TO_HIDDEN]);
}
