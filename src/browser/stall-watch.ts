import type { RequestTracker } from './request-tracker.js';

const LOOKS = 5;

/**
 * Calls `onStall`, at most once, when a tab has waited about `patience` milliseconds for one endpoint, however much of
 * the reply trickles in. A page that is busy with many quick requests has not stalled. Returns a function that ends the watch.
 */
export function watchForStall(requests: RequestTracker, patience: number, onStall: () => void): () => void {
  let looksAt = new Map<string, number>();
  const timer = setInterval(() => {
    looksAt = new Map(requests.open.map(({ endpoint }) => [endpoint, (looksAt.get(endpoint) ?? 0) + 1]));
    if (![...looksAt.values()].includes(LOOKS)) return;
    clearInterval(timer);
    onStall();
  }, patience / LOOKS);
  return () => clearInterval(timer);
}
