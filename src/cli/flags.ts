import { type Command, InvalidArgumentError, Option } from 'commander';
import { DEFAULTS, POLICY_NAMES, SCOPE_NAMES, STRATEGY_NAMES } from '../model/choices.js';
import { PAST_TIME_ADVICE, parseDate, parsePastTime } from '../model/past-time.js';

export interface CommonFlags {
  readonly storage: string;
  readonly json?: boolean;
}

export function flagOf(setting: string): string {
  return `--${setting.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

/** Any other text is passed on as it is, so that the settings' own check can say what is wrong with it. */
export function numberOrText(text: string): number | string {
  return /^(\d+|\d*\.\d+)$/.test(text) ? Number(text) : text;
}

function repeatable(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export function ordinal(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('Give a whole number from 1.');
  return Number(text);
}

export function pastTime(text: string): number {
  const time = parsePastTime(text, Date.now());
  if (time === undefined) throw new InvalidArgumentError(PAST_TIME_ADVICE);
  return time;
}

export function dateTime(text: string): number {
  const time = parseDate(text);
  if (time === undefined) throw new InvalidArgumentError('Give a date, such as 2026-01-31 or 2026-01-31T09:00:00Z.');
  return time;
}

export function addOrderFlags(command: Command): Command {
  return command
    .option('--strategy <name>', `which page goes next: ${STRATEGY_NAMES.join(', ')} (default: ${DEFAULTS.strategy})`)
    .option('--recompute-every <k>', 'plain PageRank, run every k visits (default: adapts to the graph)', numberOrText)
    .option('--topic <words>', 'crawl the pages about these words first')
    .option('--topic-example <url>', 'crawl the pages like this one first; may be repeated', repeatable);
}

export function addRegionFlags(command: Command): Command {
  return command
    .option('--content <selector>', 'the content region (default: automatic); may be repeated', repeatable)
    .option('--ignore <selector>', 'never content; may be repeated', repeatable)
    .option('--wait-for <selector>', 'a page is ready only once this matches (default: automatic)');
}

/** `--no-…` takes back what the storage keeps. */
function addSwitch(command: Command, name: string, description: string): Command {
  return command
    .option(`--${name}`, `${description}; --no-${name} ends that`)
    .addOption(new Option(`--no-${name}`).hideHelp());
}

/** With both spellings, Commander sets no default that would override what the storage keeps. */
function addShortcut(command: Command, name: string, without: string): Command {
  return command
    .addOption(new Option(`--${name}`).hideHelp())
    .option(`--no-${name}`, `${without}; --${name} ends that`);
}

export function addProxyFlag(command: Command): Command {
  return command.option('--proxy <url>', 'an http, https or socks5 proxy, as in http://user:password@proxy:8080');
}

/** How freshet gets to a page, and what the page is drawn in. */
export function addAccessFlags(command: Command): Command {
  addProxyFlag(command)
    .option('--header <line>', '"Name: value", sent to the sites of the given URLs alone; may be repeated', repeatable)
    .option('--auth <user:password>', 'HTTP basic authentication, for the sites of the given URLs alone')
    .option('--storage-state <file>', "a signed-in state, in Playwright's format")
    .option('--locale <tag>', `the browser's language (default: ${DEFAULTS.locale})`)
    .option('--timezone <name>', `the browser's time zone (default: ${DEFAULTS.timezone})`)
    .option('--viewport <size>', `the browser's width and height (default: ${DEFAULTS.viewport})`);
  return addSwitch(command, 'allow-private', 'let public pages lead to private addresses');
}

export function addIntervalFlags(command: Command): Command {
  return command
    .option('--min-interval <duration>', 'least time between two visits to a page')
    .option('--max-interval <duration>', 'greatest time between two visits to a page');
}

export function addBudgetFlags(command: Command): Command {
  return command
    .option('--policy <name>', `when a page is visited again: ${POLICY_NAMES.join(', ')} (default: ${DEFAULTS.policy})`)
    .option('--every <duration>', `revisit budget: one visit for each page in this time (default: ${DEFAULTS.every})`)
    .option('--budget <visits/period>', 'revisit budget outright, such as 500/day');
}

export function addOverrideFlags(command: Command): Command {
  return addIntervalFlags(addRegionFlags(command))
    .option(
      '--ignore-text <pattern>',
      'never a change, such as "Visitors: *" or "/build \\d+/"; may be repeated',
      repeatable,
    )
    .option('--min-change <size>', 'the least change to report: words, such as 5, or a part, such as 2%', numberOrText);
}

/** The flags of `crawl`, `refresh` and `watch`. None has a default here, or it would override what the storage keeps. */
export function addRunFlags(command: Command): Command {
  command
    .optionsGroup('Settings (the storage keeps them; the value "none" puts one back to its default):')
    .option('--config <file>', 'settings as YAML or JSON; flags win')
    .option('--scope <scope>', `${SCOPE_NAMES.join(', ')} (default: ${DEFAULTS.scope})`)
    .option('--include <glob>', 'only URLs that match; may be repeated', repeatable)
    .option('--exclude <glob>', 'no URLs that match; may be repeated', repeatable)
    .option('--max-pages <n>', 'store this many pages at most', numberOrText)
    .option('--max-depth <n>', 'follow this many links from a seed at most', numberOrText)
    .option('--sitemaps <mode>', 'read sitemaps and feeds: on, off or auto (default: on, unless the depth is limited)');
  addSwitch(command, 'click', 'also find the pages that only a click reveals');
  addShortcut(command, 'route', "load every page in full, never through its app's router");
  addShortcut(command, 'revalidate', 'render at every revisit, even if nothing that the page is made from has changed');
  addSwitch(command, 'allow-traps', 'follow links that look like a crawler trap');
  addOrderFlags(command).option(
    '--min-relevance <0..1>',
    'under topic, store no page that is less relevant; try 0.3',
    numberOrText,
  );
  addBudgetFlags(command)
    .option(
      '--queries <file|words>',
      'under impact, what people search for: a file with one query a line, or a query; may be repeated',
      repeatable,
    )
    .option('--delay <duration>', `least time between visits to one host (default: ${DEFAULTS.delay})`)
    .option(
      '--concurrency <n>',
      'tabs at once (default: two for each core, 12 at most; with --redis, all that the workers have)',
      numberOrText,
    )
    .option('--timeout <duration>', `deadline of one page load (default: ${DEFAULTS.timeout})`);
  return addOverrideFlags(addAccessFlags(command))
    .option('--keep-versions <n>', 'keep this many versions of a page at most (default: all)', numberOrText)
    .option('--keep-for <duration>', 'keep replaced versions and changes this long (default: for ever)')
    .option('--webhook <url>', 'post each change there, as signed JSON; may be repeated', repeatable)
    .option('--slack <url>', 'post each change there, as a Slack message; may be repeated', repeatable)
    .option('--on-change <command>', 'run a shell command, with each change as JSON on its standard input')
    .option('--feed <file>', 'keep an Atom feed of the latest changes there')
    .option('--browser <path>', "a Chromium (default: FRESHET_BROWSER, Playwright's own, or one on PATH)")
    .optionsGroup('This run only:')
    .option('--redis <url>', 'hand the visits to the workers on this Redis, as in redis://:password@host:6379')
    .option('--headed', 'show the browser, a page at a time, with what freshet makes of it drawn on top')
    .option('--slow-mo <duration>', 'pause on each page (default: 500ms with --headed)')
    .option('--step', 'wait for a key after each page')
    .option('--pause-on <error|change>', 'wait for a key after such a visit; may be repeated', pauseCauses)
    .option('--trace', 'keep a Playwright trace and a screenshot of each failed visit');
}

function pauseCauses(text: string, earlier: readonly string[] = []): string[] {
  const causes = text.split(',').map((cause) => cause.trim());
  if (causes.some((cause) => cause !== 'error' && cause !== 'change'))
    throw new InvalidArgumentError('Give error or change.');
  return [...earlier, ...causes];
}

function portNumber(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError('Give a port up to 65535, or 0 for any.');
  return Number(text);
}

export function addServerFlags(command: Command): Command {
  return command
    .option('--port <n>', `the dashboard's port (default: ${DEFAULTS.port}, or any if that is taken)`, portNumber)
    .option('--host <address>', `where it listens; any but loopback needs a token (default: ${DEFAULTS.host})`)
    .option('--token <secret>', 'what its users must know (default: FRESHET_TOKEN)');
}
