import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { LinkGraph } from '../order/link-graph.js';
import { rankRun } from '../order/rank-run.js';
import type { Tables } from '../store/store.js';

/** The ranks are computed again once this share of the pages has new or changed links. */
const STALE_PART = 0.02;
const WORK_BETWEEN_YIELDS = 200_000;

/** Stores each page's PageRank, for search and the policies, if the link graph has moved enough since it last did. */
export async function rankIfNeeded(
  store: Tables<'links' | 'notes' | 'pages' | 'progress' | 'ranks' | 'transaction'>,
  signal: AbortSignal,
): Promise<void> {
  const writes = store.progress.position().linkWrites;
  const ranked = (store.notes.get('ranked links') ?? { writes: 0, pages: 0 }) as { writes: number; pages: number };
  if (writes - ranked.writes <= STALE_PART * ranked.pages) return;

  const graph = new LinkGraph();
  const stored = new Map([...store.pages.storedIds()].map(({ id, isSeed }) => [id, { isSeed, linksOut: 0 }]));
  for (const { page, targets } of store.links.inVisitOrder(false)) {
    const own = stored.get(page);
    if (own) own.linksOut = targets.length;
    const others = targets.filter((target) => target !== page);
    graph.setLinks(page, others);
  }
  const run = rankRun(graph, graph.now(), { tolerance: 1e-3, guessesLinksBack: false });
  let step = run.next();
  for (let work = 0; !step.done; step = run.next()) {
    work += step.value;
    if (work < WORK_BETWEEN_YIELDS) continue;
    work = 0;
    await yieldToEventLoop();
    if (signal.aborted) return;
  }
  const { ranks } = step.value;
  const mean = [...stored.keys()].reduce((sum, page) => sum + (ranks[page] ?? 0), 0) / stored.size;
  store.transaction(() => {
    for (const [page, { isSeed, linksOut }] of stored) {
      // It may have been deleted with its watch meanwhile.
      if (store.pages.urlOf(page) === undefined) continue;
      // A seed counts at least as an average page even if nothing links to it, because the user named it.
      const importance = Math.max((ranks[page] || mean) / mean || 1, isSeed);
      store.ranks.set(page, { importance, linksIn: graph.linksIn.get(page), linksOut });
    }
    store.notes.set('ranked links', { writes, pages: stored.size });
  });
}
