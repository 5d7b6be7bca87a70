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
    if (!url || URL.parse(url, document.baseURI)?.href === location.href) return;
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

/** A popup would load its page past robots.txt and the scope. Runs in the page's own world before its scripts. */
export function refusePopups(): void {
  window.open = (url): null => {
    if (url)
      window.dispatchEvent(new CustomEvent('freshet:leads-to', { detail: URL.parse(url, document.baseURI)?.href }));
    return null;
  };
}
