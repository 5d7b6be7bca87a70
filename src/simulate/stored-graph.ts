import { FreshetError } from '../model/errors.js';
import type { PageId } from '../model/page.js';
import { addressOf } from '../model/url.js';
import { storedText } from '../planning/ordering.js';
import type { Store } from '../store/store.js';
import type { RecordedGraph } from './recorded-graph.js';

/** The pages that a crawl has visited, and the links among them. The store must stay open while the graph is used. */
export function storedGraph(store: Store): RecordedGraph {
  const visits = new Map<PageId, { targets: PageId[]; texts: string[] }>();
  for (const { page, targets, texts } of store.links.inVisitOrder()) visits.set(page, { targets, texts });
  for (const [page, visit] of visits) {
    const isKept = visit.targets.map((target) => target !== page && visits.has(target));
    visit.targets = visit.targets.filter((_, index) => isKept[index]);
    visit.texts = visit.texts.filter((_, index) => isKept[index]);
  }
  if (visits.size === 0) throw new FreshetError('failure', 'This crawl has visited no page yet, so it has no graph.');
  return {
    seeds: store.pages
      .seeds()
      .map(({ id }) => id)
      .filter((page) => visits.has(page)),
    swept: [...store.sweeps.inOrder()].filter(({ page }) => visits.has(page)),
    find(url): PageId | undefined {
      const page = store.pages.find(addressOf(url)?.url ?? url)?.id;
      return page !== undefined && visits.has(page) ? page : undefined;
    },
    urlOf: (page) => store.pages.urlOf(page),
    linksOf: (page) => visits.get(page)?.targets ?? [],
    textsOf: (page) => visits.get(page)?.texts ?? [],
    textOf: (page) => storedText(store, page),
  };
}
