import type { RequestTracker } from './request-tracker.js';

const LOOKS = 5;

/**
 * Tells when a tab has waited about `patience` milliseconds for one endpoint, however much of the reply trickles in, and
 * when that is over. A page that is busy with many quick requests has not stalled. Returns a function that ends the watch.
 */
export function watchForStalls(
  requests: RequestTracker,
  patience: number,
  tell: (isStalled: boolean) => void,
): () => void {
  let looksAt = new Map<string, number>();
  let wasStalled = false;
  const timer = setInterval(() => {
    looksAt = new Map(requests.open.map(({ endpoint }) => [endpoint, (looksAt.get(endpoint) ?? 0) + 1]));
    const isStalled = [...looksAt.values()].some((looks) => looks >= LOOKS);
    if (isStalled !== wasStalled) tell(isStalled);
    wasStalled = isStalled;
  }, patience / LOOKS);
  return () => clearInterval(timer);
}
