import { Command, CommanderError } from 'commander';
import { FreshetError, messageOf } from '../model/errors.js';
import { FRESHET } from './command-list.js';
import { type Definition, define } from './definition.js';
import { log } from './output.js';

/** Runs the command in `process.argv`, and sets the exit status. */
export async function runProgram(): Promise<void> {
  try {
    await programOf(FRESHET).parseAsync();
  } catch (error) {
    process.exitCode = report(error);
  }
}

export function programOf(definition: Definition): Command {
  const program = new Command(definition.usage)
    // `show --version 2` is about a page, so the program's own flags count only before the command.
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: (text) => log(`freshet: ${text.replace(/^error: /, '')}`) });
  return define(program, definition);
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
