import { Frontier, type FrontierOptions } from '../frontier/frontier.js';
import { type Content, textOf } from '../model/block.js';
import { FreshetError } from '../model/errors.js';
import { LIMITS } from '../model/limits.js';
import type { HostId, PageId } from '../model/page.js';
import type { Settings } from '../model/settings.js';
import { STRATEGIES } from '../order/strategies.js';
import type { BuiltInStrategy, Strategy, StrategyContext } from '../order/strategy.js';
import type { Tables } from '../store/store.js';

/** Makes a user's own strategy. It is called once for each run. */
export type CreateStrategy = (context: StrategyContext) => Strategy;
/** A user's own strategy explains nothing and knows no topic. */
export type AnyStrategy = Strategy & Partial<BuiltInStrategy>;
export type OrderSettings = Pick<Settings, 'strategy' | 'recomputeEvery' | 'topic' | 'minRelevance'>;
/** All that a strategy may ask, except the host, which the frontier knows. */
export type PageLookup = Omit<StrategyContext, 'hostOf'>;
export type OrderOptions = FrontierOptions & { own?: CreateStrategy | undefined };
export type LookupTables = Tables<'excerpts' | 'hosts' | 'pages' | 'versions'>;

const METHODS = ['seeded', 'swept', 'visited', 'next'] as const;

/** A page as a strategy reads it. */
export function excerptOf({ title, blocks }: Content): string {
  return `${title}\n${textOf(blocks)}`.slice(0, LIMITS.topicCharacters);
}

export function createFrontier(
  lookup: (hostOf: StrategyContext['hostOf']) => PageLookup,
  settings: OrderSettings,
  { own, ...options }: OrderOptions = {},
): Frontier<AnyStrategy> {
  return new Frontier(({ hostOf }) => {
    const context = { hostOf, ...lookup(hostOf) };
    return own ? checked(own(context)) : STRATEGIES[settings.strategy](context, settings);
  }, options);
}

/** Answers from the store, so that a strategy reads the same during a crawl and in its replay. */
export function lookupIn(store: LookupTables): (hostOf: StrategyContext['hostOf']) => PageLookup {
  const sites = new Map<HostId, string>();
  return (hostOf) => ({
    urlOf: (page) => store.pages.urlOf(page),
    siteOf(page): string {
      const host = hostOf(page);
      if (!sites.has(host)) sites.set(host, store.hosts.get(host).site);
      return sites.get(host) as string;
    },
    textOf: (page) => storedText(store, page),
  });
}

export function storedText(store: LookupTables, page: PageId): string {
  const content = store.versions.latestContent(page);
  return content ? excerptOf(content) : (store.excerpts.get(store.pages.urlOf(page)) ?? '');
}

/** Keeps only the four methods, so that no other member of a user's object is mistaken for a built-in strategy's. */
function checked(strategy: Strategy): Strategy {
  const missing = METHODS.find((name) => typeof strategy?.[name] !== 'function');
  if (missing)
    throw new FreshetError('usage', `A strategy needs the methods ${METHODS.join(', ')}; this one has no ${missing}.`);
  return {
    seeded: (page) => strategy.seeded(page),
    swept: (page) => strategy.swept(page),
    visited: (page, links) => strategy.visited(page, links),
    next: (isReady) => strategy.next(isReady) ?? undefined,
  };
}
