/** How long a screen may take to grow back to the height that it was left at. */
const PATIENCE = 5000;
const USER_MOVES = ['wheel', 'touchstart', 'keydown', 'pointerdown', 'popstate'];

/** Marks the current entry of the history, so that it is known when someone comes back to it. */
function entryId(): number {
  if (history.state === null) history.replaceState(Math.random(), '');
  return history.state;
}

/** A screen's rows arrive after it opens, so the scrolling is repeated as it grows, until the user takes over. */
function returnTo(top: number): void {
  const growth = new ResizeObserver(() => scrollTo(0, top));
  const over = new AbortController();
  const stop = (): void => {
    growth.disconnect();
    over.abort();
  };
  growth.observe(document.body);
  setTimeout(stop, PATIENCE);
  for (const name of USER_MOVES) addEventListener(name, stop, { signal: over.signal, passive: true });
}

/** Back and Forward return to where a screen was left. The browser would try before the screen has its content. */
export function rememberScrolling(): void {
  history.scrollRestoration = 'manual';
  const tops = new Map<number, number>();
  let current = entryId();
  // Of these two events, the first comes while the old screen is still drawn.
  addEventListener('popstate', () => tops.set(current, scrollY));
  addEventListener('hashchange', () => {
    current = entryId();
    const top = tops.get(current);
    if (top) returnTo(top);
  });
}
