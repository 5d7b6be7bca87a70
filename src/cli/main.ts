#!/usr/bin/env node
import { report, runProgram } from './program.js';

// Playwright builds an Error for every message to the browser, and collecting their stacks is slow.
if (!process.env.FRESHET_DEBUG) Error.stackTraceLimit = 0;
// A reader such as `head` closes the pipe when it has seen enough, which is not an error.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : report(error)));
process.on('uncaughtException', (error) => process.exit(report(error)));

await runProgram();
