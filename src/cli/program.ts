import { Command, type CommandOptions, Option } from 'commander';
import { DEFAULTS, EXPORT_FORMATS } from '../model/choices.js';
import { oneLine } from '../model/printable.js';
import { VERSION } from '../model/product.js';
import {
  addAccessFlags,
  addBudgetFlags,
  addIntervalFlags,
  addOrderFlags,
  addOverrideFlags,
  addProxyFlag,
  addRegionFlags,
  addRunFlags,
  addServerFlags,
  dateTime,
  numberOrText,
  ordinal,
  pastTime,
} from './flags.js';

/** Each command's code is loaded when it runs, so that `--help` and the queries never pay for a browser driver. */
export function buildProgram(): Command {
  const program = new Command('freshet')
    .description('Crawls JavaScript-heavy sites, important pages first, and keeps its copy fresh.')
    .version(VERSION)
    // `show --version 2` is about a page, so the program's own flags count only before the command.
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: (text, write) => write(`freshet: ${oneLine(text.replace(/^error: /, ''))}\n`) })
    .addHelpText('after', '\nStart with "freshet demo" or "freshet crawl https://example.com".');

  const command = (name: string, description: string, parent = program, options: CommandOptions = {}): Command =>
    parent
      .command(name, options)
      .description(description)
      .option('--storage <dir>', 'the folder that holds the crawl', DEFAULTS.storage)
      .option('--json', 'print JSON Lines, and nothing else, on standard output');
  const seeded = (name: string, description: string): Command =>
    addServerFlags(
      addRunFlags(
        command(`${name} [urls...]`, description).option(
          '--seeds <file>',
          'a list of URLs, or a CSV with a column of them',
        ),
      ).option('--serve', 'serve the dashboard for as long as this runs'),
    );

  seeded('crawl', 'crawl from the seeds, or resume').action(async (urls, flags) =>
    (await import('./commands/run.js')).runCommand('crawl', urls, flags),
  );
  addRunFlags(
    command('refresh', 'revisit the pages that are due, once')
      .option('--all', 'revisit every page, due or not')
      .option('--failed', 'try the pages whose latest visit failed'),
  ).action(async (flags) => (await import('./commands/run.js')).runCommand('refresh', [], flags));
  seeded('watch', 'crawl, then keep revisiting until stopped').action(async (urls, flags) =>
    (await import('./commands/run.js')).runCommand('watch', urls, flags),
  );
  command('status', 'counts, rate, freshness and what is due next')
    .option('--redis <url>', 'list all the workers on this Redis, even while no crawl runs')
    .action(async (flags) => (await import('./commands/status.js')).statusCommand(flags));
  command('changes', 'list what changed')
    .option('--since <time>', 'a duration such as 2d, or a date', pastTime)
    .action(async (flags) => (await import('./commands/changes.js')).changesCommand(flags));
  command('diff <url>', "the words that changed between a page's versions")
    .option('--from <n>', 'the earlier version (default: the one before --to)', ordinal)
    .option('--to <n>', 'the later version (default: the latest)', ordinal)
    .action(async (url, flags) => (await import('./commands/diff.js')).diffCommand(url, flags));
  command('show <url>', 'a stored page as Markdown')
    .option('--version <n>', 'an earlier version', ordinal)
    .action(async (url, flags) => (await import('./commands/show.js')).showCommand(url, flags));
  command('search <words...>', 'ranked full-text search of the stored pages; "double quotes" make a phrase')
    .allowUnknownOption()
    .option('--limit <n>', 'results at most', ordinal, 10)
    .action(async (words, flags) => (await import('./commands/search.js')).searchCommand(words, flags));
  command('why <url>', 'why a page was skipped, or how it was found, its score and its next visit').action(
    async (url, flags) => (await import('./commands/why.js')).whyCommand(url, flags),
  );
  addAccessFlags(
    addRegionFlags(command('inspect <url|file...>', 'what is kept and dropped of a page, and why; stores nothing')),
  )
    .option('--screenshot <file>', 'draw the regions over the page, as PNG or JPEG; several are numbered')
    .option('--config <file>', 'settings as YAML or JSON; flags win')
    .option('--delay <duration>', `least time between visits to one host (default: ${DEFAULTS.delay})`)
    .option('--timeout <duration>', `deadline of one page load (default: ${DEFAULTS.timeout})`)
    .option('--browser <path>', 'a Chromium executable')
    .option('--headed', 'show the browser')
    .action(async (targets, flags) => (await import('./commands/inspect.js')).inspectCommand(targets, flags));
  addProxyFlag(command('login <url>', 'sign in in a visible browser, and keep that state for later crawls'))
    .option('--browser <path>', 'a Chromium executable')
    .action(async (url, flags) => (await import('./commands/login.js')).loginCommand(url, flags));
  const rules = program.command('rules').description('list, add or remove the rules for URL patterns');
  command('list', 'list the rules', rules, { isDefault: true }).action(async (flags) =>
    (await import('./commands/rules.js')).listRulesCommand(flags),
  );
  addOverrideFlags(command('add <pattern>', 'add a rule for the URLs that match, such as "/blog/*"', rules)).action(
    async (pattern, flags) => (await import('./commands/rules.js')).addRuleCommand(pattern, flags),
  );
  command('remove', 'remove a rule', rules)
    .argument('<number>', 'as in the list', ordinal)
    .action(async (number, flags) => (await import('./commands/rules.js')).removeRuleCommand(number, flags));
  command('export', 'write the stored pages out')
    .addOption(new Option('--format <format>', 'the format').choices(EXPORT_FORMATS).default('jsonl'))
    .option('--out <path>', 'a file in place of standard output; for markdown, a folder to keep up to date')
    .option('--chunks', 'a record for each section, with a stable id; for jsonl and csv')
    .option('--all', 'every record, not only pages in state ok')
    .option('--since <time>', 'only what was added, changed or removed since a duration ago, or a date', pastTime)
    .action(async (flags) => (await import('./commands/export.js')).exportCommand(flags));
  addServerFlags(command('serve', 'the dashboard and its HTTP API'))
    .option('--browser <path>', 'a Chromium executable')
    .option('--redis <url>', 'hand the visits of the runs that it starts to the workers on this Redis')
    .action(async (flags) => (await import('./commands/serve.js')).serveCommand(flags));
  command('worker', 'render pages for the crawls that run with --redis; stores nothing')
    .requiredOption('--redis <url>', 'as in redis://:password@host:6379, or rediss://… for TLS')
    .option('--concurrency <n>', 'tabs at once (default: two for each core, 12 at most)', numberOrText)
    .option('--browser <path>', 'a Chromium executable')
    .action(async (flags) => (await import('./commands/worker.js')).workerCommand(flags));
  command('mcp', 'an MCP server on standard input and output').action(async (flags) =>
    (await import('./commands/mcp.js')).mcpCommand(flags),
  );
  const simulate = program
    .command('simulate')
    .description("run the crawler's own strategies and policies on recorded data");
  addOrderFlags(
    command('order [graph]', 'compare the strategies on a graph file, or on a crawl (default: --storage)', simulate),
  )
    .option('--seeds <file>', "where to start, one URL a line (default: the graph's first page, or the crawl's seeds)")
    .option('--plot <file>', 'also draw the comparison, as SVG')
    .addHelpText('after', '\nWith --json, it prints the visits of one strategy in place of the table.')
    .action(async (graph, flags) => (await import('./commands/simulate-order.js')).simulateOrderCommand(graph, flags));
  addIntervalFlags(addBudgetFlags(command('revisit <trace>', 'compare the policies on a recorded history', simulate)))
    .option('--until <date>', "when to stop (default: the trace's last event)", dateTime)
    .addHelpText('after', '\nWith --json, it prints the visits of one policy in place of the table.')
    .action(async (trace, flags) =>
      (await import('./commands/simulate-revisit.js')).simulateRevisitCommand(trace, flags),
    );
  const demo = program
    .command('demo')
    .description('crawl a bundled, changing site and see what changed')
    .option('--storage <dir>', "where to put the demo's own storage (default: the folder for temporary files)")
    .option('--json', 'print JSON Lines, and nothing else, on standard output')
    .option('--headed', 'show the browser')
    .option('--browser <path>', 'a Chromium executable')
    .option('--serve', 'keep watching, with the dashboard');
  addServerFlags(demo).action(async (flags) => (await import('./commands/demo.js')).demoCommand(flags));
  return program;
}
