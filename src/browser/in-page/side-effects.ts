import type { Toolkit } from './toolkit.js';
import type { StateReport } from './track-state.js';

/** Drops the page's writes to its cookies and its storage. */
export function freezeStorage(): void {
  const nothing = (): void => {};
  Object.assign(Storage.prototype, { setItem: nothing, removeItem: nothing, clear: nothing });
  const cookie = Object.getOwnPropertyDescriptor(Document.prototype, 'cookie');
  Object.defineProperty(document, 'cookie', { ...cookie, set: nothing });
}

/** Keeps clicks from changing the history or sending data, and tells the isolated world where they would lead. */
export function blockSideEffects(): void {
  const nothing = (): void => {};
  const route = (_state: unknown, _title: string, url?: string | URL | null): void => {
    const withoutAnchor = (href = ''): string => href.replace(/#(?![/!]).*/, '');
    const detail = URL.parse(url ?? '', document.baseURI)?.href;
    if (!url || withoutAnchor(detail) === withoutAnchor(location.href)) return;
    window.dispatchEvent(new CustomEvent('freshet:leads-to', { detail }));
    // Routers rethrow this error. After any other, they would navigate without the history API.
    throw new DOMException('freshet stays on this page', 'DataCloneError');
  };
  for (const owner of [History.prototype, history]) Object.assign(owner, { pushState: route, replaceState: route });
  Object.assign(History.prototype, { back: nothing, forward: nothing, go: nothing });
  Object.assign(HTMLFormElement.prototype, { submit: nothing, requestSubmit: nothing });
  WebSocket.prototype.send = nothing;
  Navigator.prototype.sendBeacon = (): boolean => true;
}

/**
 * Hides from a page that it is being left, because the requests that it would then send may bypass interception.
 * This must run before the page's scripts: the window calls its listeners in the order in which they were added.
 */
export function hideUnload(): void {
  const stop = (event: Event): void => event.stopImmediatePropagation();
  for (const type of ['beforeunload', 'pagehide', 'unload']) window.addEventListener(type, stop, true);
  window.addEventListener('visibilitychange', (event) => document.hidden && stop(event), true);
  if ('fetchLater' in window) window.fetchLater = () => ({ activated: false });
}

/** Replaces `window.open`, since a popup would load its page without a check of robots.txt or the scope. */
export function refusePopups(): void {
  const leadsTo = (url: string | URL): void =>
    void window.dispatchEvent(new CustomEvent('freshet:leads-to', { detail: URL.parse(url, document.baseURI)?.href }));
  window.open = (url): Window | null => {
    if (url && url !== 'about:blank') leadsTo(url);
    // Some pages open an empty window, and set its location later.
    const location = Object.defineProperty({ assign: leadsTo, replace: leadsTo }, 'href', { set: leadsTo });
    const nothing = (): void => {};
    return Object.defineProperty({ focus: nothing, close: nothing } as Window, 'location', {
      get: () => location,
      set: leadsTo,
    });
  };
}

/** Ends a page's requests and timers, and clears what only its own tab holds. Returns true if its scripts stored nothing. */
export function haltPage({ ask }: Toolkit): boolean {
  const MOST_TIMERS = 10_000;
  stop();
  // All the worlds of a document draw their timers' ids from one counter.
  const latest = window.setTimeout(() => {});
  for (let id = latest; id > 0 && id > latest - MOST_TIMERS; id--) clearTimeout(id);
  window.name = '';
  const state = ask<StateReport>('state');
  if (
    state &&
    !state.opensDatabase &&
    !state.impliedHeaders.includes('set-cookie') &&
    state.cookieWrites.length + state.storedValues.length === 0
  )
    return true;
  if (window.origin !== 'null') sessionStorage.clear();
  return false;
}
