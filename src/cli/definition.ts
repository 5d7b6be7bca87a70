import { type Command, Option } from 'commander';
import { type Flag, type FlagGroup, GENERAL } from './flags.js';

/** All that the parser, the help and docs/reference/flags.md know of a command. */
export interface Definition {
  /** Its name and arguments, such as `crawl [urls...]`. */
  readonly usage: string;
  /** The heading that its parent's help lists it under. */
  readonly heading?: string;
  readonly summary: string;
  /** Whole sentences, which its own help adds to the summary. */
  readonly details?: string;
  /** A command line that fits in 80 columns after "Example: ". */
  readonly example: string;
  readonly groups?: readonly FlagGroup[];
  /** Flags of its groups that are taken but not listed, so that the refusal can say where they belong. */
  readonly unlisted?: readonly Flag[];
  readonly commands?: readonly Definition[];
  /** It runs if its parent is given no command. */
  readonly isDefault?: boolean;
  /** Says what a definition has no field for. */
  readonly refine?: (command: Command) => void;
  /** Loads the command's code only when it runs, so that `--help` and the queries never pay for a browser driver. */
  readonly load?: () => Promise<{ run: Parameters<Command['action']>[0] }>;
}

/** Gives a Commander command its flags, its help, its action and its subcommands. */
export function define(command: Command, definition: Definition): Command {
  const { summary, details, example, groups = [], unlisted = [], commands = [], refine, load } = definition;
  command
    .summary(summary)
    .description([sentenceOf(summary), details ?? []].flat().join(' '))
    .addHelpOption(new Option('-h, --help', 'print this help').helpGroup(`${GENERAL.heading}:`))
    .configureHelp({
      // Commander has no place for a text between the usage line and the description.
      styleUsage: (usage) => `${usage}\nExample: ${example}`,
      subcommandTerm: (one) => `${one.name()} ${one.usage().replace('[options]', '').trim()}`.trim(),
    });
  for (const { heading, flags } of groups)
    for (const flag of flags)
      command.addOption(
        optionOf(flag)
          .hideHelp(flag[1] === undefined || unlisted.includes(flag))
          .helpGroup(`${heading}:`),
      );
  for (const one of commands) {
    command.commandsGroup(`${one.heading ?? 'Commands'}:`);
    define(command.command(one.usage, { isDefault: one.isDefault }), one);
  }
  if (commands.length > 0) command.helpCommand('help [command]', "print a command's help");
  if (load) command.action(async (...given) => (await load()).run.apply(command, given));
  refine?.(command);
  return command;
}

export function optionOf([name, description, parse, refine]: Flag): Option {
  const option = new Option(name, description);
  if (parse) option.argParser(parse as (text: string) => unknown);
  return refine?.(option) ?? option;
}

function sentenceOf(phrase: string): string {
  return `${phrase.charAt(0).toUpperCase()}${phrase.slice(1)}.`;
}
