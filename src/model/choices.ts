// These are kept apart from the settings schema, so that `--help` need not load zod.
export const STRATEGY_NAMES = ['bfs', 'dfs', 'pagerank', 'opic', 'large-sites', 'topic'] as const;
export type StrategyName = (typeof STRATEGY_NAMES)[number];

export const POLICY_NAMES = ['adaptive', 'history', 'impact', 'cluster', 'site', 'uniform'] as const;
export type PolicyName = (typeof POLICY_NAMES)[number];

export const SCOPE_NAMES = ['page', 'prefix', 'host', 'domain', 'any'] as const;
export type ScopeName = (typeof SCOPE_NAMES)[number];

export const SITEMAP_MODES = ['auto', 'on', 'off'] as const;
export type SitemapMode = (typeof SITEMAP_MODES)[number];

export const EXPORT_FORMATS = ['jsonl', 'markdown', 'csv', 'warc', 'sitemap', 'llms'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export const PAGE_SORTS = [
  'importance',
  'title',
  'url',
  'state',
  'order',
  'version',
  'visitedAt',
  'changedAt',
  'nextVisitAt',
] as const;
export type PageSort = (typeof PAGE_SORTS)[number];

export const WATCH_SORTS = ['age', 'attention', 'name', 'lastChangeAt', 'nextVisitAt'] as const;
export const WATCH_FILTERS = ['troubled', 'unread', 'paused'] as const;

export const DEFAULTS = {
  storage: './storage',
  strategy: 'pagerank',
  policy: 'adaptive',
  scope: 'host',
  sitemaps: 'auto',
  every: '1d',
  delay: '250ms',
  timeout: '30s',
  locale: 'en-US',
  timezone: 'UTC',
  viewport: '1366x900',
  host: '127.0.0.1',
  port: 7337,
} as const;
