import type { CDPSession, Page } from 'playwright';

/** A tab's line to the browser. */
export type Cdp = Pick<CDPSession, 'send' | 'on'>;

interface Inside {
  readonly _connection?: {
    toImpl?(outer: object): { _session?: Cdp; delegate?: { _mainFrameSession?: { _client?: Cdp } } } | undefined;
  };
}

const insideOf = (outer: object): ReturnType<NonNullable<NonNullable<Inside['_connection']>['toImpl']>> =>
  (outer as Inside)._connection?.toImpl?.(outer);

/**
 * A session that passes by Playwright's client, which checks and copies every message twice.
 * This file alone reaches inside Playwright. Where another version is built otherwise, all still works, more slowly.
 */
export async function openCdp(page: Page): Promise<Cdp> {
  const session = await page.context().newCDPSession(page);
  return insideOf(session)?._session ?? session;
}

/**
 * Stops the browser from also telling Playwright of each request, script context and console line.
 * The page can then be navigated and closed, but no longer evaluated in. Returns whether that worked.
 */
export async function mutePlaywright(page: Page): Promise<boolean> {
  const own = insideOf(page)?.delegate?._mainFrameSession?._client;
  await Promise.all([own?.send('Network.disable'), own?.send('Runtime.disable'), own?.send('Log.disable')]);
  return own !== undefined;
}
