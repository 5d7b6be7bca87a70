import type { KnownPage } from '../frontier/frontier.js';
import type { HostId, PageId } from '../model/page.js';
import { siteOf } from '../model/url.js';
import { Column } from '../order/column.js';
import { type CreateStrategy, createFrontier, type OrderSettings } from '../planning/ordering.js';
import type { RecordedGraph } from './recorded-graph.js';

export interface OrderSetup extends OrderSettings {
  readonly own?: CreateStrategy;
  /** The text of each example page. */
  readonly examples: readonly string[];
}

/** Crawls a recorded graph one page at a time, through the frontier that real crawls use. No host ever has to wait. */
export function* crawlOrder(graph: RecordedGraph, setup: OrderSetup): Generator<PageId> {
  const { hostOf, siteOfHost } = hostsOf(graph);
  const lookup = { urlOf: graph.urlOf, textOf: graph.textOf, siteOf: (page: PageId) => siteOfHost(hostOf(page)) };
  const frontier = createFrontier(() => lookup, setup, { own: setup.own });
  const isVisited = Column.ofIntegers();
  const known = (id: PageId): KnownPage => ({ id, hostId: hostOf(id), state: isVisited.get(id) ? 'ok' : 'queued' });

  for (const text of setup.examples) frontier.strategy.focus?.learnExample(text);
  for (const seed of graph.seeds) frontier.seed(known(seed));
  for (const { page, kind } of graph.swept) frontier.sweep(known(page), kind);
  for (let page = frontier.lease(); page !== undefined; page = frontier.lease()) {
    yield page;
    isVisited.set(page, 1);
    frontier.visited(known(page), graph.linksOf(page).map(known), graph.textsOf(page));
    frontier.finish(page);
  }
}

/** Page names that are not URLs all count as one host. */
function hostsOf(graph: RecordedGraph): { hostOf(page: PageId): HostId; siteOfHost(host: HostId): string } {
  const hosts = Column.ofIntegers();
  const ids = new Map<string, HostId>();
  const sites = [''];
  return {
    hostOf(page): HostId {
      if (hosts.get(page) === 0) {
        const url = graph.urlOf(page);
        const host = URL.canParse(url) ? new URL(url).host : '';
        if (!ids.has(host)) ids.set(host, sites.push(host && siteOf(url)) - 1);
        hosts.set(page, ids.get(host) as HostId);
      }
      return hosts.get(page);
    },
    siteOfHost: (host) => sites[host] as string,
  };
}
