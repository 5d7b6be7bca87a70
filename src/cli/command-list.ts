import { EXPORT_FORMATS } from '../model/choices.js';
import type { Summary } from '../model/events.js';
import { VERSION } from '../model/product.js';
import { dateTime, numberOrText, ordinal, pastTime, timeLimit } from './arguments.js';
import type { Definition } from './definition.js';
import * as FLAGS from './flags.js';
import { type Flag, type FlagGroup, GENERAL, group } from './flags.js';

// After a change here or in flags.ts, "npm run docs:flags" writes docs/reference/flags.md again.

const own = (...flags: Flag[]): FlagGroup => group('Options', ...flags);

const KEPT =
  'The storage keeps the settings, Scope to History, for later commands; the value "none" puts one back to its default.';

const runs = (name: Summary['command'], ...groups: FlagGroup[]): Pick<Definition, 'usage' | 'groups' | 'load'> => ({
  usage: `${name} [urls...]`,
  groups: [...groups, FLAGS.THIS_RUN, ...FLAGS.SETTINGS, FLAGS.DEBUGGING, GENERAL],
  async load() {
    const { run } = await import('./commands/run.js');
    return { run: (urls, flags) => run(name, urls, flags) };
  },
});

const SEEDS: Flag = ['--seeds <file>', 'more seeds: a list of URLs, or a CSV or TSV with a column of them'];
const SERVE: Flag = ['--serve', 'serve the dashboard for as long as this runs'];

const CRAWLING: Definition[] = [
  {
    ...runs('crawl', own(SEEDS, SERVE), FLAGS.DASHBOARD),
    summary: 'crawl from the seeds, or resume',
    details: `A resumed crawl fetches no finished page again. ${KEPT}`,
    example: 'freshet crawl https://example.com/docs/ --scope prefix --max-pages 500',
  },
  {
    ...runs(
      'refresh',
      own(['--all', 'revisit every page, due or not'], ['--failed', 'try the pages whose latest visit failed']),
    ),
    summary: 'revisit the pages that are due, or just these, once',
    details: `Without URLs, it also takes in new and queued pages. ${KEPT}`,
    example: 'freshet refresh --all',
  },
  {
    ...runs('watch', own(SEEDS, SERVE), FLAGS.DASHBOARD),
    summary: 'crawl, then keep revisiting until stopped',
    details: KEPT,
    example: 'freshet watch https://example.com --every 6h --serve',
  },
];

const onWatches =
  (name: 'add' | 'set' | 'pause' | 'resume' | 'remove'): Definition['load'] =>
  async () => ({
    run: (await import('./commands/watches.js'))[name],
  });
const onRules =
  (name: 'list' | 'add' | 'remove'): Definition['load'] =>
  async () => ({ run: (await import('./commands/rules.js'))[name] });
const RULES_WATCH: Flag = ['--watch <name>', 'the watch whose rules they are (default: "default")'];

const SETTING_UP: Definition[] = [
  {
    usage: 'watches',
    summary: 'list, add, change, pause or remove the watches',
    details: 'A watch is a name, seeds and settings. One storage can hold many.',
    example: 'freshet watches add https://example.com/jobs --name jobs --every 1h',
    commands: [
      {
        usage: 'list',
        isDefault: true,
        summary: 'list the watches, with their health',
        example: 'freshet watches list --json',
        groups: [GENERAL],
        load: () => import('./commands/watches-list.js'),
      },
      {
        usage: 'add [urls...]',
        summary: 'store a watch',
        details: 'It visits nothing: the next run, or a running one, takes the watch up.',
        example: 'freshet watches add https://example.com/jobs --name jobs --every 1h',
        groups: [
          own(
            ['--name <name>', "what to call it (default: the first URL's host)"],
            [
              '--seeds <file>',
              'a list of URLs, or a CSV with a column of them: a watch for each, unless --name is given',
            ],
            FLAGS.CONFIG,
          ),
          ...FLAGS.SETTINGS,
          GENERAL,
        ],
        unlisted: FLAGS.OF_STORAGE,
        load: onWatches('add'),
      },
      {
        usage: 'set <name> [urls...]',
        summary: "change a watch's settings; URLs replace its seeds",
        details: 'The value "none" puts a setting back to its default.',
        example: 'freshet watches set jobs --when item-added --max-pages none',
        groups: [
          own(['--seeds <file>', 'its new seeds, as a list or a CSV'], FLAGS.CONFIG),
          ...FLAGS.SETTINGS,
          GENERAL,
        ],
        unlisted: FLAGS.OF_STORAGE,
        load: onWatches('set'),
      },
      {
        usage: 'pause <name>',
        summary: 'make no request for a watch until it is resumed',
        example: 'freshet watches pause jobs',
        groups: [GENERAL],
        load: onWatches('pause'),
      },
      {
        usage: 'resume <name>',
        summary: 'take a paused watch up again',
        details: 'A sign-in that the site refused is tried once more.',
        example: 'freshet watches resume jobs',
        groups: [GENERAL],
        load: onWatches('resume'),
      },
      {
        usage: 'remove <name>',
        summary: "stop visiting a watch's pages; their history stays",
        example: 'freshet watches remove jobs',
        groups: [own(['--delete', 'also drop the pages that no other watch holds']), GENERAL],
        load: onWatches('remove'),
      },
    ],
  },
  {
    usage: 'rules',
    summary: 'list, add or remove the rules for URL patterns',
    details: 'A rule overrides some settings for the pages that match its pattern.',
    example: 'freshet rules add "/blog/*" --ignore .comments',
    commands: [
      {
        usage: 'list',
        isDefault: true,
        summary: 'list the rules',
        example: 'freshet rules list --watch jobs',
        groups: [own(RULES_WATCH), GENERAL],
        load: onRules('list'),
      },
      {
        usage: 'add <pattern>',
        summary: 'add a rule for the URLs that match',
        example: 'freshet rules add "/blog/*" --ignore .comments',
        groups: [
          own(RULES_WATCH),
          FLAGS.CONTENT,
          group('Revisits', ...FLAGS.INTERVALS),
          group('Alerts', FLAGS.WHEN),
          GENERAL,
        ],
        load: onRules('add'),
      },
      {
        usage: 'remove',
        summary: 'remove a rule',
        example: 'freshet rules remove 2',
        groups: [own(RULES_WATCH), GENERAL],
        refine: (command) => command.argument('<number>', 'as in the list', ordinal),
        load: onRules('remove'),
      },
    ],
  },
  {
    usage: 'login <url>',
    summary: 'sign in in a visible browser, and keep that state',
    details: 'Later crawls use it.',
    example: 'freshet login https://example.com/login',
    groups: [
      own(
        ['--watch <name>', 'the watch that keeps it (default: the one that has the site)'],
        FLAGS.PROXY,
        FLAGS.BROWSER,
      ),
      GENERAL,
    ],
    load: () => import('./commands/login.js'),
  },
  {
    usage: 'test-alert',
    summary: 'send a sample to each receiver, and print its answer',
    details:
      'It exits with 1 if one fails. Receivers given here are tried in place of the stored ones, and are not kept.',
    example: 'freshet test-alert --watch jobs',
    groups: [own(FLAGS.WATCH), group('Receivers', ...FLAGS.RECEIVERS), GENERAL],
    load: () => import('./commands/test-alert.js'),
  },
];

const READING: Definition[] = [
  {
    usage: 'status',
    summary: 'report health, counts, freshness and what is due',
    details: 'It also gives the latest rate, what other budgets would buy, the workers and the problems.',
    example: 'freshet status --check',
    groups: [
      own(
        FLAGS.WATCH,
        ['--check', 'exit with 1 if a site of an active watch is not up'],
        ['--redis <url>', 'list all the workers on this Redis, even while no crawl runs'],
      ),
      GENERAL,
    ],
    load: () => import('./commands/status.js'),
  },
  {
    usage: 'changes',
    summary: 'list what changed',
    details:
      'It lists the pages that changed, were removed or restored, or were added after the first crawl, oldest first.',
    example: 'freshet changes --since 2d',
    groups: [
      own(
        ['--since <time>', 'a duration such as 2d, or a date', pastTime],
        FLAGS.many('--when <condition>', 'only the changes that this condition would have sent'),
        FLAGS.WATCH,
      ),
      GENERAL,
    ],
    load: () => import('./commands/changes.js'),
  },
  {
    usage: 'diff <url>',
    summary: 'compare two versions of a page',
    details: 'It prints the items, prices and words that differ.',
    example: 'freshet diff https://example.com/pricing --from 1',
    groups: [
      own(
        ['--from <n>', 'the earlier version (default: the one before --to)', ordinal],
        ['--to <n>', 'the later version (default: the latest)', ordinal],
      ),
      GENERAL,
    ],
    load: () => import('./commands/diff.js'),
  },
  {
    usage: 'show <url>',
    summary: 'print a stored page as Markdown',
    example: 'freshet show https://example.com/pricing',
    groups: [own(['--version <n>', 'an earlier version', ordinal]), GENERAL],
    load: () => import('./commands/show.js'),
  },
  {
    usage: 'search <words...>',
    summary: 'search the stored pages, best first',
    details: 'Double quotes make a phrase.',
    example: `freshet search kettle '"free delivery"' --limit 5`,
    groups: [own(['--limit <n>', 'results at most', ordinal, (option) => option.default(10)], FLAGS.WATCH), GENERAL],
    refine: (command) => command.allowUnknownOption(),
    load: () => import('./commands/search.js'),
  },
  {
    usage: 'export',
    summary: 'write the stored pages out',
    example: 'freshet export --format markdown --out pages',
    groups: [
      own(
        ['--format <format>', 'the format', undefined, (option) => option.choices(EXPORT_FORMATS).default('jsonl')],
        ['--out <path>', 'a file in place of standard output; for markdown and llms, a folder'],
        ['--chunks', 'a record for each section, with a stable id; for jsonl and csv'],
        ['--files', 'also the documents: PDF, Word, JSON, XML, CSV and text files'],
        ['--all', 'every record, not only pages in state ok'],
        ['--since <time>', 'only what was added, changed or removed since a duration ago, or a date', pastTime],
        FLAGS.WATCH,
      ),
      GENERAL,
    ],
    load: () => import('./commands/export.js'),
  },
];

const TROUBLESHOOTING: Definition[] = [
  {
    usage: 'doctor',
    summary: 'check browser, sandbox, storage, proxy and receivers',
    details:
      'It says what to do about each fault, and exits with 1 if there is one. It changes nothing, sends no message, and works during a crawl.',
    example: 'freshet doctor --storage ./storage',
    groups: [
      own(
        ['--watch <name>', "only this watch's proxy, receivers and steps"],
        ['--proxy <url>', "check this proxy in place of the stored ones and the environment's"],
        FLAGS.BROWSER,
        [
          '--timeout <duration>',
          'deadline of each check (default: 10s for a connection, 45s for the browser and the database)',
          timeLimit,
        ],
      ),
      GENERAL,
    ],
    load: () => import('./commands/doctor.js'),
  },
  {
    usage: 'why <url>',
    summary: 'say why a page was skipped, or how it was found',
    details: 'It also gives its score, what made that, and its next visit.',
    example: 'freshet why https://example.com/pricing',
    groups: [GENERAL],
    load: () => import('./commands/why.js'),
  },
  {
    usage: 'inspect <url|file...>',
    summary: 'show what is kept and dropped of a page, and why',
    details: 'It stores nothing.',
    example: 'freshet inspect https://example.com --screenshot regions.png',
    groups: [
      own(
        ['--screenshot <file>', 'draw the regions over the page, as PNG or JPEG; several are numbered'],
        ['--watch <name>', "use this watch's rules and access (default: those of the URL's own)"],
        FLAGS.CONFIG,
        FLAGS.HEADED,
      ),
      group('Content', ...FLAGS.REGIONS),
      FLAGS.ACCESS,
      group('Loading', FLAGS.DELAY, FLAGS.TIMEOUT, ...FLAGS.EMULATION, FLAGS.BROWSER),
      GENERAL,
    ],
    load: () => import('./commands/inspect.js'),
  },
];

const SERVING: Definition[] = [
  {
    usage: 'serve',
    summary: 'serve the dashboard and its HTTP API',
    example: 'freshet serve --port 8080',
    groups: [
      FLAGS.DASHBOARD,
      group(
        'The runs that it starts',
        ['--redis <url>', 'hand their visits to the workers on this Redis'],
        FLAGS.BROWSER,
      ),
      GENERAL,
    ],
    load: () => import('./commands/serve.js'),
  },
  {
    usage: 'mcp',
    summary: 'be an MCP server on standard input and output',
    example: 'freshet mcp --storage ./storage',
    groups: [GENERAL],
    load: () => import('./commands/mcp.js'),
  },
  {
    usage: 'worker',
    summary: 'render pages for the crawls that run with --redis',
    details: 'It runs until stopped, and stores nothing.',
    example: 'freshet worker --redis redis://queue.example.com:6379',
    groups: [
      own(
        [
          '--redis <url>',
          'required; as in redis://:password@host:6379, or rediss://… for TLS',
          undefined,
          (option) => option.makeOptionMandatory(),
        ],
        ['--concurrency <n>', 'tabs at once (default: two for each core, 12 at most)', numberOrText],
        FLAGS.BROWSER,
      ),
      GENERAL,
    ],
    load: () => import('./commands/worker.js'),
  },
];

const TRYING: Definition[] = [
  {
    usage: 'demo',
    summary: 'crawl a bundled, changing site and see what changed',
    details: 'The site is served on loopback, and the storage is a new one.',
    example: 'freshet demo --serve',
    groups: [
      own(['--serve', 'keep watching, with the dashboard'], FLAGS.HEADED, FLAGS.BROWSER),
      FLAGS.DASHBOARD,
      group(
        GENERAL.heading,
        ['--storage <dir>', "where to put the demo's own storage (default: the folder for temporary files)"],
        FLAGS.JSON_LINES,
      ),
    ],
    load: () => import('./commands/demo.js'),
  },
  {
    usage: 'simulate',
    summary: 'compare strategies or policies on recorded data',
    example: 'freshet simulate order --plot order.svg',
    commands: [
      {
        usage: 'order [graph]',
        summary: 'compare the strategies on a graph file, or on a crawl',
        details:
          'Without an argument it reads --storage. With --json, it prints the visits of one strategy in place of the table.',
        example: 'freshet simulate order --plot order.svg',
        groups: [
          own(
            [
              '--seeds <file>',
              "where to start, one URL a line (default: the graph's first page, or the crawl's seeds)",
            ],
            ['--plot <file>', 'also draw the comparison, as SVG'],
          ),
          group('Order', ...FLAGS.STRATEGY),
          GENERAL,
        ],
        load: () => import('./commands/simulate-order.js'),
      },
      {
        usage: 'revisit [trace]',
        summary: 'compare the policies on a trace file, or on a crawl',
        details:
          'Without an argument it reads --storage. With --json, it prints the visits of one policy in place of the table.',
        example: 'freshet simulate revisit --every 12h',
        groups: [
          own(['--until <date>', "when to stop (default: the trace's last event)", dateTime]),
          group('Revisits', ...FLAGS.BUDGET, ...FLAGS.INTERVALS),
          GENERAL,
        ],
        load: () => import('./commands/simulate-revisit.js'),
      },
    ],
  },
];

const under = (heading: string, commands: Definition[]): Definition[] => commands.map((one) => ({ ...one, heading }));

export const FRESHET: Definition = {
  usage: 'freshet',
  summary: 'crawls JavaScript-heavy sites, important pages first, and keeps its copy fresh',
  details: '"freshet demo" shows it at work, and "freshet crawl --help" lists the settings.',
  example: 'freshet crawl https://example.com',
  commands: [
    ...under('Crawl and revisit', CRAWLING),
    ...under('Read the results', READING),
    ...under('Set up watches', SETTING_UP),
    ...under('Troubleshoot', TROUBLESHOOTING),
    ...under('Run as a service', SERVING),
    ...under('Learn', TRYING),
  ],
  refine: (program) =>
    program.optionsGroup(`${GENERAL.heading}:`).version(VERSION, '-V, --version', "print freshet's version"),
};
