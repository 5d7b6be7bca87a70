#!/usr/bin/env node
import { CommanderError } from 'commander';
import { FreshetError, messageOf } from '../model/errors.js';
import { oneLine } from '../model/printable.js';
import { buildProgram } from './program.js';

/** Says what went wrong in one line, and returns the exit status. */
function report(error: unknown): number {
  // Commander has already printed its own message, or the help.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  const message =
    error instanceof FreshetError
      ? error.message
      : `Unexpected error: ${messageOf(error)} (FRESHET_DEBUG=1 shows where).`;
  process.stderr.write(`freshet: ${oneLine(message)}\n`);
  if (process.env.FRESHET_DEBUG) console.error(error);
  return error instanceof FreshetError && error.kind === 'usage' ? 2 : 1;
}

// Playwright makes an error in advance for every message to the browser.
if (!process.env.FRESHET_DEBUG) Error.stackTraceLimit = 0;
// A reader such as `head` closes the pipe when it has seen enough, which is no fault.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : report(error)));
process.on('uncaughtException', (error) => process.exit(report(error)));

try {
  await buildProgram().parseAsync();
} catch (error) {
  process.exitCode = report(error);
}
