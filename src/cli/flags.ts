import type { Option } from 'commander';
import { DEFAULTS, POLICY_NAMES, SCOPE_NAMES, STRATEGY_NAMES } from '../model/choices.js';
import { KNOWN_CONDITIONS } from '../model/condition.js';
import { STORAGE_SETTINGS } from '../model/watch.js';
import { flagOf, numberOrText, pauseCauses, portNumber, repeatable } from './arguments.js';

// The flags that several commands share. No setting has a default here, since that would override what the storage keeps.

/** A flag without a description is left out of the help. `refine` gives it a default or choices, or makes it required. */
export type Flag = readonly [
  name: string,
  description?: string,
  parse?: (text: string, earlier?: string[]) => unknown,
  refine?: (option: Option) => Option,
];

/** The flags under one heading of the help. */
export interface FlagGroup {
  readonly heading: string;
  readonly flags: readonly Flag[];
}

export const group = (heading: string, ...flags: Flag[]): FlagGroup => ({ heading, flags });

/** Declaring both spellings lets one undo the other's stored value, and stops Commander from setting a default. */
const turnsOn = (name: string, help: string): Flag[] => [
  [`--${name}`, `${help}; --no-${name} ends that`],
  [`--no-${name}`],
];
const turnsOff = (name: string, help: string): Flag[] => [
  [`--${name}`],
  [`--no-${name}`, `${help}; --${name} ends that`],
];
export const many = (name: string, help: string): Flag => [name, `${help}; may be repeated`, repeatable];

export const JSON_LINES: Flag = ['--json', 'print JSON Lines, and nothing else, on standard output'];
export const WATCH: Flag = ['--watch <name>', 'only this watch'];
export const CONFIG: Flag = ['--config <file>', 'settings as YAML or JSON; flags win'];
export const DELAY: Flag = [
  '--delay <duration>',
  `least time between two page requests to one host (default: ${DEFAULTS.delay})`,
];
export const TIMEOUT: Flag = [
  '--timeout <duration>',
  `deadline of one page load, from its request to its snapshot (default: ${DEFAULTS.timeout})`,
];
export const PROXY: Flag = ['--proxy <url>', 'an http, https or socks5 proxy, as in http://user:password@proxy:8080'];
export const BROWSER: Flag = [
  '--browser <path>',
  'a Chromium executable (default: FRESHET_BROWSER, or the one that freshet finds)',
];
export const HEADED: Flag = ['--headed', 'show the browser'];

export const STRATEGY: Flag[] = [
  ['--strategy <name>', `which page goes next: ${STRATEGY_NAMES.join(', ')} (default: ${DEFAULTS.strategy})`],
  ['--recompute-every <k>', "plain PageRank, run every k visits (default: by the graph's size)", numberOrText],
  ['--topic <words>', 'crawl the pages about these words first'],
  many('--topic-example <url>', 'crawl the pages like this one first'),
];

export const REGIONS: Flag[] = [
  many('--content <selector>', 'the content region (default: automatic)'),
  many('--ignore <selector>', 'what is never content'),
  ['--wait-for <selector>', 'a page is ready only once this matches (default: automatic)'],
];

export const EMULATION: Flag[] = [
  ['--locale <tag>', `the browser's language (default: ${DEFAULTS.locale})`],
  ['--timezone <name>', `the browser's time zone (default: ${DEFAULTS.timezone})`],
  ['--viewport <size>', `the browser's width and height (default: ${DEFAULTS.viewport})`],
];

export const INTERVALS: Flag[] = [
  ['--min-interval <duration>', 'least time between two visits to a page'],
  ['--max-interval <duration>', 'greatest time between two visits to a page'],
];

export const BUDGET: Flag[] = [
  ['--policy <name>', `when a page is visited again: ${POLICY_NAMES.join(', ')} (default: ${DEFAULTS.policy})`],
  ['--every <duration>', `the revisit budget: one visit for each page in this time (default: ${DEFAULTS.every})`],
  ['--budget <visits/period>', 'the budget as a fixed rate, such as 500/day, until --every is given again'],
];

export const WHEN: Flag = many('--when <condition>', `send only the changes for which one holds: ${KNOWN_CONDITIONS}`);

export const RECEIVERS: Flag[] = [
  many('--email <address>', 'send each change there, through --smtp'),
  ['--email-from <address>', "the e-mails' sender (default: the SMTP user if that is an address, else the recipient)"],
  ['--smtp <url>', 'the mail server, as in smtps://user:password@host (default: FRESHET_SMTP_URL)'],
  many('--slack <url>', 'post each change there, as a Slack message'),
  many('--discord <url>', 'post each change to this Discord webhook'),
  many('--ntfy <url>', 'publish each change to this ntfy topic'),
  many('--webhook <url>', 'post each change there, as signed JSON'),
  ['--on-change <command>', 'run a shell command, with each change as JSON on its standard input'],
];

export const CONTENT: FlagGroup = group(
  'Content',
  ...REGIONS,
  many('--ignore-text <pattern>', 'text that is never a change, such as "Visitors: *" or "/build \\d+/"'),
  ['--min-change <size>', 'the least change to report: words, such as 5, or a part, such as 2%', numberOrText],
);

export const ACCESS: FlagGroup = group(
  'Access',
  PROXY,
  many('--header <line>', '"Name: value", sent to the sites of the given URLs alone'),
  ['--auth <user:password>', 'HTTP basic authentication, for the sites of the given URLs alone'],
  ['--storage-state <file>', "a signed-in state, in Playwright's format"],
  ...turnsOn('allow-private', 'let public pages lead to private addresses'),
);

/** What the storage keeps for later commands. */
export const SETTINGS: FlagGroup[] = [
  group(
    'Scope',
    ['--scope <scope>', `how far from a seed links lead: ${SCOPE_NAMES.join(', ')} (default: ${DEFAULTS.scope})`],
    many('--include <glob>', 'only URLs that match'),
    many('--exclude <glob>', 'no URLs that match'),
    ['--max-pages <n>', 'keep this many pages in state ok at most', numberOrText],
    ['--max-depth <n>', 'follow this many links from a seed at most', numberOrText],
    [
      '--sitemaps <mode>',
      'read sitemaps and feeds: on, off or auto, which reads them unless the depth is limited or the scope is page (default: auto)',
    ],
    ...turnsOn('click', 'also find the pages that only a click reveals'),
    ...turnsOn('allow-traps', 'follow links that look like a crawler trap'),
  ),
  group('Order', ...STRATEGY, [
    '--min-relevance <0..1>',
    'under topic, store no page that is less relevant; try 0.3 (default: 0)',
    numberOrText,
  ]),
  group(
    'Revisits',
    ...BUDGET,
    ...INTERVALS,
    many('--queries <file|words>', 'under impact, what people search for: a file with one query a line, or a query'),
  ),
  CONTENT,
  group(
    'Alerts',
    ...RECEIVERS,
    ['--feed <file>', 'keep an Atom feed of the latest changes there'],
    WHEN,
    ['--digest <duration>', 'one message in each such period for e-mail, Slack, Discord and ntfy, such as 1d'],
    ...turnsOn(
      'alert-health',
      'also tell when a site is down, signed out, blocked or emptied (default: on for a named watch)',
    ),
  ),
  ACCESS,
  group(
    'Loading',
    DELAY,
    TIMEOUT,
    [
      '--concurrency <n>',
      'tabs at once (default: two for each core, 12 at most, and up to four visits for each tab while they need no browser; with --redis, all that the workers have)',
      numberOrText,
    ],
    ...EMULATION,
    BROWSER,
  ),
  group(
    'Shortcuts',
    ...turnsOff('route', "load every page in full, never through its app's router"),
    ...turnsOff('parse', 'use the browser even where checked renders show that it adds nothing to the HTML'),
    ...turnsOff('revalidate', 'render at every revisit, even if nothing that the page is made from has changed'),
  ),
  group(
    'History',
    ['--keep-versions <n>', 'keep this many versions of a page at most (default: all)', numberOrText],
    ['--keep-for <duration>', 'keep replaced versions and changes this long (default: for ever)'],
  ),
];

/** The settings that belong to the whole storage, and not to one watch. */
export const OF_STORAGE: Flag[] = SETTINGS.flatMap(({ flags }) => flags).filter(([name]) =>
  STORAGE_SETTINGS.some((setting) => name.startsWith(`${flagOf(setting)} `)),
);

export const THIS_RUN: FlagGroup = group(
  'This run',
  ['--watch <name>', 'only this watch, which also gets the seeds and settings (default: they go to "default")'],
  CONFIG,
  ['--redis <url>', 'hand the visits to the workers on this Redis, as in redis://:password@host:6379'],
);

export const DEBUGGING: FlagGroup = group(
  'Debugging',
  ['--headed', 'show the browser, a page at a time, with what freshet makes of it drawn on top'],
  ['--slow-mo <duration>', 'pause on each page (default: 500ms with --headed)'],
  ['--step', 'wait for a key after each page'],
  ['--pause-on <error|change>', 'wait for a key after such a visit; may be repeated', pauseCauses],
  ['--trace', 'keep a Playwright trace and a screenshot of each failed visit'],
);

export const DASHBOARD: FlagGroup = group(
  'Dashboard',
  ['--port <n>', `the dashboard's port (default: ${DEFAULTS.port}, or any if that is taken)`, portNumber],
  ['--host <address>', `where it listens; any but loopback needs a token (default: ${DEFAULTS.host})`],
  ['--token <secret>', 'what its users must know (default: FRESHET_TOKEN)'],
);

export const GENERAL: FlagGroup = group(
  'General',
  [
    '--storage <dir>',
    'the folder that holds the crawl',
    undefined,
    (option) => option.default(DEFAULTS.storage, DEFAULTS.storage),
  ],
  JSON_LINES,
);
