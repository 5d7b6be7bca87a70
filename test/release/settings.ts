/** Every setting of the release that is both a flag and a config key, with a value that it takes. */
export const SETTINGS = {
  scope: 'host',
  include: ['*'],
  exclude: ['*/archive/*', '*.zip'],
  'max-pages': 100,
  'max-depth': 5,
  click: false,
  'allow-traps': false,
  'allow-private': false,
  route: true,
  revalidate: true,
  strategy: 'topic',
  'recompute-every': 10,
  topic: 'copper kettle',
  'topic-example': ['http://site.test/pricing'],
  'min-relevance': 0,
  sitemaps: 'on',
  policy: 'adaptive',
  every: '1d',
  budget: '500/day',
  'min-interval': '1h30m',
  'max-interval': '1mo',
  queries: ['kettle', 'refund'],
  webhook: ['http://site.test/hook'],
  slack: ['http://site.test/slack'],
  'on-change': 'cat >> changes.jsonl',
  feed: 'changes.xml',
  delay: '0ms',
  concurrency: 2,
  timeout: '60s',
  'wait-for': 'main',
  locale: 'en-GB',
  timezone: 'Europe/London',
  viewport: '1200x800',
  header: ['X-Member: made-up-header'],
  auth: 'robin:made-up-password',
  'storage-state': 'session.json',
  proxy: 'http://proxy.test:8080',
  content: ['main'],
  ignore: ['.poll'],
  'ignore-text': ['Tip of the day: *', '/build \\d+/'],
  'min-change': 1,
  'keep-versions': 10,
  'keep-for': '1y',
  browser: 'chromium',
};

/** A rule with every key. */
export const RULE = {
  match: '/blog/*',
  content: ['article'],
  ignore: ['.comments'],
  'ignore-text': ['Visitors: *'],
  'min-change': '2%',
  'wait-for': 'article',
  'min-interval': '1h',
  'max-interval': '2w',
};

export const asFlags = (settings) =>
  Object.entries(settings).flatMap(([name, value]) =>
    typeof value === 'boolean'
      ? `--${value ? '' : 'no-'}${name}`
      : [value].flat().flatMap((one) => [`--${name}`, String(one)]),
  );

export const inCamelCase = (settings) =>
  Object.fromEntries(
    Object.entries(settings).map(([name, value]) => [name.replace(/-(.)/g, (_, next) => next.toUpperCase()), value]),
  );
