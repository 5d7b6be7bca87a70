// The scripts are JavaScript because they run before anything is installed or built. Their types are checked all the same.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

/** @type {string} */
export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/**
 * Set-up speaks on standard error, since standard output belongs to the command that follows.
 * @param {string} message
 * @returns {void}
 */
export function say(message) {
  process.stderr.write(`freshet set-up: ${message}\n`);
}

/**
 * @param {string} message
 * @returns {never}
 */
export function giveUp(message) {
  say(message);
  process.exit(1);
}

/**
 * Runs a program in the project's folder.
 * @param {string} program
 * @param {readonly string[]} words
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 * @returns {boolean} whether it succeeded
 */
export function run(program, words, options = {}) {
  return spawnSync(program, words, { cwd: ROOT, stdio: ['ignore', 2, 2], ...options }).status === 0;
}
