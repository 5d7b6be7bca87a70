import { FreshetError } from '../model/errors.js';
import { LIMITS } from '../model/limits.js';
import type { Tables } from '../store/store.js';
import type { TracedPage } from './trace-file.js';

const GOLDEN_RATIO = 0.618_033_988_75;

/**
 * The history that a crawl's own visits saw, and the time of the last one. A visit only tells that a page changed
 * since the one before, so the changes are spread evenly over those spans. At their ends, they would favour the
 * schedule that recorded them.
 */
export function storedTrace(store: Tables<'versions' | 'visits'>): { trace: TracedPage[]; end: number } {
  const trace: TracedPage[] = [];
  let [end, placed, hasRevisit] = [0, 0, false];
  for (const { id, url, isGone, isBorn } of store.visits.pagesWithContent()) {
    const visits = store.visits.of(id).reverse();
    const revisits = store.visits.observationsOf(id);
    // Until its first version, a page that is still to come has no copy to keep fresh.
    const first = visits.find(({ outcome }) => outcome === 'new') ?? visits.find(({ outcome }) => outcome !== 'error');
    if (!first) continue;
    const created = first.at;
    const changes = revisits
      .filter(({ at, changed }) => changed && at > created)
      .map(({ at, interval }) => at - Math.floor(Math.min(interval, at - created) * ((++placed * GOLDEN_RATIO) % 1)))
      .sort((a, b) => a - b);
    const deleted = isGone ? (changes.pop() ?? created) : Infinity;
    if (
      trace.push({ url, created, deleted, bytes: store.versions.packedSize(id), changes, isOld: !isBorn }) >
      LIMITS.tracePages
    )
      throw new FreshetError(
        'usage',
        `This crawl has over ${LIMITS.tracePages.toLocaleString('en')} pages, too many to simulate.`,
      );
    end = Math.max(end, revisits.at(-1)?.at ?? created);
    hasRevisit ||= revisits.length > 0;
  }
  if (!hasRevisit)
    throw new FreshetError(
      'failure',
      'This crawl has revisited no page yet, so it has no history; run refresh or watch first.',
    );
  return { trace, end };
}
