/**
 * Keeps clicks from changing anything that outlasts the document, and tells the isolated world where they would lead.
 * Runs in the page's own world, and may use nothing from outside this function.
 */
export function holdStill(): void {
  const nothing = (): void => {};
  const leadsTo = (url: string | URL): void => {
    const detail = URL.parse(url, document.baseURI)?.href;
    window.dispatchEvent(new CustomEvent('freshet:leads-to', { detail }));
  };
  const route = (_state: unknown, _title: string, url?: string | URL | null): void => {
    const withoutAnchor = (href = ''): string => href.replace(/#(?![/!]).*/, '');
    if (!url || withoutAnchor(URL.parse(url, document.baseURI)?.href) === withoutAnchor(location.href)) return;
    leadsTo(url);
    // Routers take any other error as a cue to go on without the history.
    throw new DOMException('freshet stays on this page', 'DataCloneError');
  };
  for (const owner of [History.prototype, history]) Object.assign(owner, { pushState: route, replaceState: route });
  Object.assign(History.prototype, { back: nothing, forward: nothing, go: nothing });
  Object.assign(Storage.prototype, { setItem: nothing, removeItem: nothing, clear: nothing });
  Object.defineProperty(document, 'cookie', {
    ...Object.getOwnPropertyDescriptor(Document.prototype, 'cookie'),
    set: nothing,
  });
  Object.assign(HTMLFormElement.prototype, { submit: nothing, requestSubmit: nothing });
  WebSocket.prototype.send = nothing;
  Navigator.prototype.sendBeacon = (): boolean => true;
}

/**
 * What a page sends as it is left may pass no interception. Runs in the page's own world before its scripts, since
 * the window's listeners are called in the order of their making, capturing or not.
 */
export function leaveUnnoticed(): void {
  const stop = (event: Event): void => event.stopImmediatePropagation();
  for (const type of ['beforeunload', 'pagehide', 'unload']) window.addEventListener(type, stop, true);
  window.addEventListener('visibilitychange', (event) => document.hidden && stop(event), true);
  if ('fetchLater' in window) window.fetchLater = () => ({ activated: false });
}

/** A popup would load its page past robots.txt and the scope. Runs in the page's own world before its scripts. */
export function refusePopups(): void {
  const leadsTo = (url: string | URL): void =>
    void window.dispatchEvent(new CustomEvent('freshet:leads-to', { detail: URL.parse(url, document.baseURI)?.href }));
  window.open = (url): Window | null => {
    if (url && url !== 'about:blank') leadsTo(url);
    // Some pages open an empty window, and send it on later.
    const location = Object.defineProperty({ assign: leadsTo, replace: leadsTo }, 'href', { set: leadsTo });
    const nothing = (): void => {};
    return Object.defineProperty({ focus: nothing, close: nothing } as Window, 'location', {
      get: () => location,
      set: leadsTo,
    });
  };
}
