/** Every size that freshet refuses to go past. docs/reference/limits.md lists them for users. */
export const LIMITS = {
  urlLength: 8_192,
  linksPerPage: 50_000,
  /** These two count unpacked bytes. The second counts all that a page loads. */
  documentBytes: 64 * 1024 * 1024,
  pageBytes: 512 * 1024 * 1024,
  scriptHeapMegabytes: 2048,
  elementsPerPage: 300_000,
  charactersPerPage: 20_000_000,
  /** A longer JSON-LD script is not read, nor are the scripts and meta tags past these counts. */
  jsonLdCharacters: 200_000,
  jsonLdScripts: 20,
  metaTags: 50,
  metaCharacters: 2_000,
  offersPerPage: 200,
  /** A price history reads back through so many versions, or until it has read so many blocks. */
  pricedVersions: 500,
  pricedBlocks: 500_000,
  /** Deeper elements are merged into their ancestor, so code that walks a snapshot may recurse. */
  nesting: 200,
  /** Just past what Chromium's parser allows, so that only a script's work is ever flattened. */
  drawnNesting: 520,
  /** These two hold for frames of another origin. */
  framesPerPage: 20,
  elementsPerFrame: 15_000,
  scrollSteps: 2_000,
  /** How often a page may load more while it is scrolled. */
  scrollLoads: 100,
  clicksPerPage: 200,
  /** These two hold for the panels that an app draws only on a click. */
  panelsOpened: 500,
  openingRounds: 40,
  /** For scrolling a page, again for opening its panels, and again for clicking it. */
  exploringMilliseconds: 20_000,
  /** Requests for documents, code and data. A page that makes more is rendered at every visit. */
  inputsPerPage: 500,
  /** Past either of these two, an app is started afresh. */
  routesInARow: 64,
  leakedBytes: 128 * 1024 * 1024,
  loadsInOneTab: 300,
  redirects: 10,
  /** These two hold for what is downloaded to complete a server's chain of certificates. */
  intermediateCertificates: 5,
  certificateBytes: 64 * 1024,
  robotsBytes: 512 * 1024,
  /** These two are the sitemap protocol's, and hold for feeds too. */
  sitemapBytes: 50 * 1024 * 1024,
  sitemapUrls: 50_000,
  sitemapNesting: 8,
  sitemapsPerHost: 50_000,
  feedsPerHost: 20,
  rangeUrls: 1_000_000,
  topicWordsLength: 1_000,
  topicCharacters: 20_000,
  graphPages: 5_000_000,
  graphLinks: 50_000_000,
  tracePages: 1_000_000,
  traceChanges: 20_000_000,
  simulatedVisits: 50_000_000,
  /** Of a file for the simulator, unpacked. */
  recordedLines: 10_000_000,
  recordedCharacters: 4_000_000_000,
  recordedLineCharacters: 16_000_000,
  hashedFileBytes: 16 * 1024 * 1024,
  /** These five hold for a file whose text is read. A block is a paragraph, a row or a value. */
  unpackedDocumentBytes: 128 * 1024 * 1024,
  documentPages: 2_000,
  documentBlocks: 50_000,
  documentCells: 500_000,
  documentCharacters: 10_000_000,
  inputFileBytes: 64 * 1024 * 1024,
  /** A longer section is cut between its blocks. */
  chunkCharacters: 4_000,
  screenshotHeight: 16_000,
  concurrency: 64,
  /** A wait for a host that lasts this long makes the host slow. */
  stallMilliseconds: 1_000,
  /** What slow hosts may hold between them, beyond the run's own visits, tabs and readers of sitemaps. */
  slowVisits: 256,
  slowTabs: 24,
  slowSources: 32,
  /** Over all workers. */
  visitsAtOnce: 1_024,
  /** Of a message from Redis, or of a packed snapshot. Node has no longer string. */
  unpackedBytes: 512 * 1024 * 1024,
  /** After this, a worker, a coordinator or Redis counts as gone. */
  silenceMilliseconds: 10_000,
  /** How long `crawl` and `refresh` wait for Redis or a worker of their version, and for any worker. */
  redisOutageMilliseconds: 50_000,
  workerWaitMilliseconds: 600_000,
  /** A visit may take so many times `--timeout`, and this much more. Confirming a change can take ten loads. */
  timeoutsPerVisit: 16,
  visitExtraMilliseconds: 120_000,
  /** For extracting one load's content, and again for comparing it. */
  readingMilliseconds: 30_000,
  rules: 1_000,
  /** For one ignored text pattern on one page. */
  patternMilliseconds: 2_000,
  /** For trying a rule on the pages that it matches, and on their changes. */
  previewMilliseconds: 8_000,
  visitsKeptPerPage: 100,
  /** The latest revisits that a policy is told again at the start of a run. */
  visitsReplayed: 2_000_000,
  /** The points that the dashboard's charts are drawn from. */
  samples: 4_000,
  /** For the dashboard's API. */
  requestBytes: 1024 * 1024,
  listedRows: 500,
  waitingQueries: 100,
  seedPreviewMilliseconds: 25_000,
  /** Changes that were marked as read one by one. */
  readMarks: 10_000,
  tracesKept: 200,
  queryWords: 100,
  /** For the `impact` policy. */
  queries: 1_000,
  /** Of one watch or rule. */
  conditions: 100,
  /** Of one sign-in or rule. */
  steps: 50,
  stepCharacters: 2_000,
  stepMilliseconds: 10_000,
  watches: 10_000,
  watchNameLength: 100,
  /** Of each kind, for one watch. */
  receivers: 20,
  notifiedDiffCharacters: 20_000,
  /** In a row, within a diff's passage. */
  unchangedDiffCharacters: 2_000,
  /** In one message for people. */
  changesPerMessage: 5_000,
  setAsideDays: 30,
  webhookMilliseconds: 10_000,
  emailMilliseconds: 30_000,
  commandMilliseconds: 30_000,
  /** What `doctor` waits for a proxy or receiver, and for the browser or the database. */
  doctorConnectionMilliseconds: 10_000,
  doctorLocalMilliseconds: 45_000,
} as const;

export function mebibytes(bytes: number): string {
  return `${bytes / 2 ** 20} MiB`;
}
