import { Command, CommanderError, type CommandOptions, Option } from 'commander';
import { DEFAULTS, EXPORT_FORMATS } from '../model/choices.js';
import { FreshetError, messageOf } from '../model/errors.js';
import type { Summary } from '../model/events.js';
import { VERSION } from '../model/product.js';
import { dateTime, numberOrText, ordinal, pastTime, repeatable } from './arguments.js';
import * as FLAGS from './flags.js';
import { log } from './output.js';

/** Runs the command in `process.argv`, and sets the exit status. */
export async function runProgram(): Promise<void> {
  try {
    await buildProgram().parseAsync();
  } catch (error) {
    process.exitCode = report(error);
  }
}

/** Says what went wrong in one line, and returns the exit status. */
export function report(error: unknown): number {
  // Commander has already printed its own message, or the help.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  const isKnown = error instanceof FreshetError;
  log(`freshet: ${isKnown ? error.message : `Unexpected error: ${messageOf(error)} (FRESHET_DEBUG=1 shows where).`}`);
  if (process.env.FRESHET_DEBUG) console.error(error);
  return isKnown && error.kind === 'usage' ? 2 : 1;
}

class LazyCommand extends Command {
  override createCommand(name?: string): LazyCommand {
    return new LazyCommand(name);
  }

  flags(...flags: FLAGS.Flag[]): this {
    for (const [name, description, parse] of flags) {
      const option = new Option(name, description).hideHelp(description === undefined);
      this.addOption(parse ? option.argParser(parse as (text: string) => unknown) : option);
    }
    return this;
  }

  /** Loads a command's code only when it runs, so that `--help` and the queries never pay for a browser driver. */
  runs(load: () => Promise<{ run: Parameters<Command['action']>[0] }>): this {
    return this.action(async (...given) => (await load()).run.apply(this, given));
  }
}

function buildProgram(): Command {
  const program = new LazyCommand('freshet')
    .description('Crawls JavaScript-heavy sites, important pages first, and keeps its copy fresh.')
    .version(VERSION)
    // `show --version 2` is about a page, so the program's own flags count only before the command.
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: (text) => log(`freshet: ${text.replace(/^error: /, '')}`) })
    .addHelpText('after', '\nStart with "freshet demo" or "freshet crawl https://example.com".');

  const command = (name: string, description: string, parent = program, options: CommandOptions = {}): LazyCommand =>
    parent
      .command(name, options)
      .description(description)
      .option('--storage <dir>', 'the folder that holds the crawl', DEFAULTS.storage)
      .flags(FLAGS.JSON_LINES);
  const runCommand = (name: string, description: string, ...own: FLAGS.Flag[]): LazyCommand =>
    command(name, description)
      .flags(...own, [
        '--watch <name>',
        'only this watch, which also gets the seeds and settings (default: they go to "default")',
      ])
      .optionsGroup('Settings (the storage keeps them; the value "none" puts one back to its default):')
      .flags(...FLAGS.SETTINGS)
      .optionsGroup('This run only:')
      .flags(...FLAGS.ONE_RUN)
      .action(async function () {
        await (await import('./commands/run.js')).run(this.name() as Summary['command'], this.args, this.opts());
      });
  const seeded = (name: string, description: string): LazyCommand =>
    runCommand(`${name} [urls...]`, description, ['--seeds <file>', 'a list of URLs, or a CSV with a column of them'])
      .option('--serve', 'serve the dashboard for as long as this runs')
      .flags(...FLAGS.SERVER);

  seeded('crawl', 'crawl from the seeds, or resume');
  runCommand(
    'refresh [urls...]',
    'revisit the pages that are due, or just these, once',
    ['--all', 'revisit every page, due or not'],
    ['--failed', 'try the pages whose latest visit failed'],
  );
  seeded('watch', 'crawl, then keep revisiting until stopped');
  const watches = program.command('watches').description('list, add, change, pause, resume or remove the watches');
  const onWatches = (
    name: 'add' | 'set' | 'pause' | 'resume' | 'remove',
    words: string,
    description: string,
  ): LazyCommand =>
    command(`${name} ${words}`, description, watches).runs(async () => ({
      run: (await import('./commands/watches.js'))[name],
    }));
  const withSettings = (one: LazyCommand): LazyCommand =>
    one.optionsGroup('Settings (the value "none" puts one back to its default):').flags(...FLAGS.WATCH_SETTINGS);
  command('list', 'list the watches, with their health', watches, { isDefault: true }).runs(
    () => import('./commands/watches-list.js'),
  );
  withSettings(
    onWatches('add', '[urls...]', 'store a watch; the next run, or a running one, takes it up')
      .option('--name <name>', "what to call it (default: the first URL's host)")
      .option(
        '--seeds <file>',
        'a list of URLs, or a CSV with a column of them: a watch for each, unless --name is given',
      ),
  );
  withSettings(
    onWatches('set', '<name> [urls...]', "change a watch's settings; URLs replace its seeds").option(
      '--seeds <file>',
      'its new seeds, as a list or a CSV',
    ),
  );
  onWatches('pause', '<name>', 'make no request for a watch until it is resumed');
  onWatches('resume', '<name>', 'take a paused watch up again');
  onWatches('remove', '<name>', "stop visiting a watch's pages; their history stays").option(
    '--delete',
    'also drop the pages that no other watch holds',
  );
  command('status', 'health, counts, rate, freshness and what is due next')
    .flags(FLAGS.WATCH, ['--check', 'exit with 1 if a site of an active watch is not up'])
    .option('--redis <url>', 'list all the workers on this Redis, even while no crawl runs')
    .runs(() => import('./commands/status.js'));
  command('test-alert', "send a sample to each receiver, and print each one's answer")
    .flags(FLAGS.WATCH)
    .optionsGroup('Receivers to try in place of the stored ones (they are not kept):')
    .flags(...FLAGS.RECEIVERS)
    .runs(() => import('./commands/test-alert.js'));
  command('changes', 'list what changed')
    .flags(FLAGS.WATCH, [
      '--when <condition>',
      'only the changes that this condition would have sent; may be repeated',
      repeatable,
    ])
    .option('--since <time>', 'a duration such as 2d, or a date', pastTime)
    .runs(() => import('./commands/changes.js'));
  command('diff <url>', "the words that changed between a page's versions")
    .option('--from <n>', 'the earlier version (default: the one before --to)', ordinal)
    .option('--to <n>', 'the later version (default: the latest)', ordinal)
    .runs(() => import('./commands/diff.js'));
  command('show <url>', 'a stored page as Markdown')
    .option('--version <n>', 'an earlier version', ordinal)
    .runs(() => import('./commands/show.js'));
  command('search <words...>', 'ranked full-text search of the stored pages; "double quotes" make a phrase')
    .allowUnknownOption()
    .flags(FLAGS.WATCH)
    .option('--limit <n>', 'results at most', ordinal, 10)
    .runs(() => import('./commands/search.js'));
  command('why <url>', 'why a page was skipped, or how it was found, its score and its next visit').runs(
    () => import('./commands/why.js'),
  );
  command('inspect <url|file...>', 'what is kept and dropped of a page, and why; stores nothing')
    .flags(['--watch <name>', "use this watch's rules and access (default: those of the URL's own)"])
    .flags(...FLAGS.REGIONS, ...FLAGS.ACCESS)
    .option('--screenshot <file>', 'draw the regions over the page, as PNG or JPEG; several are numbered')
    .flags(FLAGS.CONFIG, FLAGS.DELAY, FLAGS.TIMEOUT, FLAGS.BROWSER, FLAGS.HEADED)
    .runs(() => import('./commands/inspect.js'));
  command('login <url>', 'sign in in a visible browser, and keep that state for later crawls')
    .flags(
      ['--watch <name>', 'the watch that keeps it (default: the one that has the site)'],
      FLAGS.PROXY,
      FLAGS.BROWSER,
    )
    .runs(() => import('./commands/login.js'));
  const rules = program.command('rules').description('list, add or remove the rules for URL patterns');
  const ofWatch: FLAGS.Flag = ['--watch <name>', 'the watch whose rules they are (default: "default")'];
  command('list', 'list the rules', rules, { isDefault: true })
    .flags(ofWatch)
    .action(async (flags) => (await import('./commands/rules.js')).list(flags));
  command('add <pattern>', 'add a rule for the URLs that match, such as "/blog/*"', rules)
    .flags(ofWatch, ...FLAGS.OVERRIDES)
    .action(async (pattern, flags) => (await import('./commands/rules.js')).add(pattern, flags));
  command('remove', 'remove a rule', rules)
    .flags(ofWatch)
    .argument('<number>', 'as in the list', ordinal)
    .action(async (number, flags) => (await import('./commands/rules.js')).remove(number, flags));
  command('export', 'write the stored pages out')
    .flags(FLAGS.WATCH)
    .addOption(new Option('--format <format>', 'the format').choices(EXPORT_FORMATS).default('jsonl'))
    .option('--out <path>', 'a file in place of standard output; for markdown and llms, a folder')
    .option('--chunks', 'a record for each section, with a stable id; for jsonl and csv')
    .option('--files', 'also the documents: PDF, Word, JSON, XML, CSV and text files')
    .option('--all', 'every record, not only pages in state ok')
    .option('--since <time>', 'only what was added, changed or removed since a duration ago, or a date', pastTime)
    .runs(() => import('./commands/export.js'));
  command('serve', 'the dashboard and its HTTP API')
    .flags(...FLAGS.SERVER, FLAGS.BROWSER)
    .option('--redis <url>', 'hand the visits of the runs that it starts to the workers on this Redis')
    .runs(() => import('./commands/serve.js'));
  command('worker', 'render pages for the crawls that run with --redis; stores nothing')
    .requiredOption('--redis <url>', 'as in redis://:password@host:6379, or rediss://… for TLS')
    .option('--concurrency <n>', 'tabs at once (default: two for each core, 12 at most)', numberOrText)
    .flags(FLAGS.BROWSER)
    .runs(() => import('./commands/worker.js'));
  command('mcp', 'an MCP server on standard input and output').runs(() => import('./commands/mcp.js'));
  const simulate = program
    .command('simulate')
    .description("run the crawler's own strategies and policies on recorded data");
  command('order [graph]', 'compare the strategies on a graph file, or on a crawl (default: --storage)', simulate)
    .flags(...FLAGS.ORDER)
    .option('--seeds <file>', "where to start, one URL a line (default: the graph's first page, or the crawl's seeds)")
    .option('--plot <file>', 'also draw the comparison, as SVG')
    .addHelpText('after', '\nWith --json, it prints the visits of one strategy in place of the table.')
    .runs(() => import('./commands/simulate-order.js'));
  command('revisit [trace]', 'compare the policies on a trace file, or on a crawl (default: --storage)', simulate)
    .flags(...FLAGS.BUDGET, ...FLAGS.INTERVALS)
    .option('--until <date>', "when to stop (default: the trace's last event)", dateTime)
    .addHelpText('after', '\nWith --json, it prints the visits of one policy in place of the table.')
    .runs(() => import('./commands/simulate-revisit.js'));
  program
    .command('demo')
    .description('crawl a bundled, changing site and see what changed')
    .option('--storage <dir>', "where to put the demo's own storage (default: the folder for temporary files)")
    .flags(FLAGS.JSON_LINES, FLAGS.HEADED, FLAGS.BROWSER, ['--serve', 'keep watching, with the dashboard'])
    .flags(...FLAGS.SERVER)
    .runs(() => import('./commands/demo.js'));
  return program;
}
