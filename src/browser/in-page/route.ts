import type { RouteMethod } from '../renderer.js';
import type { Toolkit } from './toolkit.js';

/** Sends the running app to a URL. Returns false only if no router handled it. */
export function goByRouter({ forgetLinks, scroll }: Toolkit, url: string, method: RouteMethod): boolean {
  forgetLinks();
  if (document.scrollingElement) scroll(document.scrollingElement, 0);
  if (url.includes('#')) {
    location.replace(url);
    return true;
  }
  if (method === 'history') {
    // Some routers ignore a history entry that has no state.
    history.replaceState({}, '', url);
    window.dispatchEvent(new PopStateEvent('popstate', { state: history.state }));
    return true;
  }
  const shown = [...document.links].find(({ href, target }) => href === url && !target);
  const link = shown ?? document.body.appendChild(Object.assign(document.createElement('a'), { href: url }));
  let isTaken = true;
  const stay = (event: Event): void => {
    isTaken = event.defaultPrevented;
    event.preventDefault();
  };
  window.addEventListener('click', stay);
  link.click();
  window.removeEventListener('click', stay);
  if (!shown) link.remove();
  return isTaken;
}

/** Changes the document's URL without telling its app, so that navigating to any of its hash routes is a full load. */
export function forgetAddress(): void {
  history.replaceState(null, '', `${location.pathname}?left=${Math.random()}`);
}

/** Whether the server answers the current URL with the running app, so that a full load would show the same. */
export async function servesThisApp(): Promise<boolean> {
  const reply = await fetch(location.href, { redirect: 'manual', headers: { accept: 'text/html' } }).catch(() => {});
  if (reply?.status !== 200 || !reply.headers.get('content-type')?.includes('html')) return false;
  const html = await reply.text();
  const first = document.querySelector('script[src]') ?? document.querySelector('script:not([type*=json])');
  const mark =
    first?.getAttribute('src')?.replace(/^[./]+|[?&].*/g, '') ?? first?.textContent?.trim().split('\n', 1)[0];
  return !reply.headers.has('x-robots-tag') && html.includes(mark?.slice(0, 200) ?? '<script');
}
