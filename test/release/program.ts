// A program that was written against the release. library.test.ts compiles it, and runs it with a site's URL.
import {
  type ChunkRecord,
  type CrawlEvent,
  type CrawlOptions,
  crawl,
  createRequestQueue,
  FreshetError,
  type PageRecord,
  type RefreshOptions,
  readChunks,
  readPage,
  readPages,
  refresh,
  type Strategy,
  type StrategyContext,
  type Summary,
  type VisitEvent,
  watch,
} from 'freshet';

/** Compiles only if a `Given` may be used where a `Wanted` is needed. */
type Fits<Given extends Wanted, Wanted> = Given;
type Nullable<Fields> = { [Name in keyof Fields]?: Fields[Name] | null };
type Texts = string | readonly string[];

const CHOICES = {
  strategy: ['bfs', 'dfs', 'pagerank', 'opic', 'large-sites', 'topic'],
  policy: ['adaptive', 'history', 'impact', 'cluster', 'site', 'uniform'],
  scope: ['page', 'prefix', 'host', 'domain', 'any'],
  sitemaps: ['auto', 'on', 'off'],
} as const;

type Overrides = Nullable<
  Record<'content' | 'ignore' | 'ignoreText', Texts> &
    Record<'waitFor' | 'minInterval' | 'maxInterval', string> & { minChange: number | string }
>;
type Settings = Overrides &
  Nullable<
    { -readonly [Name in keyof typeof CHOICES]: (typeof CHOICES)[Name][number] } & Record<
      'include' | 'exclude' | 'topicExample' | 'queries' | 'webhook' | 'slack' | 'header',
      Texts
    > &
      Record<'maxPages' | 'maxDepth' | 'recomputeEvery' | 'minRelevance' | 'concurrency' | 'keepVersions', number> &
      Record<'click' | 'route' | 'revalidate' | 'allowPrivate' | 'allowTraps', boolean> &
      Record<'topic' | 'every' | 'budget' | 'onChange' | 'feed' | 'delay' | 'timeout' | 'keepFor' | 'browser', string> &
      Record<'locale' | 'timezone' | 'viewport' | 'auth' | 'storageState' | 'proxy', string> & {
        rules: readonly (Overrides & { match: string })[];
      }
  >;
type Run = Settings & {
  storage?: string;
  headed?: boolean;
  slowMo?: string;
  trace?: boolean;
  redis?: string;
  signal?: AbortSignal;
  onEvent?: (event: CrawlEvent) => void;
  onPage?: () => void | Promise<void>;
};
type Crawl = Run & { seeds?: readonly string[] };
type Refresh = Run & { all?: boolean; failed?: boolean };

// An object with an unknown option still fits, so the names are checked too.
export type OptionsAreKept = [
  Fits<Crawl, CrawlOptions>,
  Fits<keyof Crawl, keyof CrawlOptions>,
  Fits<Refresh, RefreshOptions>,
  Fits<keyof Refresh, keyof RefreshOptions>,
  Fits<keyof Overrides, keyof NonNullable<CrawlOptions['rules']>[number]>,
];

type State = 'ok' | 'queued' | 'redirected' | 'file' | 'gone' | 'failed' | 'skipped';
type Outcome = 'new' | 'same' | 'changed' | 'removed' | 'error';
type Via = 'render' | 'route' | 'revalidate';
type SkipReason =
  | ('out-of-scope' | 'excluded' | 'too-deep' | 'robots' | 'noindex' | 'nofollow')
  | ('duplicate' | 'trap' | 'sign-out' | 'private' | 'off-topic' | 'far-from-topic');
type Spans = readonly { kind: string; text: string }[];
type Diff = Record<'wordsAdded' | 'wordsRemoved' | 'size' | 'share', number> & {
  hunks: readonly { section: string | null; spans: Spans; targets: Spans }[];
};
type Visit = Record<'url' | 'outcome' | 'via' | 'state' | 'at', string> &
  Partial<Record<'title' | 'reason' | 'change' | 'ignored', string>> & { type: 'visit'; version?: number; diff?: Diff };
type Totals = Record<Outcome | 'visited' | 'seconds', number> & {
  type: 'summary';
  command: string;
  via: Record<Via, number>;
  interrupted: boolean;
  pages: Record<State, number>;
  skipped: Partial<Record<SkipReason, number>>;
  unreachable: readonly { host: string; reason: string }[];
  nextVisitAt: string | null;
};
type Page = Record<'reason' | 'redirectTo' | 'lastError' | 'title' | 'markdown' | 'text', string | null> &
  Record<'visitedAt' | 'changedAt' | 'nextVisitAt', string | null> &
  Record<'httpStatus' | 'order', number | null> &
  Record<'depth' | 'version', number> & { url: string; state: string; links: readonly string[] };
type Chunk = Record<'url' | 'change' | 'markdown' | 'text' | 'hash', string> &
  Record<'id' | 'title' | 'changedAt', string | null> & { headings: readonly string[]; version: number };

export type FieldsAreKept = [
  Fits<VisitEvent, Visit>,
  Fits<keyof Visit, keyof VisitEvent>,
  Fits<Summary, Totals>,
  Fits<PageRecord, Page>,
  Fits<ChunkRecord, Chunk>,
  Fits<Extract<CrawlEvent, { type: 'progress' }>, { visited: number; waiting: number }>,
  Fits<Extract<CrawlEvent, { type: 'notice' }>, { message: string }>,
  Fits<Extract<CrawlEvent, { type: 'idle' }>, { until: string | null }>,
];

export type ValuesAreKept = [
  Fits<'visit' | 'progress' | 'notice' | 'idle' | 'summary', CrawlEvent['type']>,
  Fits<State, PageRecord['state'] & VisitEvent['state']>,
  Fits<Outcome, VisitEvent['outcome']>,
  Fits<Via, VisitEvent['via']>,
  Fits<'added' | 'changed' | 'removed' | 'restored', VisitEvent['change']>,
  Fits<'churn' | 'order' | 'noise' | 'flapping' | 'small', VisitEvent['ignored']>,
  Fits<SkipReason, keyof Summary['skipped']>,
  Fits<'crawl' | 'refresh' | 'watch', Summary['command']>,
  Fits<'added' | 'changed' | 'removed' | 'reset', ChunkRecord['change']>,
  Fits<'usage' | 'failure', FreshetError['kind']>,
];

const url = process.argv[2] as string;
const storage = 'crawl';
const events: CrawlEvent[] = [];
const onEvent = (event: CrawlEvent): void => void events.push(event);

const told: { url: string; site: string; text: string; links: { url: string; text: string }[] }[] = [];
function firstInFirstOut({ hostOf, siteOf, urlOf, textOf }: StrategyContext): Strategy {
  const seen = new Set<number>();
  const queue: number[] = [];
  const add = (page: number): void => {
    if (!seen.has(page)) queue.push(page);
    seen.add(page);
  };
  return {
    seeded: add,
    swept: add,
    visited(page, links) {
      const named = links.map((link) => ({ url: urlOf(link.page), text: link.text }));
      told.push({ url: urlOf(page), site: siteOf(page), text: textOf(page), links: named });
      for (const link of links) add(link.page);
    },
    next: (isReady) => (queue[0] !== undefined && isReady(hostOf(queue[0])) ? queue.shift() : undefined),
  };
}

const titles: string[] = [];
const crawled: Summary = await crawl({
  seeds: [url],
  storage,
  delay: '0ms',
  maxPages: null,
  strategy: firstInFirstOut,
  onEvent,
  onPage: async (page) => void titles.push(await page.title()),
});
const refreshed: Summary = await refresh({ storage, failed: true });
const stop = new AbortController();
const watched: Summary = await watch({
  storage,
  signal: stop.signal,
  onEvent(event) {
    onEvent(event);
    if (event.type === 'idle') stop.abort();
  },
});

const since = new Date(0);
const pages: PageRecord[] = [];
for await (const page of readPages({ storage, all: true, since })) pages.push(page);
const chunks: ChunkRecord[] = [];
for await (const chunk of readChunks({ storage, since })) chunks.push(chunk);
const page: PageRecord | undefined = await readPage(url, { storage });
const isUnknownUndefined = (await readPage(`${url}/unknown`, { storage })) === undefined;

const queue = await createRequestQueue({ strategy: 'topic', topic: 'kettle', recomputeEvery: 5 });
await queue.addRequest({ url });
const queued: string[] = [];
for await (const request of queue) {
  queued.push(request.url);
  await queue.linksFrom(request, 'Kettles').requestQueue.addRequestsBatched([{ url: `${url}/next` }]);
  await queue.markRequestHandled(request);
}
const queueState = [await queue.isEmpty(), await queue.isFinished(), await queue.handledCount(), queue.getTotalCount()];

// Settings are checked first, so only an accepted one gets as far as the failure of a missing storage.
const kindOfRefusal = (options: RefreshOptions): Promise<unknown> =>
  refresh({ storage: 'nothing', ...options }).catch((error) => error instanceof FreshetError && error.kind);
const refusals: Record<string, unknown> = { 'maxPages -1': await kindOfRefusal({ maxPages: -1 }) };
for (const [name, values] of Object.entries(CHOICES))
  for (const value of values) refusals[`${name} ${value}`] = await kindOfRefusal({ [name]: value });

const summaries = [crawled, refreshed, watched];
const read = { page, pages, chunks, isUnknownUndefined };
console.log(JSON.stringify({ summaries, events, told, titles, read, queued, queueState, refusals }));
